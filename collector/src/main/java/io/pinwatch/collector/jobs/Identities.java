package io.pinwatch.collector.jobs;

import io.pinwatch.collector.cgroup.CgroupMembership;
import io.pinwatch.collector.cgroup.CgroupOwner;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.Scheduler;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which job a process declares itself to be part of, through its cgroup or its variables. */
public final class Identities {
  private static final int SHORT_CONTAINER_ID = 12;

  private final Pods pods;

  /** The container that the collector itself runs in, which is no job to it. */
  private final @Nullable CgroupOwner home;

  public Identities(Host host) {
    this.pods = new Pods(host.root().resolve("var/log/pods"));
    this.home =
        CgroupOwner.of(
            CgroupMembership.parse(
                Objects.requireNonNullElse(Host.text(host.proc().resolve("self/cgroup")), "")));
  }

  /**
   * The scheduler's job, else PINWATCH_JOB, else the pod or container; null if there is none.
   *
   * @param slurmJob the job in the title of the process's slurmstepd, or empty
   */
  public @Nullable JobIdentity declared(
      Launch launch, @Nullable CgroupOwner owner, String slurmJob) {
    Map<String, String> environment = launch.environment();
    var identity = JobIdentity.newBuilder().setUser(launch.user());
    Scheduler kind = owner == null ? Scheduler.SCHEDULER_NONE : owner.scheduler();
    if (owner != null && (kind == Scheduler.SLURM || kind == Scheduler.PBS)) {
      String id =
          !owner.id().isEmpty()
              ? owner.id()
              : !slurmJob.isEmpty() ? slurmJob : environment.get("SLURM_JOB_ID");
      if (id != null) {
        return identity.setScheduler(kind).setId(id).build();
      }
    }
    if (fromVariables(environment, identity)) {
      return identity.build();
    }
    if (owner != null && kind == Scheduler.KUBERNETES) {
      Pods.Pod pod = pods.find(owner.id());
      identity.setScheduler(kind).setNamespace(pod.namespace()).setId(pod.name());
      // A pod's containers run as different users. Without a namespace, only the user keeps jobs
      // apart.
      if (!pod.namespace().isEmpty() || !environment.containsKey("PINWATCH_JOB")) {
        identity.clearUser();
      }
    } else if (owner != null && kind == Scheduler.DOCKER) {
      identity.setScheduler(kind).setId("docker-" + owner.id().substring(0, SHORT_CONTAINER_ID));
      if (!environment.containsKey("PINWATCH_JOB")) {
        identity.clearUser();
      }
    }
    if (environment.containsKey("PINWATCH_JOB")) {
      return identity.setId(environment.get("PINWATCH_JOB")).setChosen(true).build();
    }
    return identity.getId().isEmpty() || Objects.equals(owner, home) ? null : identity.build();
  }

  /** Slurm's own processes live in the job's cgroup as root, but are not the job's. */
  public static boolean isSlurmsOwn(String name, Launch launch, @Nullable CgroupOwner owner) {
    return name.equals("slurmstepd")
        || (launch.uid() == 0
            && owner != null
            && owner.step().equals("extern")
            && name.equals("sleep"));
  }

  public String podName(CgroupOwner owner) {
    return owner.scheduler() == Scheduler.KUBERNETES ? pods.find(owner.id()).name() : "";
  }

  private static boolean fromVariables(
      Map<String, String> environment, JobIdentity.Builder identity) {
    // The shell of salloc has the job's variables, but runs on a login node that is not the job's.
    boolean loginNode =
        environment.containsKey("SLURM_JOB_NUM_NODES")
            && Stream.of("SLURMD_NODENAME", "SLURM_CPUS_ON_NODE", "SLURM_PROCID")
                .noneMatch(environment::containsKey);
    return (!loginNode && take(environment.get("SLURM_JOB_ID"), Scheduler.SLURM, identity))
        || take(environment.get("PBS_JOBID"), Scheduler.PBS, identity)
        || take(environment.get("LSB_JOBID"), Scheduler.LSF, identity)
        || take(environment.get("FLUX_JOB_ID"), Scheduler.FLUX, identity);
  }

  private static boolean take(
      @Nullable String id, Scheduler scheduler, JobIdentity.Builder identity) {
    if (id != null) {
      identity.setId(id).setScheduler(scheduler);
    }
    return id != null;
  }
}
