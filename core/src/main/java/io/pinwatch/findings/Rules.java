package io.pinwatch.findings;

import io.pinwatch.measure.SumCalculator;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Region;
import io.pinwatch.wire.ActivitySums;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The list of rules, and which jobs each applies to. */
public final class Rules {
  /** The PUs that a job must ask for before its waiting matters. */
  static final double STEADY_DEMAND = 0.5;

  private static final List<NodeRule> FOR_ANY_JOB =
      List.of(new Throttling(), new Oversubscription());
  private static final List<NodeRule> FOR_COMPUTE_JOBS =
      List.of(
          new Trespass(),
          new SmtSharing(),
          new Migration(),
          new ThreadImbalance(),
          new PoolImbalance(),
          new SpinningPool(),
          new GarbageCollection(),
          new LockContention(),
          new WaitingForIo(),
          new SlowStage(),
          new RemoteMemory());
  private static final List<JobRule> ACROSS_NODES =
      List.of(new MpiOverhead(), new MpiMismatch(), new LowActivity(), new IdleAllocation());

  private static final Set<Cause> OF_WHOLE_JOB =
      EnumSet.of(
          Cause.RANKS,
          Cause.NODES,
          Cause.COMMUNICATION,
          Cause.STALLED,
          Cause.BLOCKED,
          Cause.LATE_START,
          Cause.TOO_FEW_THREADS,
          Cause.IDLE_NODES);

  private Rules() {}

  /** A node's sums, with what its own rules find. */
  public static ActivitySums.Builder onNode(ThreadGroups groups, Thresholds limits) {
    ActivitySums.Builder sums = new SumCalculator(groups).ofNode();
    Consumer<NodeRule> judge =
        rule ->
            rule.judge(groups, limits).ifPresent(finding -> sums.addFindings(finding.toRecord()));
    if (groups.workers().length > 0) {
      FOR_ANY_JOB.forEach(judge);
      if (groups.activity().traits().getCompute()) {
        FOR_COMPUTE_JOBS.forEach(judge);
      }
    } else if (!groups.activity().timed()) {
      // Without times there are no workers, but it may still be known where threads ran.
      judge.accept(new Migration());
    }
    return sums;
  }

  /** The job's findings, at most one for each cause, worst first. */
  public static List<Finding> onJob(
      ActivitySums job,
      List<ActivitySums> nodes,
      List<String> nodeNames,
      List<Region> regions,
      Thresholds limits) {
    var found = new ArrayList<>(NodeFindings.merged(job, nodes, nodeNames));
    // A suspended job does not hold its cores, and its nodes stop one by one.
    if (job.getTraits().getCompute() && !job.getTraits().getSuspended()) {
      new RankImbalance(nodeNames).judge(job, nodes, limits).ifPresent(found::add);
      ACROSS_NODES.forEach(rule -> rule.judge(job, nodes, limits).ifPresent(found::add));
    }
    RegionImbalance.judge(job, regions, limits).ifPresent(found::add);
    if (found.isEmpty()) {
      return found;
    }
    var losses = new Losses(job, limits);
    return losses.countedOnce(RootCauses.of(found.stream().map(losses::rated).toList()));
  }

  /** Whether one node of several cannot show it. */
  public static boolean needsEveryNode(Cause cause) {
    return OF_WHOLE_JOB.contains(cause);
  }
}
