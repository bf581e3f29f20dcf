package io.pinwatch.findings;

import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.Region;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.ActivitySums;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Runs the rules, and keeps of their findings only the root causes. */
public final class Rules {
  /** The PUs that a job must ask for before its waiting matters. */
  static final double STEADY_DEMAND = 0.5;

  private static final List<NodeRule> FOR_ANY_JOB =
      List.of(new Throttling(), new Oversubscription());
  private static final List<NodeRule> FOR_COMPUTE_JOBS =
      List.of(
          new Stacking(),
          new SmtSharing(),
          new Migration(),
          new ThreadImbalance(),
          new RemoteMemory());
  private static final List<JobRule> ACROSS_NODES =
      List.of(new RankImbalance(), new LowActivity(), new IdleAllocation());
  private static final Set<Kind> EXPECTED_BESIDE_A_GPU =
      EnumSet.of(Kind.IMBALANCE, Kind.LOW_ACTIVITY, Kind.IDLE_ALLOCATION);

  private Rules() {}

  /** A node's measures, with what its own rules find. */
  public static ActivitySums.Builder onNode(ThreadGroups groups, Thresholds limits) {
    ActivitySums.Builder measures = new SumCalculator(groups).ofNode();
    if (groups.workers().length > 0) {
      Consumer<NodeRule> judge =
          rule ->
              rule.judge(groups, limits)
                  .ifPresent(finding -> measures.addFindings(finding.toRecord()));
      FOR_ANY_JOB.forEach(judge);
      if (groups.activity().traits().getCompute()) {
        FOR_COMPUTE_JOBS.forEach(judge);
      }
    } else if (groups.activity().traits().getWholeRun() && !groups.activity().timed()) {
      Migration.withoutTimes(groups).ifPresent(finding -> measures.addFindings(finding.toRecord()));
    }
    return measures;
  }

  /** The job's findings, at most one for each cause, worst first. */
  public static List<Finding> onJob(
      ActivitySums job,
      List<ActivitySums> nodes,
      List<String> nodeNames,
      List<Region> regions,
      Thresholds limits) {
    var found = new ArrayList<>(acrossNodes(nodes, nodeNames));
    // A suspended job does not hold its cores, and its nodes stop one by one.
    if (job.getTraits().getCompute() && !job.getTraits().getSuspended()) {
      ACROSS_NODES.forEach(rule -> rule.judge(job, nodes, limits).ifPresent(found::add));
    }
    RegionImbalance.judge(job, regions, limits).ifPresent(found::add);
    return found.stream()
        .filter(finding -> found.stream().noneMatch(other -> explains(other, finding)))
        .map(
            finding ->
                job.getTraits().getGpu() && EXPECTED_BESIDE_A_GPU.contains(finding.kind())
                    ? finding.withSeverity(Severity.INFO)
                    : finding)
        .sorted(Finding.WORST_FIRST)
        .toList();
  }

  /** Whether one node of several cannot show it. */
  public static boolean needsEveryNode(Cause cause) {
    return cause == Cause.RANKS
        || cause == Cause.NODES
        || cause.kind() == Kind.LOW_ACTIVITY
        || cause.kind() == Kind.IDLE_ALLOCATION;
  }

  private static boolean explains(Finding root, Finding symptom) {
    Kind kind = symptom.kind();
    return switch (root.kind()) {
      case THROTTLING -> kind != Kind.THROTTLING && kind != Kind.REMOTE_MEMORY;
      case OVERSUBSCRIPTION ->
          kind != Kind.THROTTLING && kind != Kind.OVERSUBSCRIPTION && kind != Kind.REMOTE_MEMORY;
      case SMT_SHARING, LOW_ACTIVITY -> symptom.cause() == Cause.TOO_FEW_THREADS;
      case IMBALANCE -> root.cause() == Cause.REGION && symptom.cause() == Cause.THREADS;
      case MIGRATION, OVERHEAD, IDLE_ALLOCATION, REMOTE_MEMORY -> false;
    };
  }

  /** For each cause, the worst node's finding, with the waste of all nodes. */
  private static List<Finding> acrossNodes(List<ActivitySums> nodes, List<String> names) {
    record Located(Finding finding, String node) {}
    var byCause = new EnumMap<Cause, List<Located>>(Cause.class);
    for (int node = 0; node < nodes.size(); node++) {
      for (Finding finding : Finding.allOf(nodes.get(node).getFindingsList())) {
        byCause
            .computeIfAbsent(finding.cause(), _ -> new ArrayList<>())
            .add(new Located(finding, names.get(node)));
      }
    }
    var merged = new ArrayList<Finding>();
    for (List<Located> alike : byCause.values()) {
      Located worst =
          Collections.min(alike, Comparator.comparing(Located::finding, Finding.WORST_FIRST));
      Finding finding = worst.finding();
      if (nodes.size() > 1) {
        String others =
            alike.size() > 1 ? " (and " + Phrases.count(alike.size() - 1, "other node") + ")" : "";
        finding = finding.withSummary("On " + worst.node() + others + ": " + finding.summary());
      }
      merged.add(
          finding.wastedCoreSeconds() == null
              ? finding
              : finding.withWastedCoreSeconds(
                  alike.stream().mapToDouble(located -> located.finding().wasteOrZero()).sum()));
    }
    return merged;
  }
}
