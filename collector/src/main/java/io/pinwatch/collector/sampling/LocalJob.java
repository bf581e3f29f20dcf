package io.pinwatch.collector.sampling;

import io.pinwatch.collector.cgroup.CgroupMembership;
import io.pinwatch.collector.cgroup.CgroupOwner;
import io.pinwatch.collector.cgroup.Cgroups;
import io.pinwatch.collector.jobs.BatchJob;
import io.pinwatch.collector.jobs.Grant;
import io.pinwatch.collector.jobs.Identities;
import io.pinwatch.collector.jobs.Launch;
import io.pinwatch.collector.jobs.Pods;
import io.pinwatch.collector.jobs.Variables;
import io.pinwatch.frame.Details;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Scheduler;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A job's part on this node: its CPU total, its details, and what it was granted. */
final class LocalJob {
  private static final int REVIEW_FRAMES = 10;
  private static final int YOUNG_FRAMES = 60;
  private static final double OWN_MEMORY = 0.8;
  // No process of a job lives between two commands of its script, or on this node between two
  // steps.
  private static final int LINGER_FRAMES = 2;
  private static final int LINGER_FRAMES_OF_STEPS = 30;

  final JobIdentity identity;

  /** Its processes in the current frame. */
  final List<WatchedProcess> members = new ArrayList<>();

  /** Fixed once the job has been in a frame, since it is part of the job's name there. */
  long since;

  boolean published;

  /** For a job that is watched by itself, this is known only once a process has declared it. */
  Scheduler scheduler;

  final Grant grant = new Grant();

  private final long firstFrame;
  private long overInFrame;
  private long reviewInFrame;
  private int reviewPause = 1;
  private long departedCpu;
  private long cpu;
  private PuSet cpuset = PuSet.EMPTY;
  private boolean ownCpuset;
  private JobDetails details = JobDetails.getDefaultInstance();
  private Set<Cgroups.Limited> limits = Set.of();
  private Map<Integer, Long> memory = Map.of();
  private Pods.@Nullable Pod pod;
  private boolean holdsGpu;
  private boolean resting;

  LocalJob(JobIdentity identity, long since, long frame) {
    this.identity = identity;
    this.since = since;
    this.scheduler = identity.getScheduler();
    this.firstFrame = frame;
    this.overInFrame = frame;
  }

  void add(WatchedProcess member, long frame) {
    members.add(member);
    boolean inStep =
        member.owner != null
            && !member.owner.step().isEmpty()
            && !member.owner.step().equals("batch");
    overInFrame =
        frame
            + (inStep && identity.getScheduler() == Scheduler.SLURM
                ? LINGER_FRAMES_OF_STEPS
                : LINGER_FRAMES);
  }

  /**
   * Takes in what a process's variables say of the job.
   *
   * @param topmost its parent is not in the job, so its variables are still the scheduler's own
   */
  void learnFrom(Launch launch, boolean topmost) {
    BatchJob batch = launch.batch();
    if (batch != null && batch.scheduler() == scheduler) {
      grant.count(batch);
      if (topmost) {
        grant.launch(batch, Variables.tasks(launch.environment()));
      }
      details = Details.merge(details, batch.details());
    }
    String muted = launch.environment().get("PINWATCH_MUTE");
    if (muted != null) {
      details = Details.merge(details, JobDetails.newBuilder().setMuted(muted).build());
    }
  }

  boolean isOver(long frame) {
    return frame > overInFrame;
  }

  void reviewSoon() {
    reviewInFrame = 0;
    reviewPause = 1;
  }

  /**
   * Adds up the CPU time of its processes. An ended child's time shows in the parent that waits for
   * it, so it is only kept here when no process of the job has taken it over.
   */
  long countCpu(Processes processes, long frame) {
    long living = 0;
    for (WatchedProcess member : members) {
      if (!member.ended) {
        living += member.cpu + member.reaped;
      } else if (!isReaped(member, processes, frame)) {
        departedCpu += member.cpu + member.reaped;
      }
    }
    resting = departedCpu + living <= cpu;
    cpu = Math.max(cpu, departedCpu + living);
    return cpu;
  }

  private boolean isReaped(WatchedProcess member, Processes processes, long frame) {
    WatchedProcess parent = processes.parentOf(member);
    for (int steps = 0; parent != null && equals(parent.job) && steps < members.size(); steps++) {
      if (parent.readInFrame == frame) {
        return !parent.reapsStrangers;
      }
      parent = processes.parentOf(parent);
    }
    return false;
  }

  /** Reads again, now and then, what seldom changes. */
  void review(long frame, JobFactReaders factReaders, Topology topology) {
    // A program opens its GPU some time after it starts.
    if (!holdsGpu
        && (frame - firstFrame) % (frame - firstFrame < YOUNG_FRAMES ? 2 : YOUNG_FRAMES) == 0) {
      holdsGpu = members.stream().anyMatch(member -> factReaders.gpus().areHeldBy(member.pid));
    }
    if (frame < reviewInFrame || members.stream().allMatch(member -> member.ended)) {
      return;
    }
    reviewInFrame = frame + reviewPause;
    reviewPause = Math.min(REVIEW_FRAMES, 2 * reviewPause);
    Cgroups cgroups = factReaders.cgroups();
    boolean numa = topology.pus().stream().map(Pu::numa).distinct().count() > 1;
    var memberships = new HashSet<CgroupMembership>();
    var owners = new HashSet<String>();
    cpuset = workingCpusets(cgroups);
    ownCpuset = false;
    limits = new LinkedHashSet<>();
    memory = new TreeMap<>();
    for (WatchedProcess member : members) {
      CgroupOwner owner = member.owner;
      if (!member.ended && memberships.add(member.membership)) {

        limits.addAll(cgroups.limits(member.membership, owner));
        if (owner != null && owners.add(owner.segment())) {
          ownCpuset |= cgroups.hasOwnCpuset(member.membership, owner);
          namePod(factReaders.identities(), owner);
          if (numa) {
            cgroups
                .memory(member.membership, owner, factReaders.pageBytes())
                .forEach((node, bytes) -> memory.merge(node, bytes, Long::sum));
          }
        }
      }
    }
    // The cgroup's memory says nothing about a job that is only a part of it, such as one rank.
    long resident =
        members.stream().mapToLong(member -> member.residentPages).sum() * factReaders.pageBytes();
    if (resident
        < OWN_MEMORY * (double) memory.values().stream().mapToLong(Long::longValue).sum()) {
      memory = Map.of();
    }
  }

  private void namePod(Identities identities, CgroupOwner owner) {
    Pods.Pod found = pod == null ? identities.podOf(owner) : pod;
    if (found != null) {
      pod = found;
      boolean indexed =
          members.stream()
              .anyMatch(member -> member.launch.environment().containsKey("JOB_COMPLETION_INDEX"));
      details = details.toBuilder().setWorkload(found.workload(indexed)).build();
    }
  }

  /**
   * A pod's idle sandbox and sidecars keep the whole machine, although its work has exclusive PUs.
   */
  private PuSet workingCpusets(Cgroups cgroups) {
    long most = members.stream().mapToLong(member -> member.ended ? 0 : member.cpu).max().orElse(0);
    var memberships = new HashSet<CgroupMembership>();
    PuSet pus = PuSet.EMPTY;
    for (WatchedProcess member : members) {
      if (!member.ended && member.cpu >= most / 10 && memberships.add(member.membership)) {
        pus = pus.or(cgroups.cpuset(member.membership, member.owner));
      }
    }
    return pus;
  }

  /** Its cpuset; or the whole machine. Isolated PUs are only the job's if it is bound to some. */
  private PuSet usablePus(Topology topology) {
    PuSet pus = cpuset.isEmpty() ? topology.online() : cpuset;
    PuSet isolated = topology.isolated();
    boolean usesIsolated =
        !isolated.isEmpty()
            && members.stream()
                .flatMap(member -> member.threads.masks.stream())
                .anyMatch(mask -> mask != null && mask.intersects(isolated));
    return usesIsolated ? pus : pus.without(isolated);
  }

  /** Slurm freezes a job that it tracks by cgroup, and otherwise stops it with a signal. */
  boolean isSuspended(Cgroups cgroups) {
    return resting
        && Schedulers.isBatch(scheduler)
        && members.stream().anyMatch(member -> !member.ended)
        && members.stream()
            .filter(member -> !member.ended && !member.stopped)
            .map(member -> member.membership)
            .distinct()
            .allMatch(cgroups::isFrozen);
  }

  private void addAllocation(JobSample.Builder sample, Scope scope, Topology topology) {
    PuSet usable = usablePus(topology);
    PuSet given = scope instanceof Scope.OneJob one ? one.allocation() : null;
    sample.setAllocation(usable.toString());
    if (Schedulers.isBatch(scheduler)) {
      if (given != null) {
        grant.inherit(given);
      }
      grant.addTo(sample, topology, usable, ownCpuset && !cpuset.isEmpty());
      if (scope instanceof Scope.OneJob) {
        grant.keepOneTask(sample);
      }
    }
    if (given != null) {
      sample.setAllocation(given.toString());
    }
  }

  void addTo(JobSample.Builder sample, Scope scope, Topology topology) {
    addAllocation(sample, scope, topology);
    if (!details.equals(JobDetails.getDefaultInstance())) {
      sample.setDetails(details);
    }
    sample
        .setIdentity(identity.toBuilder().setScheduler(scheduler))
        .setSince(since)
        .setCpu(cpu)
        .setPod(pod == null ? "" : pod.name())
        .setHoldsGpu(holdsGpu)
        .putAllMemoryBytes(memory);
    for (Cgroups.Limited limited : limits) {
      Quota quota = Cgroups.quota(limited);
      if (quota != null) {
        sample.addQuotas(quota);
      }
    }
  }
}
