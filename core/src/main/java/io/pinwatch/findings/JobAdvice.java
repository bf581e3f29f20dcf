package io.pinwatch.findings;

import io.pinwatch.measure.Launcher;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.JobTraits;

/** What to type about a job's size and spread, in the words of its scheduler. */
record JobAdvice(JobTraits traits) {

  String useCores(ActivitySums job, int used, int cores) {
    int ranks =
        Math.max(
            1,
            job.getStepsList().stream()
                .mapToInt(step -> step.getRanks().getCpu().getCount())
                .sum());
    int needed = Math.max(1, used);
    String request =
        switch (traits.getScheduler()) {
          case SLURM ->
              "`--ntasks=" + ranks + " --cpus-per-task=" + Math.ceilDiv(needed, ranks) + "`";
          case PBS ->
              "`-l select="
                  + job.getNodes()
                  + ":ncpus="
                  + Math.ceilDiv(needed, job.getNodes())
                  + "`";
          case LSF -> "`bsub -n " + needed + "`";
          default -> "`flux run -n " + ranks + " -c " + Math.ceilDiv(needed, ranks) + "`";
        };
    return used == 0
        ? "Nothing computes: check whether the job hangs or waits for input. If it needs no more, ask for "
            + request
            + "."
        : "Use the cores, with `OMP_NUM_THREADS="
            + Math.max(1, cores / ranks)
            + "` or more ranks. Or ask for what the job uses: "
            + request
            + ".";
  }

  String useNodes(int working, int nodes) {
    return switch (traits.getScheduler()) {
      case SLURM ->
          "Start the program on all nodes with `srun --nodes="
              + nodes
              + "`, if it can use them. Or ask for fewer: `sbatch --nodes="
              + working
              + "`.";
      case PBS ->
          "Start the program on all nodes of `$PBS_NODEFILE` with mpirun, if it can use them. Or ask for fewer: `-l select="
              + working
              + "`.";
      default ->
          "Start the program on all nodes with mpirun, if it can use them. Or ask for "
              + Phrases.count(working, "node")
              + ".";
    };
  }

  String evenOutNodes() {
    String roundRobin =
        switch (traits.getLauncher().isEmpty()
            ? Launcher.NONE
            : Launcher.valueOf(traits.getLauncher())) {
          case SRUN -> ": `srun --distribution=cyclic`";
          case OPEN_MPI -> ": `mpirun --map-by node`";
          default -> "";
        };
    return "Check the busiest node for a slower clock or other hardware. If its ranks have more work, split the input evenly, or deal the ranks out to the nodes in turn"
        + roundRobin
        + ".";
  }

  String howToChain() {
    return switch (traits.getScheduler()) {
      case SLURM -> ", and chain the rest with `sbatch --dependency=afterok:JOB`";
      case PBS -> ", and chain the rest with `qsub -W depend=afterok:JOB`";
      default -> "";
    };
  }
}
