package io.pinwatch.collector.jobs;

import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobSample;

/**
 * What a batch scheduler has granted one job on this node. The PUs come from the job's own cpuset,
 * else from the scheduler's binding; without them there may still be a count of CPUs. Nothing is
 * forgotten, so what the job later does to its affinity changes nothing.
 */
public final class Grant {
  private int cpus;
  private int nodes;
  private int tasks;
  private PuSet binding = PuSet.EMPTY;
  private PuSet firstMask = PuSet.EMPTY;

  /** Takes in the counts of any of the job's processes. */
  public void count(BatchJob job) {
    cpus = Math.max(cpus, job.cpus());
    nodes = Math.max(nodes, job.nodes());
  }

  /** Takes in a process that the scheduler itself has started, and the size of its launch. */
  public void launch(BatchJob job, int tasks) {
    this.binding = binding.or(job.binding());
    this.tasks = Math.max(this.tasks, tasks);
  }

  /**
   * Takes in the mask of a process that the scheduler binds to the whole grant, if it binds any.
   */
  public void inherit(PuSet mask) {
    firstMask = firstMask.isEmpty() ? mask : firstMask;
  }

  /**
   * Sets the sample's allocation and declared size.
   *
   * @param usable the job's cpuset, else all PUs
   * @param ownCpuset the scheduler has set that cpuset for this job
   */
  public void addTo(JobSample.Builder sample, Topology topology, PuSet usable, boolean ownCpuset) {
    PuSet pus = granted(topology, usable, ownCpuset);
    sample
        .setAllocation((pus.isEmpty() ? usable : pus).toString())
        .setDeclaredPus(pus.isEmpty() ? cpus : pus.size())
        .setDeclaredNodes(nodes)
        .setGrantUnknown(pus.isEmpty() && cpus == 0)
        .setPusPerCpu(pusPerCpu(topology, pus));
  }

  /** Cuts a sample down to one process tree, which is on one node and may be one rank of many. */
  public void keepOneTask(JobSample.Builder sample) {
    if (tasks > 0 && sample.getDeclaredPus() > 0) {
      sample.setDeclaredPus(
          Math.max(1, sample.getDeclaredPus() / Math.ceilDiv(tasks, Math.max(1, nodes))));
    }
    sample.clearDeclaredNodes();
  }

  /** Empty if they are not known. */
  private PuSet granted(Topology topology, PuSet usable, boolean ownCpuset) {
    // Under cgroup v1, a job that is not confined may have a copy of the whole machine's cpuset.
    boolean copied = cpus > 0 && usable.equals(topology.online()) && topology.cores(usable) > cpus;
    if (ownCpuset && !copied) {
      return usable;
    }
    boolean wasBound = !usable.without(firstMask).isEmpty();
    PuSet bound = (wasBound ? binding.or(firstMask) : binding).and(topology.online());
    // A step may be bound to only a part of the grant.
    return bound.size() >= cpus ? bound : PuSet.EMPTY;
  }

  private int pusPerCpu(Topology topology, PuSet pus) {
    if (!topology.hasSmt() || (cpus > 0 && pus.size() == cpus)) {
      return 1;
    }
    return cpus > 0 && topology.cores(pus) == cpus ? Math.ceilDiv(pus.size(), cpus) : 0;
  }
}
