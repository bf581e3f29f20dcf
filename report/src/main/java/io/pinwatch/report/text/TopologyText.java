package io.pinwatch.report.text;

import io.pinwatch.run.Phrases;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine as text: its counts, then a line for each L3 cache with its cores' PUs. */
public final class TopologyText {
  private static final int CORES_PER_LINE = 8;

  private TopologyText() {}

  public static String render(Topology topology) {
    List<Pu> pus = topology.pus();
    var text = new StringBuilder();
    text.append(
        Stream.of(
                count(pus, Pu::socket, "package"),
                count(pus, Pu::numa, "NUMA node"),
                count(pus, Pu::l3, "L3 cache"),
                count(pus, Pu::core, "core"),
                count(pus, Pu::pu, "PU"))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", ", "", "\n")));
    text.append("Online PUs: ").append(topology.online()).append('\n');
    if (!topology.isolated().isEmpty()) {
      text.append("Isolated PUs: ").append(topology.isolated()).append('\n');
    }
    groups(
            pus,
            pu ->
                label("Package", pu.socket())
                    + label("NUMA node", pu.numa())
                    + label("L3", pu.l3()))
        .forEach(
            (place, members) -> {
              text.append('\n').append(place).append("(each core's PUs in brackets)\n");
              groups(members, Pu::core).values().stream()
                  .map(core -> "[" + PuSet.of(core.stream().mapToInt(Pu::pu).toArray()) + "]")
                  .gather(Gatherers.windowFixed(CORES_PER_LINE))
                  .forEach(line -> text.append("  ").append(String.join(" ", line)).append('\n'));
            });
    return text.toString();
  }

  private static Map<String, List<Pu>> groups(List<Pu> pus, Function<Pu, @Nullable Object> key) {
    return pus.stream()
        .collect(
            Collectors.groupingBy(
                pu -> String.valueOf(key.apply(pu)), LinkedHashMap::new, Collectors.toList()));
  }

  private static String count(List<Pu> pus, Function<Pu, @Nullable Object> level, String noun) {
    Map<String, List<Pu>> groups =
        groups(pus.stream().filter(pu -> level.apply(pu) != null).toList(), level);
    return groups.isEmpty() ? "" : Phrases.count(groups.size(), noun);
  }

  private static String label(String level, @Nullable Integer id) {
    return id == null ? "" : level + " " + id + "  ";
  }
}
