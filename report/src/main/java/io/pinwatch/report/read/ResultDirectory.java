package io.pinwatch.report.read;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.maqao.MaqaoReport;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * Picks the files that hold tables out of ONE View's result directories, on disk, in an archive or
 * in an upload.
 */
final class ResultDirectory {

  private static final Pattern WANTED =
      Pattern.compile(
          "(?i)(?:.*/)?(?:(?<page>topology\\.html)"
              + "|(?<optional>lstopo_(?:PU|threads)\\.html|(?:open)?o?mp_?regions\\.html)"
              + "|lprof_(?:categorization|CPUs)\\.csv)");
  private static final Pattern RUN_FOLDER = Pattern.compile("run_(\\d{1,9})/[^/]*$");
  private static final Pattern ROOT = Pattern.compile("(.*/|)(?:RESULTS|shared)/(?:[^/]*/)?[^/]*");

  /**
   * A wanted file.
   *
   * @param order the topology page first, since it names the runs, and then by run
   * @param optional whether it may lack a table, as the PU pages do where hwloc was missing
   */
  private record Entry(String path, int order, boolean optional, Supplier<Input> input) {}

  private final String name;
  private final String label;
  private final Map<String, List<Entry>> entriesByRoot = new TreeMap<>();

  private ResultDirectory(String name, String label) {
    this.name = name;
    this.label = label;
  }

  static List<Run> read(Path directory) {
    try {
      Path real = directory.toRealPath();
      var results =
          new ResultDirectory(directory.toString(), FilenameUtils.getName(real.toString()));
      try (Stream<Path> files = Files.walk(real)) {
        files
            .map(real::relativize)
            .forEach(
                file -> results.offer(file.toString(), () -> Input.of(directory.resolve(file))));
      }
      return results.runs();
    } catch (IOException e) {
      throw Input.unreadable(directory, e);
    } catch (UncheckedIOException e) {
      throw Input.unreadable(directory, Objects.requireNonNull(e.getCause()));
    }
  }

  static List<Run> read(Input archive) {
    return read(archive.name, archive.stem(), Archive.unpack(archive, WANTED.asMatchPredicate()));
  }

  /** Reads files whose names are {@code name/PATH}. */
  static List<Run> read(String name, String label, List<Input> files) {
    var results = new ResultDirectory(name, label);
    files.forEach(file -> results.offer(file.name.substring(name.length() + 1), () -> file));
    return results.runs();
  }

  private void offer(String path, Supplier<Input> input) {
    Matcher wanted = WANTED.matcher(path);
    if (wanted.matches()) {
      boolean optional = wanted.group("optional") != null;
      Matcher folder = RUN_FOLDER.matcher(path);
      int order =
          wanted.group("page") != null
              ? -2
              : !optional && folder.find() ? Integer.parseInt(folder.group(1)) : -1;
      Matcher root = ROOT.matcher(path);
      entriesByRoot
          .computeIfAbsent(root.matches() ? root.group(1) : "", key -> new ArrayList<>())
          .add(new Entry(path, order, optional, input));
    }
  }

  private List<Run> runs() {
    var runs = new ArrayList<Run>();
    var fromPagesAlone = new ArrayList<Run>();
    for (List<Entry> entries : entriesByRoot.values()) {
      boolean hasCsv = entries.stream().anyMatch(entry -> entry.path().endsWith(".csv"));
      (hasCsv ? runs : fromPagesAlone).addAll(withoutRepeats(List.of(), runsOf(entries)));
    }
    runs.addAll(withoutRepeats(runs, fromPagesAlone));
    if (runs.isEmpty()) {
      throw new ReportException(
          name,
          "holds no MAQAO results (topology.html or lprof_categorization.csv); give saved runs and copied tables as files");
    }
    return runs;
  }

  private List<Run> runsOf(List<Entry> entries) {
    entries.sort(Comparator.comparingInt(Entry::order).thenComparing(Entry::path));
    var report = new MaqaoReport();
    var contents = new HashSet<ByteBuffer>();
    for (Entry entry : entries) {
      Input input = entry.input().get();
      String fallback = entry.order() > 0 ? "run_" + entry.order() : label;
      // MAQAO keeps a copy of each run's table in shared/run_N.
      boolean isCopy = !contents.add(ByteBuffer.wrap(input.bytes()));
      if (!isCopy && !report.add(input, fallback) && !entry.optional()) {
        throw MaqaoReport.noTable(input);
      }
    }
    return report.runs();
  }

  /** A comparison report shows the runs of other reports again. */
  private static List<Run> withoutRepeats(List<Run> known, List<Run> runs) {
    var seen = new ArrayList<>(known.stream().map(ThreadTimes::of).toList());
    var fresh = new ArrayList<Run>();
    for (Run run : runs) {
      ThreadTimes times = ThreadTimes.of(run);
      if (seen.stream().noneMatch(times::matches)) {
        seen.add(times);
        fresh.add(run);
      }
    }
    return fresh;
  }

  /** Each thread's CPU time, by its node and id. It identifies a run. */
  private record ThreadTimes(Map<String, Double> seconds) {
    /** Pages give two decimals. */
    private static final double ROUNDING = 0.0101;

    static ThreadTimes of(Run run) {
      var seconds = new HashMap<String, Double>();
      for (Node node : run.nodes()) {
        node.processes().stream()
            .flatMap(process -> process.threads().stream())
            .forEach(
                thread ->
                    seconds.put(
                        node.name() + " " + thread.tid(),
                        Objects.requireNonNullElse(thread.cpuSeconds(), Double.NaN)));
      }
      return new ThreadTimes(seconds);
    }

    boolean matches(ThreadTimes other) {
      return !seconds.isEmpty()
          && seconds.size() == other.seconds.size()
          && seconds.entrySet().stream()
              .allMatch(
                  thread ->
                      Math.abs(
                              thread.getValue()
                                  - other.seconds.getOrDefault(thread.getKey(), Double.NaN))
                          < ROUNDING);
    }
  }
}
