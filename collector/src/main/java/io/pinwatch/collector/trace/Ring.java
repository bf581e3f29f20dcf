package io.pinwatch.collector.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns one PU's ring of perf records into stretches of running, and keeps count of their cost. */
final class Ring {
  // The offsets of data_head and data_tail in struct perf_event_mmap_page.
  static final int HEAD = 1024;
  static final int TAIL = 1032;

  static final int LOST = 2;
  static final int COMM = 3;
  static final int EXIT = 4;
  static final int FORK = 7;
  static final int SWITCH = 14;
  static final int SWITCH_CPU_WIDE = 15;
  static final int OUT = 1 << 13;
  static final int PREEMPTED = 1 << 14;

  // Every record has a header, and ends with pid, tid and time.
  private static final int SMALLEST_RECORD = 24;
  private static final int LARGEST_RECORD = 64;

  final int pu;
  private final ByteBuffer memory;
  private final int data;
  private final long mask;
  private long head;
  private long tail;
  private long until;
  private int size;
  private long time;

  /** The thread on the PU, as pid and tid in one word, or 0; and since when it counts. */
  private long running;

  private long since;

  /** Since {@link #begin}: what the watched programs paid for, how long they ran, and any gap. */
  long switches;

  long forks;
  long busyNanos;
  boolean lossy;

  /** The memory is a control page of the given size, followed by a power of two of data bytes. */
  Ring(int pu, ByteBuffer memory, int pageSize, long now) {
    this.pu = pu;
    this.memory = memory.order(ByteOrder.LITTLE_ENDIAN);
    this.data = pageSize;
    this.mask = memory.capacity() - pageSize - 1L;
    this.since = now;
  }

  /** Starts to read the records up to the given time, and says whether there is one. */
  boolean begin(long until) {
    this.until = until;
    head = memory.getLong(HEAD);
    VarHandle.acquireFence();
    switches = 0;
    forks = 0;
    busyNanos = 0;
    // The kernel reports a loss only once there is room again, so a full ring is taken for one.
    lossy = head - tail > mask - LARGEST_RECORD;
    return peek();
  }

  /** The time of the record that is next. */
  long time() {
    return time;
  }

  /** Hands the next record on, and says whether there is another. */
  boolean next(TraceListener listener) {
    long header = word(0);
    int misc = (int) (header >>> 32) & 0xffff;
    long thread = word(size - 16);
    switch ((int) header) {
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
        listener.renamed((int) word(8), (int) (word(8) >> 32), name());
      }
      case LOST -> {
        switches += word(16) / 2;
        lossy = true;
        running = 0;
        since = Math.max(since, time);
      }
      default -> {}
    }
    tail += size;
    return peek();
  }

  /** Counts the running thread's time so far, and gives the records' room back to the kernel. */
  void end(TraceListener listener) {
    long thread = lossy ? 0 : running;
    stop(thread, until, false, listener);
    running = thread;
    VarHandle.fullFence();
    memory.putLong(TAIL, tail);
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

  private boolean peek() {
    if (tail >= head) {
      return false;
    }
    size = (int) (word(0) >>> 48);
    if (size < SMALLEST_RECORD
        || size % Long.BYTES != 0
        || size > head - tail
        || head - tail > mask + 1) {
      lossy = true;
      tail = head;
      return false;
    }
    time = word(size - 8);
    return time <= until;
  }

  /** Records are made of whole words, so no word straddles the ring's end. */
  private long word(int offset) {
    return memory.getLong(data + (int) ((tail + offset) & mask & -Long.BYTES));
  }

  private String name() {
    byte[] name = new byte[16];
    int length = 0;
    for (; length < Math.min(name.length, size - 32); length++) {
      name[length] = memory.get(data + (int) ((tail + 16 + length) & mask));
      if (name[length] == 0) {
        break;
      }
    }
    return new String(name, 0, length, UTF_8);
  }
}
