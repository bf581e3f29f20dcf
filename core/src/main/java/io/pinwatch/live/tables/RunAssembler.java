package io.pinwatch.live.tables;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.Timeline;
import io.pinwatch.regions.RegionRows;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Node;
import io.pinwatch.run.Placement;
import io.pinwatch.run.Run;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeSummary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a live job's status and its threads together as a {@link Run}. It loads the threads node by
 * node, and only as far as they are asked for. It serves one answer.
 */
public final class RunAssembler {
  private static final double EXACT = 0.99;

  // The kernel counts a process's CPU time in ticks, which the trace cannot match more closely.
  private static final double TICK_SLACK_SECONDS = 0.02;

  /** A stay's timeline takes up to 25 kB. */
  private static final int MOST_TIMELINES = 1000;

  /** What a wandering thread takes in memory, in the rows of {@link Node#rows()}. */
  private static final int ROWS_FOR_A_THREAD = 20;

  private final JobStatus status;
  private final JobTracker job;
  private final StayLoader loader;
  private final Set<String> silent;
  private final Set<String> unloaded;
  private final String firstStay;
  private final boolean keepsTimelines;

  private final Map<String, Timeline> timelines = new LinkedHashMap<>();
  private @Nullable Map<String, String> environment;
  private int listedThreads;
  private boolean coarsePuTimes;
  private boolean expiredNodes;

  /**
   * Loads nothing yet.
   *
   * @param stays gives the stays with these keys that are still kept, in any order
   * @param now epoch milliseconds, to tell which nodes are silent
   */
  public RunAssembler(
      JobStatus latest, JobTracker job, Function<List<String>, List<JobOnNode>> stays, long now) {
    this.status = JobStatuses.asOf(latest, now);
    this.job = job;
    this.loader = new StayLoader(job, stays);
    this.silent = job.nodes().silentNodes(Math.max(now, status.getSampledAt()));
    this.unloaded = new HashSet<>(loader.nodeNames());
    Set<String> keys = job.jobOnNodeKeys();
    this.firstStay = keys.iterator().next();
    this.keepsTimelines = keys.size() <= MOST_TIMELINES || job.timeline().isEmpty();
  }

  /** A job whose stays are all in memory. */
  public static Run of(JobTracker job, String id, List<JobOnNode> stored, long now) {
    return new RunAssembler(job.status(id), job, _ -> stored, now).whole(Long.MAX_VALUE);
  }

  /** The run with all its threads. If they have more rows than these, its nodes are lazy. */
  public Run whole(long mostRows) {
    var nodes = new ArrayList<Node>();
    long rows = 0;
    int count = 0;
    for (Iterator<List<JobOnNode>> each = noting(loader.nodeNames()).iterator(); each.hasNext(); ) {
      List<JobOnNode> stays = each.next();
      count += byBoot(stays).size();
      if (rows <= mostRows) {
        List<Node> more = tables(stays, silent);
        nodes.addAll(more);
        rows += LazyNodes.rowsHeld(more);
      }
    }
    return withNodes(nodes.size() == count ? nodes : lazily(loader, silent, count));
  }

  /** Static, so that a long download does not hold the job's summaries and timelines. */
  private static LazyNodes lazily(StayLoader loader, Set<String> silent, int count) {
    return new LazyNodes(
        count,
        (long) ROWS_FOR_A_THREAD * loader.mostThreadsAtOnce(),
        () ->
            loader
                .load(loader.nodeNames())
                .flatMap(stays -> tables(stays, silent).stream())
                .iterator());
  }

  /** Every node with its measures and ranks, which loads none. */
  public List<Node> outlines() {
    return NodeOutlines.of(job.nodes());
  }

  /** For each of these names in turn, the node with its threads: one for each boot that is kept. */
  public Iterator<List<Node>> load(List<String> names) {
    return noting(names).map(stays -> tables(stays, silent)).iterator();
  }

  /** The run with these nodes. Its notes tell of those that have been loaded. */
  public Run withNodes(List<Node> nodes) {
    Fraction traced = status.getWhole().getTraced();
    boolean exact =
        traced.getPart() > 0 && traced.getPart() + TICK_SLACK_SECONDS >= EXACT * traced.getWhole();
    List<NodeSummary> summaries = job.nodes().summaries().toList();
    int unloadedThreads =
        summaries.stream()
            .filter(summary -> unloaded.contains(summary.getNode()))
            .mapToInt(summary -> summary.getWhole().getThreads())
            .sum();
    var gaps =
        new RunNotes.Gaps(
            status.getWhole().getThreads() - listedThreads - unloadedThreads,
            coarsePuTimes,
            expiredNodes);
    return new Run(
        status.getId(),
        JobStatuses.job(status),
        exact ? Placement.EXACT : Placement.SAMPLED,
        RunNotes.of(status, summaries, gaps, silent, exact),
        new Configuration(
            JobStatuses.program(status),
            null,
            null,
            environment == null ? Map.of() : new TreeMap<>(environment)),
        JobStatuses.metrics(status),
        JobStatuses.rolling(status),
        nodes,
        RegionRows.of(status.getWhole().getRegions(), status.getWhole().getWall()),
        Finding.allOf(status.getFindingsList()),
        keepsTimelines && unloaded.isEmpty()
            ? JobTimeline.of(timelines, job.nodes())
            : JobTimeline.of(job));
  }

  private Stream<List<JobOnNode>> noting(List<String> names) {
    Iterator<String> name = names.iterator();
    return loader.load(names).map(stays -> note(name.next(), stays));
  }

  private List<JobOnNode> note(String node, List<JobOnNode> stays) {
    unloaded.remove(node);
    expiredNodes |= stays.size() < loader.keysOf(node).size();
    for (JobOnNode stay : stays) {
      listedThreads += stay.listedThreads();
      coarsePuTimes |= stay.hasCoarsePuTimes();
      if (keepsTimelines) {
        timelines.put(stay.key(), stay.timeline());
      }
      if (environment == null || stay.key().equals(firstStay)) {
        environment = stay.environment();
      }
    }
    return stays;
  }

  private static List<Node> tables(List<JobOnNode> stays, Set<String> silent) {
    return byBoot(stays).stream()
        .map(ofBoot -> NodeTableBuilder.of(JobOnNode.joined(ofBoot), silent))
        .toList();
  }

  private static Collection<List<JobOnNode>> byBoot(List<JobOnNode> stays) {
    return stays.stream()
        .collect(Collectors.groupingBy(JobOnNode::boot, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}
