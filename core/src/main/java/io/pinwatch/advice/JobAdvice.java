package io.pinwatch.advice;

import io.pinwatch.measure.Application;
import io.pinwatch.measure.Launcher;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Step;

/** What to type about a whole job's size and spread, in the words of its scheduler. */
public record JobAdvice(ActivitySums job) {
  public String useCores(int used, int cores) {
    int ranks = ranks();
    String request =
        request(Math.max(1, job.getNodes()), ranks, Math.ceilDiv(Math.max(1, used), ranks))
            .in(scheduler().size);
    if (used == 0) {
      return "Nothing computes: check whether the job hangs or waits for input. If it needs no more, ask for "
          + request
          + ".";
    }
    Application application = Application.named(job.getProgram().getApplication());
    String setting =
        !application.threads.isEmpty()
            ? application.threads
            : !application.processes.isEmpty()
                ? application.processes
                : "`OMP_NUM_THREADS={n}` or more ranks";
    return "Use the cores, with "
        + Template.fill(setting, Math.max(1, cores / ranks))
        + ". Or ask for what the job uses: "
        + request
        + ".";
  }

  public String useNodes(int working, int nodes) {
    int cores = Math.max(1, job.getAllocatedCores() / job.getNodes());
    int nodeRanks = Math.min(cores, Math.ceilDiv(ranks(), working));
    return "Start the program on all nodes with "
        + request(nodes, nodes, 1).in(scheduler().launchOnNodes)
        + ", if it can use them. Or ask for fewer: "
        + request(working, working * nodeRanks, cores / nodeRanks).in(scheduler().nodes)
        + ".";
  }

  public String evenOutRanks(Step step) {
    return switch (Application.named(step.getProgram().getApplication())) {
      case LAMMPS ->
          "Let LAMMPS move the ranks' boundaries: put `balance 1.0 shift xyz 20 1.0` before `run`, or use `fix balance` if the atoms move far.";
      case GROMACS ->
          "Let mdrun balance the load: `-dlb yes`. If it has separate PME ranks, tune their number with `gmx tune_pme`.";
      default ->
          "Give each rank the same amount of work, by changing how the input is split among them.";
    };
  }

  public String evenOutNodes() {
    String roundRobin = LauncherOptions.of(launcher()).roundRobin;
    return "Check the busiest node for a slower clock or other hardware. If its ranks have more work, split the input evenly, or deal the ranks out to the nodes in turn"
        + (roundRobin.isEmpty() ? "" : ": " + roundRobin)
        + ".";
  }

  public String howToChain() {
    return scheduler().runAfter.isEmpty()
        ? ""
        : ", and chain the rest with " + scheduler().runAfter;
  }

  public Launcher launcher() {
    return Launcher.named(job.getTraits().getLauncher());
  }

  private int ranks() {
    return Math.max(
        1, job.getStepsList().stream().mapToInt(step -> step.getRanks().getCpu().getCount()).sum());
  }

  private SchedulerOptions.Request request(int nodes, int ranks, int cores) {
    return new SchedulerOptions.Request(
        nodes, ranks, cores, Math.max(1, job.getTraits().getCpusPerCore()));
  }

  private SchedulerOptions scheduler() {
    return SchedulerOptions.of(job.getTraits().getScheduler());
  }
}
