package io.pinwatch.collector.jobs;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.Scheduler;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a batch scheduler's variables say about a process's job.
 *
 * @param id empty if the variables lack it
 * @param cpus what the job has on this node, as the scheduler counts; -1 if unknown, like nodes
 * @param binding the PUs to which the scheduler bound this launch on this node; empty if unknown
 */
public record BatchJob(
    Scheduler scheduler, String id, int cpus, int nodes, PuSet binding, JobDetails details) {
  /** The variables that only this class reads. They are not sent. */
  static final Set<String> VARIABLES =
      Set.of(
          "SLURM_JOB_NAME",
          "SLURM_JOB_ACCOUNT",
          "SLURM_JOB_PARTITION",
          "SLURM_ARRAY_JOB_ID",
          "SLURM_ARRAY_TASK_ID",
          "SLURM_JOB_CPUS_PER_NODE",
          "SLURM_CPU_BIND_TYPE",
          "SLURM_CPU_BIND_LIST",
          "PBS_JOBNAME",
          "PBS_ACCOUNT",
          "PBS_QUEUE",
          "PBS_NUM_PPN",
          "PBS_NUM_NODES",
          "NCPUS",
          "LSB_JOBNAME",
          "LSB_PROJECT_NAME",
          "LSB_QUEUE",
          "LSB_JOBINDEX",
          "LSB_MCPU_HOSTS",
          "LSB_DJOB_NUMPROC",
          "LSB_BIND_CPU_LIST",
          "FLUX_JOB_ID_PATH",
          "FLUX_ENCLOSING_ID",
          "FLUX_JOB_NNODES");

  private static final Pattern SAME_ON_EACH_NODE = Pattern.compile("(\\d+)(?:\\(x\\d+\\))?");
  private static final Pattern PBS_ELEMENT = Pattern.compile("(\\d{1,20})\\[(\\d{1,20})]");
  private static final Pattern LSF_NAME = Pattern.compile("([\\w.+:@-]+)(?:\\[\\d+])?");
  private static final Pattern MASK = Pattern.compile("0x(\\p{XDigit}{1,2048})");

  public BatchJob {
    id = Variables.cut(id);
  }

  /** Null outside a batch job. Where schedulers are nested, Flux is the inner one. */
  public static @Nullable BatchJob of(Map<String, String> variables, String host) {
    // The shell of salloc has the job's variables, but runs on a login node that is not the job's.
    boolean loginNode =
        variables.containsKey("SLURM_JOB_NUM_NODES")
            && Stream.of("SLURMD_NODENAME", "SLURM_CPUS_ON_NODE", "SLURM_PROCID")
                .noneMatch(variables::containsKey);
    if (!loginNode && variables.containsKey("SLURM_JOB_ID")) {
      return slurm(variables);
    } else if (variables.containsKey("PBS_JOBID")) {
      return pbs(variables);
    } else if (variables.containsKey("LSB_JOBID")) {
      return lsf(variables, host);
    } else if (variables.containsKey("FLUX_JOB_ID") || variables.containsKey("FLUX_ENCLOSING_ID")) {
      return flux(variables);
    }
    return variables.containsKey("SLURM_CPUS_ON_NODE") ? slurm(variables) : null;
  }

  private static BatchJob slurm(Map<String, String> variables) {
    // In a step, SLURM_CPUS_ON_NODE counts only the step's CPUs.
    Matcher ofJob = SAME_ON_EACH_NODE.matcher(text(variables, "SLURM_JOB_CPUS_PER_NODE"));
    boolean bound = text(variables, "SLURM_CPU_BIND_TYPE").equals("mask_cpu:");
    return new BatchJob(
        Scheduler.SLURM,
        text(variables, "SLURM_JOB_ID"),
        Host.number(ofJob.matches() ? ofJob.group(1) : variables.get("SLURM_CPUS_ON_NODE")),
        Host.number(variables.get("SLURM_JOB_NUM_NODES")),
        bound ? union(variables.getOrDefault("SLURM_CPU_BIND_LIST", "")) : PuSet.EMPTY,
        JobDetails.newBuilder()
            .setName(text(variables, "SLURM_JOB_NAME"))
            .setAccount(text(variables, "SLURM_JOB_ACCOUNT"))
            .setPartition(text(variables, "SLURM_JOB_PARTITION"))
            .setArrayId(text(variables, "SLURM_ARRAY_JOB_ID"))
            .setArrayIndex(text(variables, "SLURM_ARRAY_TASK_ID"))
            .build());
  }

  /** OpenPBS gives NCPUS, and Torque PBS_NUM_PPN. */
  private static BatchJob pbs(Map<String, String> variables) {
    String id = text(variables, "PBS_JOBID");
    var details =
        JobDetails.newBuilder()
            .setName(text(variables, "PBS_JOBNAME"))
            .setAccount(text(variables, "PBS_ACCOUNT"))
            .setPartition(text(variables, "PBS_QUEUE"));
    Matcher element = PBS_ELEMENT.matcher(id);
    if (element.lookingAt()) {
      details.setArrayId(element.group(1)).setArrayIndex(element.group(2));
    }
    return new BatchJob(
        Scheduler.PBS,
        id,
        Host.number(variables.getOrDefault("PBS_NUM_PPN", text(variables, "NCPUS"))),
        Host.number(variables.get("PBS_NUM_NODES")),
        PuSet.EMPTY,
        details.build());
  }

  private static BatchJob lsf(Map<String, String> variables, String host) {
    String id = text(variables, "LSB_JOBID");
    // A job that was given no name is named by its command line, which must not leave the node.
    Matcher name = LSF_NAME.matcher(text(variables, "LSB_JOBNAME"));
    var details =
        JobDetails.newBuilder()
            .setName(name.matches() ? name.group(1) : "")
            .setAccount(text(variables, "LSB_PROJECT_NAME"))
            .setPartition(text(variables, "LSB_QUEUE"));
    // All elements of an array have one id. A job that is no element has the index 0.
    int index = Host.number(variables.get("LSB_JOBINDEX"));
    if (index > 0) {
      details.setArrayId(id).setArrayIndex(Integer.toString(index));
    }
    Map<String, Integer> slots = slotsByHost(variables.getOrDefault("LSB_MCPU_HOSTS", ""));
    Set<Integer> counts = Set.copyOf(slots.values());
    int cpus =
        switch (counts.size()) {
          case 0 -> Host.number(variables.get("LSB_DJOB_NUMPROC"));
          case 1 -> counts.iterator().next();
          default -> slots.getOrDefault(shortName(host), -1);
        };
    return new BatchJob(
        Scheduler.LSF,
        index > 0 ? id + "[" + index + "]" : id,
        cpus,
        slots.isEmpty() ? -1 : slots.size(),
        list(variables.getOrDefault("LSB_BIND_CPU_LIST", "")),
        details.build());
  }

  /**
   * {@code flux batch} starts an instance whose jobs have ids of their own. The outermost counts.
   */
  private static BatchJob flux(Map<String, String> variables) {
    String[] path = text(variables, "FLUX_JOB_ID_PATH").split("/", 3);
    return new BatchJob(
        Scheduler.FLUX,
        path.length > 1 && !path[1].isEmpty()
            ? path[1]
            : variables.getOrDefault("FLUX_ENCLOSING_ID", text(variables, "FLUX_JOB_ID")),
        -1,
        Host.number(variables.get("FLUX_JOB_NNODES")),
        PuSet.EMPTY,
        JobDetails.getDefaultInstance());
  }

  /** Reads "hostA 4 hostB 2". */
  private static Map<String, Integer> slotsByHost(String hosts) {
    var slots = new HashMap<String, Integer>();
    String[] words = hosts.strip().split(" +", -1);
    for (int i = 0; i + 1 < words.length; i += 2) {
      slots.merge(shortName(words[i]), Host.number(words[i + 1]), Integer::sum);
    }
    return slots;
  }

  private static String shortName(String host) {
    return host.split("\\.", 2)[0];
  }

  /** Reads "0x03,0x0C", which has one mask for each task. */
  private static PuSet union(String masks) {
    BigInteger all =
        MASK.matcher(masks)
            .results()
            .map(mask -> new BigInteger(mask.group(1), 16))
            .reduce(BigInteger.ZERO, BigInteger::or);
    return PuSet.of(IntStream.range(0, all.bitLength()).filter(all::testBit).toArray());
  }

  private static PuSet list(String pus) {
    try {
      return PuSet.parse(pus);
    } catch (IllegalArgumentException _) {
      return PuSet.EMPTY;
    }
  }

  private static String text(Map<String, String> variables, String name) {
    return Variables.cut(variables.getOrDefault(name, ""));
  }
}
