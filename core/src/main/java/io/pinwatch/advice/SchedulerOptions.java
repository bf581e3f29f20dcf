package io.pinwatch.advice;

import io.pinwatch.wire.Scheduler;
import java.util.Map;
import java.util.stream.Stream;

/** What each {@link Scheduler} calls a request; empty where it has none. */
enum SchedulerOptions {
  SLURM(
      "`--ntasks={ranks} --cpus-per-task={cpus}`",
      "`sbatch --nodes={nodes}`",
      "`srun --nodes={nodes}`",
      "`sbatch --dependency=afterok:JOB`",
      "Ask for a node of your own with `--exclusive`, and tell the operator: with `ConstrainCores=yes` in cgroup.conf, jobs stay on their own cores.",
      ""),
  PBS(
      "`-l select={nodes}:ncpus={nodeCpus}:mpiprocs={nodeRanks}:ompthreads={cores}`",
      "`-l select={nodes}:ncpus={nodeCpus}:mpiprocs={nodeRanks}`",
      "mpirun and `$PBS_NODEFILE`",
      "`qsub -W depend=afterok:JOB`",
      "Ask for a node of your own with `-l place=excl`, and tell the operator.",
      ""),
  LSF(
      "`bsub -n {allCpus} -R \"span[ptile={nodeCpus}]\"`",
      "`bsub -n {allCpus} -R \"span[ptile={nodeCpus}]\"`",
      "mpirun or blaunch",
      "`bsub -w \"done(JOB)\"`",
      "Ask for a node of your own with `bsub -x`, and tell the operator.",
      ""),
  FLUX(
      "`flux run -n {ranks} -c {cores}`",
      "`flux batch -N {nodes}`",
      "`flux run -N {nodes}`",
      "`--dependency=afterok:JOB`",
      "Ask for a node of your own with `--exclusive`, and tell the operator.",
      ""),
  KUBERNETES(
      "",
      "",
      "",
      "",
      "Reserve the CPUs: set `resources.requests.cpu: \"{n}\"`. With equal limits, the kubelet's static CPU policy makes them exclusive.",
      "`resources.limits.cpu: \"{n}\"`"),
  DOCKER("", "", "", "", "", "`docker run --cpus={n}`"),
  NONE(
      "",
      "",
      "",
      "",
      "",
      "`CPUQuota={n}00%` in systemd, or `{n}00000` per period of 100000 in cpu.max or cpu.cfs_quota_us");

  /** Asks for a {@link Request}'s size, and for its number of nodes. */
  final String size;

  final String nodes;
  final String launchOnNodes;
  final String runAfter;

  /** A sentence on how to keep others off the job's {n} CPUs. */
  final String exclusive;

  private final String limit;

  SchedulerOptions(
      String size,
      String nodes,
      String launchOnNodes,
      String runAfter,
      String exclusive,
      String limit) {
    this.size = size;
    this.nodes = nodes;
    this.launchOnNodes = launchOnNodes;
    this.runAfter = runAfter;
    this.exclusive = exclusive;
    this.limit = limit;
  }

  /**
   * The shape of a job.
   *
   * @param ranks on all nodes together
   * @param cores for each rank
   */
  record Request(int nodes, int ranks, int cores, int cpusPerCore) {
    String in(String template) {
      int cpus = cores * cpusPerCore;
      int nodeRanks = Math.ceilDiv(ranks, nodes);
      return Template.fill(
          template,
          Map.of(
              "nodes",
              nodes,
              "ranks",
              ranks,
              "cores",
              cores,
              "cpus",
              cpus,
              "nodeRanks",
              nodeRanks,
              "nodeCpus",
              nodeRanks * cpus,
              "allCpus",
              ranks * cpus));
    }
  }

  static SchedulerOptions of(Scheduler scheduler) {
    return Stream.of(values())
        .filter(row -> row.name().equals(scheduler.name()))
        .findFirst()
        .orElse(NONE);
  }

  /** Sets a CFS limit of so many PUs. */
  String limit(int pus) {
    return Template.fill(limit.isEmpty() ? NONE.limit : limit, pus);
  }
}
