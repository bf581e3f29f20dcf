package io.pinwatch.collector.sampling;

import io.pinwatch.collector.cgroup.CgroupMembership;
import io.pinwatch.collector.jobs.BatchJob;
import io.pinwatch.collector.jobs.Identities;
import io.pinwatch.collector.jobs.Launch;
import io.pinwatch.collector.jobs.Launches;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.Scheduler;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Decides which job each process belongs to: the one that it declares, else its parent's, else a
 * new one if it is a person's program. Login shells, the system's daemons and the collector itself
 * belong to none.
 */
final class JobAssigner implements AutoCloseable {
  private static final int FIRST_USER = 1000;
  private static final int LONGEST_REVIEW = 16;
  private static final int FRAMES_TO_WAIT = 3;

  private static final JobIdentity THE_JOB =
      JobIdentity.newBuilder().setId("local").setChosen(true).build();

  private final Host host;
  private final int ownPid;
  private final Scope scope;
  private final String node;
  private final Processes processes;
  private final Launches launches;
  private final Identities identities;
  private final Map<JobIdentity, LocalJob> jobs = new LinkedHashMap<>();
  private boolean denied;

  JobAssigner(Host host, Scope scope, String node, Processes processes) {
    this.host = host;
    this.ownPid = host.ownPid();
    this.scope = scope;
    this.node = node;
    this.processes = processes;
    this.launches = new Launches(host, scope::watches);
    this.identities = new Identities(host);
  }

  Collection<LocalJob> jobs() {
    return jobs.values();
  }

  Identities identities() {
    return identities;
  }

  /** Whether another user's environment could not be read. */
  boolean wasDenied() {
    return denied;
  }

  /** Whether the launch of a living process has been waited for in vain. */
  boolean isStuck(long frame) {
    for (WatchedProcess process : processes.all()) {
      if (process.pendingLaunch != null && frame - process.requestedInFrame > LONGEST_REVIEW) {
        return true;
      }
    }
    return false;
  }

  void requestLaunch(WatchedProcess process, long frame) {
    process.pendingLaunch = launches.request(process.pid, process.name);
    process.requestedInFrame = frame;
  }

  /**
   * Places a process whose launch has been read, and reviews the others now and then, because a
   * scheduler may move a process into a job's cgroup.
   *
   * @param deadline on {@link System#nanoTime}; a launch that takes longer is left for a later
   *     frame
   */
  void place(WatchedProcess process, long frame, long deadline) {
    boolean launched =
        takeLaunch(process, frame == process.requestedInFrame ? deadline - System.nanoTime() : 0);
    boolean awaited =
        process.pendingLaunch != null && frame - process.requestedInFrame < FRAMES_TO_WAIT;
    boolean early =
        !process.placed && (awaited || process.aboutToExec) && !(scope instanceof Scope.OneJob);
    if (early || (!launched && frame < process.reviewInFrame)) {
      return;
    }
    process.reviewInFrame = frame + Math.clamp(frame - process.firstFrame, 1, LONGEST_REVIEW);
    String cgroups = process.ended ? null : Host.text(host.proc().resolve(process.pid + "/cgroup"));
    CgroupMembership membership =
        cgroups == null ? process.membership : CgroupMembership.parse(cgroups);
    if (!membership.equals(process.membership)) {
      process.membership = membership;
      process.owner = identities.ownerOf(membership);
    } else if (!launched && process.placed) {
      return;
    }
    assign(process, frame);
  }

  private boolean takeLaunch(WatchedProcess process, long graceNanos) {
    if (process.pendingLaunch == null) {
      return false;
    }
    try {
      Launch launch = process.pendingLaunch.get(graceNanos, TimeUnit.NANOSECONDS);
      process.pendingLaunch = null;
      process.launch = launch.uid() >= 0 ? launch : process.launch;
      denied |= launch.denied() && launch.uid() >= FIRST_USER;
      return true;
    } catch (TimeoutException _) {
      return false;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException("reading process " + process.pid + " failed", e);
    }
  }

  private void assign(WatchedProcess process, long frame) {
    WatchedProcess parent = processes.parentOf(process);
    if (parent != null && parent.job != null && process.launch.uid() < 0) {
      process.launch = parent.launch.inherited();
    }
    JobIdentity identity = identify(process, parent);
    LocalJob job =
        identity == null || !isInScope(identity, process.launch)
            ? null
            : jobs.computeIfAbsent(identity, _ -> new LocalJob(identity, process.start, frame));
    if (job != null) {
      job.reviewSoon();
      JobIdentity declared =
          scope instanceof Scope.OneJob
              ? identities.declared(process.launch, process.owner, "")
              : null;
      if (declared != null && declared.getScheduler() != Scheduler.SCHEDULER_NONE) {
        job.scheduler = declared.getScheduler();
      }
      job.learnFrom(process.launch, parent == null || !job.equals(parent.job));
      inheritBinding(job, process, parent);
    }
    if (parent != null && !Objects.equals(parent.job, job)) {
      parent.reapsStrangers = true;
    }
    if (parent != null && !process.placed) {
      // The child's mask is compared with its parent's, which may have changed just before the
      // fork.
      parent.threads.wake(parent.pid);
    }
    process.job = job;
    process.placed = true;
  }

  /** Slurm binds the batch script to the job's PUs, and Flux the shell that starts its tasks. */
  private void inheritBinding(
      LocalJob job, WatchedProcess process, @Nullable WatchedProcess parent) {
    if (parent == null || job.equals(parent.job)) {
      return;
    }
    PuSet mask = null;
    if (job.scheduler == Scheduler.FLUX && parent.name.equals("flux-shell")) {
      mask = host.masks().apply(parent.pid);
    } else if (parent.name.equals("slurmstepd")
        && Launches.isBatchScript(process.name, process.launch)) {
      mask = host.masks().apply(process.pid);
    }
    if (mask != null) {
      job.grant.inherit(mask);
    }
  }

  /** Of several users' jobs with one id, a named job is the first that was seen. */
  private boolean isInScope(JobIdentity identity, Launch launch) {
    if (!(scope instanceof Scope.NamedJob(String id)) || jobs.containsKey(identity)) {
      return true;
    }
    BatchJob batch = launch.batch();
    boolean isElement =
        batch != null
            && id.equals(batch.details().getArrayId() + "_" + batch.details().getArrayIndex());
    return jobs.isEmpty() && (isElement || id.equals(identity.getId()));
  }

  private @Nullable JobIdentity identify(WatchedProcess process, @Nullable WatchedProcess parent) {
    Launch launch = process.launch;
    if (process.pid == ownPid) {
      return null;
    } else if (scope instanceof Scope.OneJob) {
      return THE_JOB;
    }
    if (launch.uid() < 0
        || !scope.watches(launch.uid())
        || Identities.isSlurmsOwn(process.name, launch, process.owner)) {
      return null;
    }
    JobIdentity declared = identities.declared(launch, process.owner, slurmJobAbove(process));
    if (declared != null
        && parent != null
        && parent.job != null
        && isNestedFlux(declared, parent.job.identity)) {
      return parent.job.identity;
    }
    if (declared != null || launch.loginShell() || process.name.equals("systemd")) {
      return declared;
    }
    if (process.job != null) {
      return process.job.identity;
    }
    if (parent != null && parent.job != null && parent.launch.uid() == launch.uid()) {
      return parent.job.identity;
    }
    boolean personal =
        !(scope instanceof Scope.Everything || scope instanceof Scope.NamedJob)
            || process.hasTerminal
            || isPerson(launch.uid())
            || (parent != null && parent.launch.loginShell());
    return personal ? tree(process) : null;
  }

  /** What a Flux instance runs within a batch job is a step of that job. */
  private static boolean isNestedFlux(JobIdentity inner, JobIdentity outer) {
    return inner.getScheduler() == Scheduler.FLUX
        && Schedulers.isBatch(outer.getScheduler())
        && inner.getUser().equals(outer.getUser())
        && inner.getNamespace().equals(outer.getNamespace());
  }

  private JobIdentity tree(WatchedProcess top) {
    return JobIdentity.newBuilder().setId(node + "-" + top.pid).setUser(top.launch.user()).build();
  }

  private String slurmJobAbove(WatchedProcess process) {
    WatchedProcess above = process.owner == null || !process.owner.id().isEmpty() ? null : process;
    for (int steps = 0; above != null && steps < processes.all().size(); steps++) {
      if (!above.launch.slurmJob().isEmpty()) {
        return above.launch.slurmJob();
      }
      above = processes.parentOf(above);
    }
    return "";
  }

  /**
   * Below 1000 are the system's accounts; from 61184 to 65535, systemd's dynamic ones and nobody.
   */
  private static boolean isPerson(int uid) {
    return uid >= FIRST_USER && (uid < 61_184 || uid > 65_535);
  }

  @Override
  public void close() {
    launches.close();
  }
}
