package io.pinwatch.findings;

import io.pinwatch.measure.Launcher;
import org.jspecify.annotations.Nullable;

/** Each launcher's own way to say a thing; null where it has none. */
record LauncherOptions(Launcher launcher, int pusPerCore) {

  @Nullable String bindRanks(int cores) {
    return switch (launcher) {
      case OPEN_MPI -> "`mpirun --map-by slot:PE=" + cores + " --bind-to core`";
      case MPICH -> "`mpiexec -bind-to core:" + cores + "`";
      case INTEL_MPI -> "`I_MPI_PIN_DOMAIN=" + cores * pusPerCore + ":compact`";
      case SRUN -> "`srun --cpus-per-task=" + cores * pusPerCore + " --cpu-bind=cores`";
      case TORCHRUN, NONE -> null;
    };
  }

  @Nullable String unbindRanks() {
    return switch (launcher) {
      case OPEN_MPI -> "`mpirun --bind-to none`";
      case MPICH -> "`mpiexec -bind-to none`";
      case INTEL_MPI -> "`I_MPI_PIN=off`";
      case SRUN -> "`srun --cpu-bind=none`";
      case TORCHRUN, NONE -> null;
    };
  }

  @Nullable String ranksPerNode(int ranks) {
    return switch (launcher) {
      case OPEN_MPI -> "`mpirun --map-by ppr:" + ranks + ":node`";
      case MPICH, INTEL_MPI -> "`mpiexec -ppn " + ranks + "`";
      case SRUN -> "`srun --ntasks-per-node=" + ranks + "`";
      case TORCHRUN -> "`torchrun --nproc-per-node=" + ranks + "`";
      case NONE -> null;
    };
  }
}
