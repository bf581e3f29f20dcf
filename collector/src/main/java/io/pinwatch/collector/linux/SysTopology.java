package io.pinwatch.collector.linux;

import io.pinwatch.frame.Dictionary;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads a machine's topology from sysfs. Cores and caches are told apart by the PUs that share
 * them, because their ids repeat across packages; they are then numbered in the order of their
 * first PUs.
 */
public final class SysTopology {
  private SysTopology() {}

  /**
   * Reads the machine under a folder that holds {@code sys}.
   *
   * @throws IllegalArgumentException if it lists no online PUs
   */
  public static Topology read(Path root) {
    Path cpus = root.resolve("sys/devices/system/cpu");
    PuSet online = PuSet.parse(Objects.requireNonNullElse(Host.text(cpus.resolve("online")), ""));
    if (online.isEmpty()) {
      throw new IllegalArgumentException(cpus.resolve("online") + " is missing, or lists no PUs");
    }
    Map<Integer, Integer> numa = numaNodes(root.resolve("sys/devices/system/node"));
    var cores = new Dictionary<String>();
    var caches = new Dictionary<String>();
    var pus = new ArrayList<Pu>();
    for (int pu = online.next(0); pu >= 0; pu = online.next(pu + 1)) {
      Path cpu = cpus.resolve("cpu" + pu);
      String siblings = Host.text(cpu.resolve("topology/thread_siblings"));
      String l3 = l3Sharers(cpu.resolve("cache"));
      int socket = Host.number(Host.text(cpu.resolve("topology/physical_package_id")));
      pus.add(
          new Pu(
              pu,
              cores.indexOf(siblings == null ? "alone " + pu : siblings),
              l3 == null ? null : caches.indexOf(l3),
              numa.get(pu),
              socket < 0 ? null : socket,
              null));
    }
    String isolated = Objects.requireNonNullElse(Host.text(cpus.resolve("isolated")), "");
    return new Topology(pus, PuSet.parse(isolated).and(online));
  }

  private static @Nullable String l3Sharers(Path cache) {
    for (int index = 3; index >= 0; index--) {
      if ("3".equals(Host.text(cache.resolve("index" + index + "/level")))) {
        return Host.text(cache.resolve("index" + index + "/shared_cpu_map"));
      }
    }
    return null;
  }

  /** A node of memory alone may list the PUs near it, so the lowest node that lists a PU has it. */
  private static Map<Integer, Integer> numaNodes(Path nodes) {
    var numa = new HashMap<Integer, Integer>();
    for (String name : Host.list(nodes)) {
      int node = name.startsWith("node") ? Host.number(name.substring("node".length())) : -1;
      String list = node < 0 ? null : Host.text(nodes.resolve(name).resolve("cpulist"));
      if (list != null) {
        PuSet.parse(list).stream().forEach(pu -> numa.merge(pu, node, Math::min));
      }
    }
    return numa;
  }
}
