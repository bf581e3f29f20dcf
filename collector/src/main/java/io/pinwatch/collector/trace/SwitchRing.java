package io.pinwatch.collector.trace;

import java.nio.ByteBuffer;

/** Turns one PU's switch records into stretches of running, and keeps count of their cost. */
final class SwitchRing extends Ring<TraceListener> {
  static final int OUT = 1 << 13;
  static final int PREEMPTED = 1 << 14;

  private static final int LARGEST_RECORD = 64;
  private static final int LONGEST_NAME = 16;

  final int pu;

  /** In the last drain: what the watched programs paid for, and how long they ran. */
  long switches;

  long forks;
  long busyNanos;

  /** The thread on the PU, as pid and tid in one word, or 0; and since when it counts. */
  private long running;

  private long since;

  SwitchRing(int pu, ByteBuffer memory, int pageSize, long now) {
    super(memory, pageSize, LARGEST_RECORD);
    this.pu = pu;
    this.since = now;
  }

  @Override
  boolean begin(long until) {
    switches = 0;
    forks = 0;
    busyNanos = 0;
    return super.begin(until);
  }

  @Override
  void read(int type, int misc, TraceListener listener) {
    long thread = word(size() - 16);
    long time = time();
    switch (type) {
      case SWITCH, SWITCH_CPU_WIDE -> {
        if ((misc & OUT) == 0) {
          running = thread;
          since = Math.max(since, time);
        } else {
          switches++;
          stop(thread, time, (misc & PREEMPTED) != 0, listener);
        }
      }
      case FORK -> {
        forks++;
        listener.forked(
            (int) word(8), (int) word(16), (int) (word(8) >> 32), (int) (word(16) >> 32), time);
      }
      case EXIT -> {
        stop(thread, time, false, listener);
        listener.exited((int) word(8), (int) word(16), time);
      }
      case COMM -> {
        // After an exec, this is the first that is heard of a thread which is already running.
        since = running == 0 ? Math.max(since, time) : since;
        running = thread;
        listener.renamed((int) word(8), (int) (word(8) >> 32), string(16, LONGEST_NAME));
      }
      case LOST -> {
        switches += word(16) / 2;
        running = 0;
        since = Math.max(since, time);
      }
      default -> {}
    }
  }

  /** Counts the running thread's time so far. */
  @Override
  void end(long until, TraceListener listener) {
    long thread = lossy ? 0 : running;
    stop(thread, until, false, listener);
    running = thread;
    super.end(until, listener);
  }

  private void stop(long thread, long to, boolean preempted, TraceListener listener) {
    // Pid 0 is the idle task, or a task in another PID namespace.
    if ((int) thread > 0 && to >= since) {
      busyNanos += to - since;
      listener.ran((int) thread, (int) (thread >> 32), pu, since, to, preempted);
    }
    running = 0;
    since = Math.max(since, to);
  }
}
