package io.pinwatch.report.read;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.maqao.MaqaoReport;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
 * Picks the files that hold tables out of ONE View's result directories, on disk or in a zip file.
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
    var results = new ResultDirectory(archive.name, archive.stem());
    Archive.unpack(archive, WANTED.asMatchPredicate())
        .forEach((path, input) -> results.offer(path, () -> input));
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
    for (List<Entry> entries : entriesByRoot.values()) {
      entries.sort(Comparator.comparingInt(Entry::order).thenComparing(Entry::path));
      var report = new MaqaoReport();
      for (Entry entry : entries) {
        Input input = entry.input().get();
        String fallback = entry.order() > 0 ? "run_" + entry.order() : label;
        if (!report.add(input, fallback) && !entry.optional()) {
          throw MaqaoReport.noTable(input);
        }
      }
      runs.addAll(report.runs());
    }
    if (runs.isEmpty()) {
      throw new ReportException(
          name,
          "holds no MAQAO results (topology.html or lprof_categorization.csv); give saved runs and copied tables as files");
    }
    return runs;
  }
}
