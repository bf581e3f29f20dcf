package io.pinwatch.collector.jobs;

import io.pinwatch.collector.cgroup.CgroupMembership;
import io.pinwatch.collector.cgroup.CgroupOwner;
import io.pinwatch.collector.cgroup.CgroupOwner.Container;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.Scheduler;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says which job a process is part of. The job's id may come from its variables, but its owner
 * never does: that is the namespace for a pod, nobody for a container, and otherwise the user.
 */
public final class Identities {
  private static final int SHORT_CONTAINER_ID = 12;

  private final Pods pods;
  private final CgroupMembership ownCgroups;

  /** The container that the collector itself runs in, which is no job to it. */
  private final @Nullable CgroupOwner home;

  public Identities(Host host) {
    this.pods = new Pods(host.root().resolve("var/log/pods"));
    this.ownCgroups =
        CgroupMembership.parse(
            Objects.requireNonNullElse(Host.text(host.proc().resolve("self/cgroup")), ""));
    this.home = CgroupOwner.of(ownCgroups, ownCgroups);
  }

  public @Nullable CgroupOwner ownerOf(CgroupMembership membership) {
    return CgroupOwner.of(membership, ownCgroups);
  }

  /**
   * The scheduler's job, else PINWATCH_JOB, else the pod or container; null if there is none.
   *
   * @param slurmJob the job in the title of the process's slurmstepd, or empty
   */
  public @Nullable JobIdentity declared(
      Launch launch, @Nullable CgroupOwner owner, String slurmJob) {
    JobIdentity.Builder identity = namedByJob(launch, owner, slurmJob).setUser(launch.user());
    boolean named = !identity.getId().isEmpty();
    if (owner == null) {
      return named ? identity.build() : null;
    }
    Container container = owner.container();
    Pods.Pod pod = podOf(owner);
    if (identity.getScheduler() == Scheduler.SCHEDULER_NONE
        && !Schedulers.isBatch(owner.scheduler())) {
      identity.setScheduler(owner.scheduler());
    }
    if (!named) {
      if (owner.equals(home) || (container == null && Schedulers.isBatch(owner.scheduler()))) {
        return null;
      }
      Container own = container == null ? new Container(owner.scheduler(), owner.id()) : container;
      identity.setScheduler(own.kind()).setId(pod == null ? idOf(own) : pod.name());
    }
    if (pod != null && !pod.namespace().isEmpty()) {
      identity.setNamespace(pod.namespace()).clearUser();
    } else if (container != null) {
      // No login has a colon. These keep like-named jobs apart, and show them to operators alone.
      identity.setUser(
          !named ? "" : pod != null ? "pod:" + container.id() : "container:" + launch.uid());
    }
    return identity.build();
  }

  private static JobIdentity.Builder namedByJob(
      Launch launch, @Nullable CgroupOwner owner, String slurmJob) {
    var identity = JobIdentity.newBuilder();
    BatchJob batch = launch.batch();
    if (owner != null
        && Schedulers.isBatch(owner.scheduler())
        && !(owner.id().isEmpty() && slurmJob.isEmpty())) {
      return identity
          .setScheduler(owner.scheduler())
          .setId(owner.id().isEmpty() ? slurmJob : owner.id());
    } else if (batch != null && !batch.id().isEmpty()) {
      return identity.setScheduler(batch.scheduler()).setId(batch.id());
    }
    String chosen = launch.environment().get("PINWATCH_JOB");
    return chosen == null ? identity : identity.setId(chosen).setChosen(true);
  }

  private static String idOf(Container container) {
    return container.kind() == Scheduler.DOCKER
        ? "docker-" + container.id().substring(0, SHORT_CONTAINER_ID)
        : "pod-" + container.id();
  }

  /** Null outside a pod. */
  public Pods.@Nullable Pod podOf(CgroupOwner owner) {
    Container container = owner.container();
    return container != null && container.kind() == Scheduler.KUBERNETES
        ? pods.find(container.id())
        : null;
  }

  /** Slurm's own processes live in the job's cgroup as root, but are not the job's. */
  public static boolean isSlurmsOwn(String name, Launch launch, @Nullable CgroupOwner owner) {
    return name.equals("slurmstepd")
        || (launch.uid() == 0
            && owner != null
            && owner.step().equals("extern")
            && name.equals("sleep"));
  }
}
