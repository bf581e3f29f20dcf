package io.pinwatch.report.read.maqao;

import io.pinwatch.report.Comparison;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The runs in some MAQAO ONE View files. Different tables that show the same thread or process on
 * the same node are views of one run, and are joined.
 */
public final class MaqaoReport {
  private static final Pattern DEFAULT_NAME = Pattern.compile("run_\\d+");

  /** Threads and processes take their ids from one range, and a main thread has its process's. */
  private record Task(String node, int id) {}

  private record Joined(String name, List<RunDraft> views) {}

  private final Map<RunDraft.Source, Integer> viewsBySource = new EnumMap<>(RunDraft.Source.class);
  private final List<Joined> runs = new ArrayList<>();
  private final Map<Task, List<Joined>> runsByTask = new HashMap<>();

  /**
   * Adds a file's tables, and says whether it had any.
   *
   * @param label what to call a run that the file does not name
   */
  public boolean add(Input input, String label) {
    String text = input.text();
    if (!input.isHtml()) {
      return add(TextPage.read(input.name, text, input.budget), label);
    }
    try {
      return add(HtmlPage.read(input.name, text, input.budget, false), label);
    } catch (ReportException withoutLine) {
      if (withoutLine.tooLarge()) {
        throw withoutLine;
      }
      // Fails again, and now names the line.
      return add(HtmlPage.read(input.name, text, ReadBudget.ofFile(), true), label);
    }
  }

  public static ReportException noTable(Input input) {
    return new ReportException(
        input.name,
        1,
        "this is no saved run, and has no MAQAO table with its header row (Software Topology, PU-centered, thread-centered or OpenMP regions)");
  }

  public int runCount() {
    return runs.size();
  }

  /** The runs, not yet measured. */
  public List<Run> runs() {
    return Comparison.withScalingEfficiency(
        runs.stream().map(run -> RunDraft.build(run.name(), run.views())).toList());
  }

  private boolean add(Page page, String label) {
    var viewCounts = new HashMap<>(viewsBySource);
    var bySource = new EnumMap<RunDraft.Source, List<RunDraft>>(RunDraft.Source.class);
    for (MaqaoTable table : page.tables()) {
      for (RunDraft view : read(table, page.budget())) {
        page.budget().takeNodes(table.file, view.nodes().size());
        bySource.computeIfAbsent(view.source, source -> new ArrayList<>()).add(view);
        ReadBudget.checkRuns(table.file, viewCounts.merge(view.source, 1, Integer::sum));
      }
    }
    viewsBySource.putAll(viewCounts);
    String title = page.title() == null ? label : page.title();
    for (List<RunDraft> views : bySource.values()) {
      for (int at = 0; at < views.size(); at++) {
        String name = views.get(at).name;
        if (views.size() == 1 && (name == null || DEFAULT_NAME.matcher(name).matches())) {
          name = title;
        }
        join(name == null ? "run_" + at : name, views.get(at));
      }
    }
    return !page.tables().isEmpty();
  }

  private static List<RunDraft> read(MaqaoTable table, ReadBudget budget) {
    if (table.rows.isEmpty()) {
      if (table.layout == TableKind.SAMPLES) {
        return List.of(); // As MAQAO leaves it when it could not sample PUs.
      }
      throw table.refusal(table.header, "no rows follow this header: " + MaqaoTable.INCOMPLETE);
    }
    return switch (table.layout) {
      case TOPOLOGY -> List.of(TopologyTable.read(table));
      case CENTERED -> List.of(CenteredTable.read(table));
      case REGIONS -> RegionTable.read(table, budget);
      case CATEGORIES -> List.of(CategoryTable.read(table));
      case SAMPLES -> List.of(SampleTable.read(table));
    };
  }

  private void join(String name, RunDraft view) {
    List<Task> tasks = lowestTasks(view);
    Joined run =
        tasks.stream()
            .flatMap(task -> runsByTask.getOrDefault(task, List.of()).stream())
            .filter(known -> known.views().stream().noneMatch(other -> other.source == view.source))
            .findFirst()
            .orElse(null);
    if (run == null) {
      run = new Joined(name, new ArrayList<>());
      runs.add(run);
    }
    run.views().add(view);
    for (Task task : tasks) {
      runsByTask.computeIfAbsent(task, key -> new ArrayList<>()).add(run);
    }
  }

  /** Enough ids to know a run by, even where a table leaves out a few threads. */
  private static List<Task> lowestTasks(RunDraft view) {
    var tasks = new ArrayList<Task>();
    for (NodeDraft node : view.nodes()) {
      IntStream.concat(
              node.pids().stream().mapToInt(pid -> pid),
              node.threads().stream().mapToInt(thread -> thread.tid))
          .sorted()
          .limit(16)
          .forEach(id -> tasks.add(new Task(node.name, id)));
    }
    return tasks;
  }
}
