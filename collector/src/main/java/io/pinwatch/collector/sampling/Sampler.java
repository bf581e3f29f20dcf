package io.pinwatch.collector.sampling;

import io.pinwatch.collector.cgroup.Cgroups;
import io.pinwatch.collector.execution.NodeFiles;
import io.pinwatch.collector.jobs.Gpus;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.collector.linux.NodeCounters;
import io.pinwatch.collector.linux.ProcReader;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.frame.Frames;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Coverage;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Scheduler;

/** Turns a Linux node into frames, one for each call. For use by one thread at a time. */
public final class Sampler implements AutoCloseable {
  private static final long MILLISECOND = 1_000_000;
  // How long a frame gives new processes' launches to be read. The first one has all of them.
  private static final long LAUNCH_GRACE = 20 * MILLISECOND;
  private static final long FIRST_LAUNCH_GRACE = 2000 * MILLISECOND;

  // An editor or a pager is a process tree too, but not worth a place among the jobs.
  private static final long LEAST_TREE_MILLIS = 500;
  private static final int EAGER_THREADS = 256;

  // The most sleeping threads that a frame looks at, on a node.
  private static final int SLEEP_LOOKS = 64;

  private final Host host;
  private final Scope scope;
  private final PerfSources perf;
  private final Frame header;
  private final ProcReader reader = new ProcReader();
  private final NodeCounters node;
  private final Processes processes;
  private final JobAssigner assigner;
  private final ThreadReader threads;
  private final NodeFiles files;
  private final ActivityReader activities;
  private final SleepReader sleeps;
  private final JobFactReaders factReaders;
  private final boolean hidden;
  private long number;

  /**
   * Takes the perf events over, and closes them in the end.
   *
   * @throws IllegalArgumentException if the scope's root is not there to be watched
   */
  public Sampler(Host host, Scope scope, PerfSources perf, String cluster, String nodeName) {
    if (!(scope instanceof Scope.Everything
            || scope instanceof Scope.User
            || scope instanceof Scope.NamedJob)
        && Host.text(host.proc().resolve(scope.root() + "/stat")) == null) {
      throw new IllegalArgumentException(
          "there is no process " + scope.root() + ", or this user may not see it");
    }
    this.host = host;
    this.scope = scope;
    this.perf = perf;
    this.header =
        Frame.newBuilder()
            .setCluster(cluster)
            .setNode(nodeName)
            .setBootId(host.bootId())
            .setCollectorStart(host.clock().getAsLong() / MILLISECOND)
            .build();
    this.node = new NodeCounters(host, reader);
    this.processes = new Processes(host, reader, scope, node);
    this.assigner = new JobAssigner(host, scope, nodeName, processes);
    this.threads =
        new ThreadReader(host, reader, scope instanceof Scope.OneJob ? EAGER_THREADS : 0);
    this.files = new NodeFiles(host.proc());
    this.activities = new ActivityReader(perf.sampling(), files);
    this.sleeps =
        new SleepReader(files, scope instanceof Scope.OneJob ? EAGER_THREADS : SLEEP_LOOKS);
    this.factReaders =
        new JobFactReaders(
            new Cgroups(host.root()),
            new Gpus(host),
            assigner.identities(),
            new Libc().call("getpagesize"));
    this.hidden =
        scope instanceof Scope.Everything && Host.text(host.proc().resolve("1/stat")) == null;
  }

  public Frame sample() {
    processes.beginFrame(++number);
    if (node.read() || number == 1) {
      processes.discover();
    }
    readProcesses();
    for (WatchedProcess process : processes.all()) {
      // A zombie has its last counters to tell, unless the trace has already told of its end.
      boolean told = process.published && process.threads.table.size() == 0;
      if (process.job != null && (!process.ended || (process.readInFrame == number && !told))) {
        threads.read(process, number);
      }
    }
    long now = host.clock().getAsLong();
    // After the counters, so that a thread which they missed has left its last record.
    perf.trace().drain(now, processes);
    files.beginFrame();
    activities.read(processes.all(), number, now);
    sleeps.read(processes.all(), number);
    Frame frame = write(now);
    processes.endFrame();
    perf.follow(node.topology().online(), now);
    return frame;
  }

  /** Whether the watched tree has ended, and its last frame is out. */
  public boolean isOver() {
    return scope.root() >= 0
        && number > 0
        && processes.all().isEmpty()
        && assigner.jobs().isEmpty();
  }

  /** Whether any watched process lives. */
  public boolean hasProcesses() {
    return scope instanceof Scope.NamedJob
        ? !assigner.jobs().isEmpty()
        : !processes.all().isEmpty();
  }

  private void readProcesses() {
    long nowMillis = host.clock().getAsLong() / MILLISECOND;
    for (WatchedProcess process : processes.all()) {
      boolean due = process.job != null || !process.placed || number >= process.reviewInFrame;
      if (due && processes.read(process, nowMillis)) {
        assigner.requestLaunch(process, number);
      }
    }
    long deadline = System.nanoTime() + (number == 1 ? FIRST_LAUNCH_GRACE : LAUNCH_GRACE);
    for (WatchedProcess process : processes.all()) {
      assigner.place(process, number, deadline);
    }
  }

  private Frame write(long now) {
    Frame.Builder frame = header.toBuilder().setNumber(number).setUptime(now / MILLISECOND);
    node.addTo(frame);
    for (WatchedProcess process : processes.all()) {
      if (process.ended || process.job == null) {
        process.threads.endAll(process.readInFrame == number ? now : 0);
      }
      if (process.job != null) {
        process.job.add(process, number);
      }
    }
    assigner.jobs().removeIf(job -> job.isOver(number));
    var quota = new ThreadQuota(processes.all(), Frames.MAX_THREADS);
    boolean tooManyJobs = false;
    for (LocalJob job : assigner.jobs()) {
      long cpu = job.countCpu(processes, number);
      boolean declared =
          job.identity.getChosen() || job.identity.getScheduler() != Scheduler.SCHEDULER_NONE;
      if (declared
          || scope.root() >= 0
          || scope instanceof Scope.NamedJob
          || cpu >= LEAST_TREE_MILLIS) {
        if (frame.getJobsCount() < Frames.MAX_JOBS) {
          frame.addJobs(write(job, now, quota));
        } else {
          tooManyJobs = true;
        }
      }
      job.members.clear();
    }
    return frame
        .setCoverage(
            Coverage.newBuilder()
                .setUntracedReason(perf.trace().gapReason())
                .setBlindReason(blindReason(tooManyJobs))
                .setOmittedThreads(quota.omitted()))
        .build();
  }

  private JobSample.Builder write(LocalJob job, long now, ThreadQuota quota) {
    Topology topology = node.topology();
    job.review(number, factReaders, topology);
    int threadCount = 0;
    for (WatchedProcess member : job.members) {
      threadCount += member.threads.table.size();
      job.since =
          Math.min(
              job.published ? job.since : Math.min(job.since, member.start), now / MILLISECOND);
    }
    job.published = true;
    JobSample.Builder sample = JobSample.newBuilder();
    job.addTo(sample, scope, topology);
    sample.setOwnsAllocation(scope instanceof Scope.OneJob one && one.allocation() != null);
    sample.setSuspended(job.isSuspended(factReaders.cgroups()));

    var writer =
        new SampleWriter(
            sample, threadCount, now, perf.trace().covered(), topology.online(), quota);
    for (WatchedProcess member : job.members) {
      writer.add(member);
    }
    writer.finish();
    return sample;
  }

  private String blindReason(boolean tooManyJobs) {
    boolean wholeNode = scope instanceof Scope.Everything;
    if (hidden) {
      return "/proc hides other users' processes (hidepid); run the collector as root, or in the mount's gid";
    } else if (wholeNode && processes.all().size() <= 1) {
      return "the collector sees no process but its own; in a container it needs the host's PID namespace";
    } else if (tooManyJobs) {
      return "the node has more than " + Frames.MAX_JOBS + " jobs, and the newest are left out";
    } else if (wholeNode && assigner.wasDenied()) {
      return "other users' environments cannot be read, so their ranks and jobs may be unknown; the collector needs CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";
    } else if (assigner.isStuck(number)) {
      return "reading a process's environment or a user's name hangs, so some ranks and jobs are unknown";
    }
    return threads.knowsWaits()
        ? ""
        : "the kernel has no schedstat files (CONFIG_SCHED_INFO), so oversubscription cannot be found";
  }

  @Override
  public void close() {
    for (WatchedProcess process : processes.all()) {
      process.ended = true;
      process.threads.endAll(0);
    }
    processes.endFrame();
    assigner.close();
    node.close();
    perf.close();
    files.close();
  }
}
