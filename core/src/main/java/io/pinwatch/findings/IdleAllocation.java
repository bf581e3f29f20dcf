package io.pinwatch.findings;

import io.pinwatch.advice.JobAdvice;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.JobTraits;
import java.util.List;
import java.util.Optional;

/**
 * Fires when a batch job whose grant is known has workers for at most half of its cores: {@code
 * idle-nodes} if half of its nodes have none, else {@code too-few-threads}. A node that shows no
 * process of the job counts as idle only if the job launches nothing that could be at work there
 * unseen.
 */
final class IdleAllocation implements JobRule {
  @Override
  public Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    JobTraits traits = job.getTraits();
    if (!Schedulers.isBatch(traits.getScheduler())
        || traits.getGrantUnknown()
        || job.getNodes() == 0) {
      return Optional.empty();
    }
    int unseen =
        traits.getDistributed() ? 0 : Math.max(0, traits.getDeclaredNodes() - job.getNodes());
    int allNodes = job.getNodes() + unseen;
    int cores = job.getAllocatedCores() + unseen * (job.getAllocatedCores() / job.getNodes());
    int used = nodes.stream().mapToInt(IdleAllocation::usedCores).sum();
    if (cores < 2 || used * 2 > cores) {
      return Optional.empty();
    }
    int workingNodes = (int) nodes.stream().filter(node -> usedCores(node) > 0).count();
    boolean idleNodes = workingNodes > 0 && workingNodes * 2 <= allNodes;
    FindingDraft draft =
        new FindingDraft(idleNodes ? Cause.IDLE_NODES : Cause.TOO_FEW_THREADS)
            .evidence("allocated_cores", cores)
            .evidence("used_cores", used)
            .evidence("nodes", allNodes)
            .evidence("working_nodes", workingNodes)
            .frees((cores - used) * job.getWall());
    var advice = new JobAdvice(job);
    return idleNodes
        ? draft.saying(
            "The job works on " + workingNodes + " of its " + allNodes + " nodes.",
            advice.useNodes(workingNodes, allNodes))
        : draft.saying(
            "The job"
                + Phrases.aside(job.getProgram().getLabel())
                + " has work for "
                + used
                + " of its "
                + cores
                + " cores.",
            advice.useCores(used, cores));
  }

  /** A core for each worker, and for the time of threads too brief to be seen. */
  private static int usedCores(ActivitySums node) {
    double asked = Math.max(node.getDemand(), node.getCpu()) / node.getWall();
    // Many threads that each work a moment need no core each.
    int workers = node.getBusiest() >= node.getWall() / 10 ? node.getWorkers() : 0;
    return Math.min(node.getAllocatedCores(), Math.max(workers, (int) Math.ceil(asked - 0.1)));
  }
}
