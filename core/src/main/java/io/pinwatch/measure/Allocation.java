package io.pinwatch.measure;

import io.pinwatch.frame.Schedulers;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Scheduler;

/**
 * Where a job may run on one node.
 *
 * @param capacity how many of the PUs are the job's; a scheduler may grant fewer than it may use
 * @param pusPerCpu how many PUs its scheduler counts as one CPU
 */
public record Allocation(
    Topology topology, PuSet pus, int capacity, int cores, Grant grant, int pusPerCpu) {

  /** What is known of the job's claim to the PUs. */
  public enum Grant {
    /** The source lists only the PUs in use, so they set no bound. */
    UNLISTED,
    /** It may use them all, but none is reserved for it. */
    SHARED,
    /** A scheduler granted it a part of them, and does not say how much. */
    UNKNOWN,
    /** So many are the job's, but it is unknown which. */
    COUNT,
    /** These are the job's. */
    EXACT
  }

  public static Allocation of(Topology topology, JobSample job) {
    PuSet pus = orMachine(PuSet.parse(job.getAllocation()), topology);
    int declared = job.getDeclaredPus();
    int capacity = declared > 0 ? Math.min(declared, pus.size()) : pus.size();
    Scheduler scheduler = job.getIdentity().getScheduler();
    boolean batch = Schedulers.isBatch(scheduler);
    // Slurm always declares its grant. For the others, a collector of 0.1.0 never does.
    boolean undeclared =
        batch && scheduler != Scheduler.SLURM && declared == 0 && pus.equals(topology.online());
    Grant grant;
    if (job.getGrantUnknown() || undeclared) {
      grant = Grant.UNKNOWN;
    } else if (batch || job.getOwnsAllocation()) {
      grant = capacity < pus.size() ? Grant.COUNT : Grant.EXACT;
    } else {
      grant = Grant.SHARED;
    }
    int cores = Math.max(1, topology.cores(pus) * capacity / pus.size());
    return new Allocation(topology, pus, capacity, cores, grant, Math.max(1, job.getPusPerCpu()));
  }

  /** For a report, which may not say what the job was given. */
  public static Allocation of(Topology topology, PuSet given) {
    PuSet pus = orMachine(given, topology);
    return new Allocation(
        topology,
        pus,
        pus.size(),
        topology.cores(pus),
        given.isEmpty() ? Grant.UNLISTED : Grant.EXACT,
        1);
  }

  private static PuSet orMachine(PuSet given, Topology topology) {
    PuSet usable = given.and(topology.online());
    return usable.isEmpty() ? topology.online() : usable;
  }

  /** Whether its cores are reserved for the job, so that an idle one is a loss. */
  public boolean isReserved() {
    return (grant == Grant.COUNT || grant == Grant.EXACT) && cores > 0;
  }

  /** Whether a fix may send the job to any of the PUs. */
  public boolean allowsEveryPu() {
    return grant == Grant.SHARED || grant == Grant.EXACT;
  }

  public int pusPerCore() {
    return Math.max(1, capacity / Math.max(1, cores));
  }

  /** How many CPUs to ask the scheduler for, to get a whole core. */
  public int cpusPerCore() {
    return Math.max(1, pusPerCore() / pusPerCpu);
  }
}
