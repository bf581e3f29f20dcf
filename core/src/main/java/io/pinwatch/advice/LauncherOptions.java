package io.pinwatch.advice;

import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.Launcher;
import java.util.Map;

/**
 * What each {@link Launcher} calls a setting; empty where it has none. A rank gets {cores} cores,
 * which are {pus} hardware threads and {cpus} CPUs of the scheduler.
 */
enum LauncherOptions {
  OPEN_MPI(
      "`mpirun --map-by slot:PE={cores} --bind-to core`",
      "`mpirun --bind-to none`",
      "`mpirun -np {total} --map-by ppr:{n}:node`",
      "`mpirun --map-by node`",
      " Unless told otherwise, Open MPI binds each rank to a single core when there are two ranks or fewer."),
  MPICH(
      "`mpiexec -bind-to core:{cores}`",
      "`mpiexec -bind-to none`",
      "`mpiexec -n {total} -ppn {n}`",
      "",
      ""),
  INTEL_MPI(
      "`I_MPI_PIN_DOMAIN={pus}:compact`",
      "`I_MPI_PIN=off`",
      "`I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0 mpiexec -n {total} -ppn {n}`",
      "",
      ""),
  SRUN(
      "`srun --cpus-per-task={cpus} --cpu-bind=cores`",
      "`srun --cpu-bind=none`",
      "`srun --ntasks={total} --ntasks-per-node={n}`",
      "`srun --distribution=cyclic`",
      " srun gives a task one CPU unless it is told otherwise."),
  TORCHRUN("", "", "`torchrun --nproc-per-node={n}`", "", ""),
  NONE("", "", "", "", "");

  private final String bind;
  final String unbind;
  private final String ranksPerNode;

  /** Gives the ranks to the nodes in turn. */
  final String roundRobin;

  /** Why its ranks often have too narrow a mask. */
  final String narrowByDefault;

  LauncherOptions(
      String bind, String unbind, String ranksPerNode, String roundRobin, String narrowByDefault) {
    this.bind = bind;
    this.unbind = unbind;
    this.ranksPerNode = ranksPerNode;
    this.roundRobin = roundRobin;
    this.narrowByDefault = narrowByDefault;
  }

  static LauncherOptions of(Launcher launcher) {
    return valueOf(launcher.name());
  }

  String bind(int cores, Allocation allocation) {
    return Template.fill(
        bind,
        Map.of(
            "cores",
            cores,
            "pus",
            cores * allocation.pusPerCore(),
            "cpus",
            cores * allocation.cpusPerCore()));
  }

  String ranksPerNode(int ranks, int nodes) {
    return Template.fill(ranksPerNode, Map.of("n", ranks, "total", ranks * nodes));
  }
}
