package io.pinwatch.collector.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.linux.Host;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The only variables that are kept of a process's environment, and what they say. */
public final class Variables {
  /** In order of trust: the children of mpirun inherit SLURM_PROCID. */
  private static final List<String> RANKS =
      List.of(
          "OMPI_COMM_WORLD_RANK",
          "PMIX_RANK",
          "PMI_RANK",
          "PALS_RANKID",
          "FLUX_TASK_RANK",
          "RANK",
          "SLURM_PROCID");

  /** These name one launch, alike on all of its nodes. */
  private static final List<String> STEPS =
      List.of("TORCHELASTIC_RUN_ID", "PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "PALS_APID");

  private static final Set<String> OTHERS =
      Set.of(
          "PINWATCH_JOB",
          "SLURM_JOB_ID",
          "SLURM_STEP_ID",
          "SLURM_JOB_NUM_NODES",
          "SLURM_CPUS_ON_NODE",
          "SLURM_CPUS_PER_TASK",
          "SLURM_STEP_NUM_TASKS",
          "PBS_JOBID",
          "LSB_JOBID",
          "FLUX_JOB_ID",
          "OMPI_COMM_WORLD_SIZE",
          "MPI_LOCALNRANKS",
          "I_MPI_ROOT",
          "I_MPI_PIN_DOMAIN",
          "OMP_NUM_THREADS",
          "OMP_PLACES",
          "OMP_PROC_BIND",
          "OMP_SCHEDULE",
          "OMP_WAIT_POLICY",
          "GOMP_CPU_AFFINITY",
          "KMP_AFFINITY",
          "KMP_BLOCKTIME",
          "OPENBLAS_NUM_THREADS",
          "MKL_NUM_THREADS");

  /** These are read on the node, and are not sent as variables. */
  private static final Set<String> LOCAL =
      Set.of("SLURMD_NODENAME", "PINWATCH_MUTE", "JOB_COMPLETION_INDEX");

  private static final int LONGEST_VALUE = 256;

  private Variables() {}

  /** Picks them out of the NUL-separated bytes of {@code environ}. */
  public static Map<String, String> parse(byte[] environ) {
    var variables = new TreeMap<String, String>();
    for (String entry : new String(environ, UTF_8).split("\0", -1)) {
      int equals = entry.indexOf('=');
      String name = entry.substring(0, Math.max(0, equals));
      if (equals + 1 < entry.length() && (isKept(name) || BatchJob.VARIABLES.contains(name))) {
        variables.putIfAbsent(name, entry.substring(equals + 1));
      }
    }
    return variables;
  }

  /** What is kept for as long as the process lives, with values of a bounded length. */
  public static Map<String, String> kept(Map<String, String> parsed) {
    var kept = new TreeMap<>(parsed);
    kept.keySet().removeIf(name -> !isKept(name));
    // Intel MPI is told by the presence of a variable whose value is a path.
    kept.replaceAll((name, value) -> name.equals("I_MPI_ROOT") ? "set" : cut(value));
    return kept;
  }

  private static boolean isKept(String name) {
    return OTHERS.contains(name)
        || RANKS.contains(name)
        || STEPS.contains(name)
        || LOCAL.contains(name);
  }

  static void removeRank(Map<String, String> environment) {
    RANKS.forEach(environment::remove);
  }

  public static @Nullable Integer rank(Map<String, String> environment) {
    // The workers of torchrun inherit the rank of whatever launched it.
    for (String name : environment.containsKey("TORCHELASTIC_RUN_ID") ? List.of("RANK") : RANKS) {
      int rank = Host.number(environment.get(name));
      if (rank >= 0) {
        return name.equals("SLURM_PROCID") && rank == 0 && isSlurmScript(environment) ? null : rank;
      }
    }
    return null;
  }

  /** A batch script has no step, and the shell of salloc has one whose number is out of range. */
  static boolean isSlurmScript(Map<String, String> environment) {
    return environment.containsKey("SLURM_JOB_ID")
        && Host.number(environment.get("SLURM_STEP_ID")) < 0;
  }

  /** Hydra's ranks inherit Slurm's step on some nodes only, so it does not name their launch. */
  public static String step(Map<String, String> environment) {
    for (String name : STEPS) {
      if (environment.containsKey(name)) {
        return environment.get(name);
      }
    }
    return environment.containsKey("MPI_LOCALNRANKS")
        ? "hydra"
        : environment.getOrDefault("FLUX_JOB_ID", environment.getOrDefault("SLURM_STEP_ID", ""));
  }

  /** How many ranks the process's launch has; -1 if unknown. */
  public static int tasks(Map<String, String> environment) {
    return Math.max(
        Host.number(environment.get("SLURM_STEP_NUM_TASKS")),
        Host.number(environment.get("OMPI_COMM_WORLD_SIZE")));
  }

  /**
   * What is sent: without the values that differ from rank to rank, so that ranks share one copy.
   */
  public static Map<String, String> shared(Map<String, String> environment) {
    var shared = new TreeMap<>(environment);
    removeRank(shared);
    shared.keySet().removeAll(LOCAL);

    return shared;
  }

  static String cut(String value) {
    return value.length() <= LONGEST_VALUE
        ? value
        : value.substring(
            0,
            value.offsetByCodePoints(
                0, Math.min(LONGEST_VALUE, value.codePointCount(0, value.length()))));
  }
}
