package io.pinwatch.measure;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What placed a process, and so in whose words a fix is given. */
public enum Launcher {
  OPEN_MPI,
  INTEL_MPI,
  MPICH,
  TORCHRUN,
  SRUN,
  NONE;

  /** The innermost launcher wins: the children of mpirun inherit Slurm's variables too. */
  public static Launcher of(Map<String, String> environment) {
    if (environment.containsKey("TORCHELASTIC_RUN_ID")) {
      return TORCHRUN;
    } else if (environment.containsKey("OMPI_COMM_WORLD_SIZE")) {
      return OPEN_MPI;
    } else if (environment.containsKey("MPI_LOCALNRANKS")) {
      return environment.containsKey("I_MPI_ROOT") ? INTEL_MPI : MPICH;
    }
    return environment.containsKey("SLURM_STEP_ID") ? SRUN : NONE;
  }

  /** A name that only a later release knows stands for none. */
  public static Launcher named(String name) {
    return Stream.of(values()).filter(each -> each.name().equals(name)).findFirst().orElse(NONE);
  }

  /** Guesses from a report's launch command; a bare mpirun is taken for Open MPI's. */
  public static Launcher ofCommand(@Nullable String command) {
    if (command == null || command.isBlank()) {
      return NONE;
    } else if (command.contains("srun")) {
      return SRUN;
    } else if (command.contains("I_MPI_")) {
      return INTEL_MPI;
    } else if (!command.contains("mpi") && !command.contains("orterun")) {
      return NONE; // Such as numactl or hwloc-bind.
    }
    return command.contains("hydra") || command.contains("-ppn") ? MPICH : OPEN_MPI;
  }
}
