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
          "SLURMD_NODENAME",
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

  private static final int LONGEST_VALUE = 256;

  private Variables() {}

  /** Picks them out of the NUL-separated bytes of {@code environ}. */
  public static Map<String, String> parse(byte[] environ) {
    var variables = new TreeMap<String, String>();
    for (String entry : new String(environ, UTF_8).split("\0", -1)) {
      int equals = entry.indexOf('=');
      String name = entry.substring(0, Math.max(0, equals));
      if (equals + 1 < entry.length()
          && (OTHERS.contains(name) || RANKS.contains(name) || STEPS.contains(name))) {
        variables.putIfAbsent(name, cut(entry.substring(equals + 1)));
      }
    }
    return variables;
  }

  public static @Nullable Integer rank(Map<String, String> environment) {
    // The workers of torchrun inherit the rank of whatever launched it.
    for (String name : environment.containsKey("TORCHELASTIC_RUN_ID") ? List.of("RANK") : RANKS) {
      int rank = Host.number(environment.get(name));
      if (rank >= 0) {
        return rank;
      }
    }
    return null;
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
        : environment.getOrDefault("SLURM_STEP_ID", "");
  }

  /** Each of these three is -1 where Slurm does not say. */
  public static int nodes(Map<String, String> environment) {
    return Host.number(environment.get("SLURM_JOB_NUM_NODES"));
  }

  public static int pusOnNode(Map<String, String> environment) {
    return Host.number(environment.get("SLURM_CPUS_ON_NODE"));
  }

  /** A rank has only its own part of the node's PUs. */
  public static int pusOfTask(Map<String, String> environment) {
    int tasks =
        Math.max(
            Host.number(environment.get("SLURM_STEP_NUM_TASKS")),
            Host.number(environment.get("OMPI_COMM_WORLD_SIZE")));
    int pus = pusOnNode(environment);
    return tasks > 0 && pus > 0
        ? Math.max(1, pus / Math.ceilDiv(tasks, Math.max(1, nodes(environment))))
        : pus;
  }

  /**
   * What is sent: without the values that differ from rank to rank, so that ranks share one copy.
   */
  public static Map<String, String> shared(Map<String, String> environment) {
    var shared = new TreeMap<>(environment);
    shared.keySet().removeAll(RANKS);
    shared.remove("SLURMD_NODENAME");

    return shared;
  }

  private static String cut(String value) {
    return value.length() <= LONGEST_VALUE
        ? value
        : value.substring(
            0,
            value.offsetByCodePoints(
                0, Math.min(LONGEST_VALUE, value.codePointCount(0, value.length()))));
  }
}
