package io.pinwatch.collector.sampling;

import io.pinwatch.collector.cgroup.CgroupMembership;
import io.pinwatch.collector.cgroup.CgroupOwner;
import io.pinwatch.collector.execution.ProcessCode;
import io.pinwatch.collector.jobs.Launch;
import io.pinwatch.collector.linux.ProcReader;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A process that the collector follows. Times are milliseconds, on the boot clock. */
final class WatchedProcess {
  final int pid;
  final ProcessThreads threads = new ProcessThreads();

  /** The process that had this pid before, until the end of the frame in which it ended. */
  @Nullable WatchedProcess predecessor;

  /** The last frame in which /proc listed its pid. */
  long listedInFrame = -1;

  int parentPid;
  long start;
  String name;
  boolean hasTerminal;
  int statFile = ProcReader.CLOSED;
  int threadCount;
  long residentPages;

  /** Threads of it have been in a frame. */
  boolean published;

  /**
   * The frames in which it was first known, in which its stat was last read, and in which it is
   * next reviewed.
   */
  final long firstFrame;

  long readInFrame = -1;
  long reviewInFrame;
  boolean ended;
  boolean stopped;

  long image;
  boolean aboutToExec;

  /** It has run no exec since its fork. */
  boolean forked;

  @Nullable Future<Launch> pendingLaunch;
  long requestedInFrame;
  Launch launch = Launch.UNKNOWN;
  CgroupMembership membership = CgroupMembership.NONE;
  @Nullable CgroupOwner owner;

  /** Null for a process that is no job's, or whose job is not known yet. */
  @Nullable LocalJob job;

  boolean placed;

  /** Its own CPU time, and that of the children it has waited for. */
  long cpu;

  long reaped;

  /** It has had a child in another job, so what it reaps is no longer its own job's time. */
  boolean reapsStrangers;

  /** Since all of its threads were last read: see {@link ThreadReader}. */
  long sweptInFrame;

  long cpuAtSweep;
  long explainedNanos;
  double quietMillisPerFrame;

  /** Null until its code is of interest. */
  @Nullable ProcessCode code;

  /** Its image and CPU time when {@link ActivityReader} last looked. */
  long imageOfCode;

  long cpuOfCode;

  /** Whether its threads' samples are known, and why some or all are not. */
  boolean sampled;

  String unsampledReason = "";

  WatchedProcess(int pid, int parentPid, long start, String name, long frame) {
    this.pid = pid;
    this.parentPid = parentPid;
    this.start = start;
    this.name = name;
    this.firstFrame = frame;
  }
}
