package io.pinwatch.collector.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Reads the ring buffer of a perf event, and hands its records to a listener of type {@code L}. */
abstract class Ring<L> {
  // The offsets of data_head and data_tail in struct perf_event_mmap_page.
  static final int HEAD = 1024;
  static final int TAIL = 1032;

  static final int LOST = 2;
  static final int COMM = 3;
  static final int EXIT = 4;
  static final int FORK = 7;
  static final int SAMPLE = 9;
  static final int MMAP2 = 10;
  static final int SWITCH = 14;
  static final int SWITCH_CPU_WIDE = 15;

  // Every record has a header, a pid and tid, and a time.
  private static final int SMALLEST_RECORD = 24;

  /** Whether records were lost since the last drain. */
  boolean lossy;

  private final ByteBuffer memory;
  private final int data;
  private final long mask;
  private final int largestRecord;
  private long head;
  private long tail;
  private long until;
  private int size;
  private long time;

  /** The memory is a control page of the given size, followed by a power of two of data bytes. */
  Ring(ByteBuffer memory, int pageSize, int largestRecord) {
    this.memory = memory.order(ByteOrder.LITTLE_ENDIAN);
    this.data = pageSize;
    this.mask = memory.capacity() - pageSize - 1L;
    this.largestRecord = largestRecord;
  }

  /**
   * Hands on the records up to the given time. A thread's records lie in the rings of all PUs that
   * it ran on, so they are merged by time.
   */
  static <L> void drain(Collection<? extends Ring<L>> rings, long until, L listener) {
    var byTime = new PriorityQueue<Ring<L>>(Comparator.comparingLong(Ring::time));
    for (Ring<L> ring : rings) {
      if (ring.begin(until)) {
        byTime.add(ring);
      }
    }
    for (Ring<L> ring = byTime.poll(); ring != null; ring = byTime.poll()) {
      if (ring.next(listener)) {
        byTime.add(ring);
      }
    }
    for (Ring<L> ring : rings) {
      ring.end(until, listener);
    }
  }

  /** Hands on the current record. */
  abstract void read(int type, int misc, L listener);

  /** Starts a drain, and says whether it has a record. */
  boolean begin(long until) {
    this.until = until;
    head = memory.getLong(HEAD);
    VarHandle.acquireFence();
    // The kernel reports a loss only once there is room again, so a full ring is taken for one.
    lossy = head - tail > mask - largestRecord;
    return peek();
  }

  /** Ends a drain, and gives the records' room back to the kernel. */
  void end(long until, L listener) {
    VarHandle.fullFence();
    memory.putLong(TAIL, tail);
  }

  /** The time of the current record. */
  final long time() {
    return time;
  }

  /** The bytes of the current record. */
  final int size() {
    return size;
  }

  /** Records are made of whole words, so no word straddles the ring's end. */
  final long word(int offset) {
    return memory.getLong(data + (int) ((tail + offset) & mask & -Long.BYTES));
  }

  /** The string that stands between the offset and the record's closing pid, tid and time. */
  final String string(int offset, int longest) {
    byte[] bytes = new byte[Math.clamp(size - 16L - offset, 0, longest)];
    int length = 0;
    for (; length < bytes.length; length++) {
      bytes[length] = memory.get(data + (int) ((tail + offset + length) & mask));
      if (bytes[length] == 0) {
        break;
      }
    }
    return new String(bytes, 0, length, UTF_8);
  }

  private boolean next(L listener) {
    long header = word(0);
    lossy |= (int) header == LOST;
    read((int) header, (int) (header >>> 32) & 0xffff, listener);
    tail += size;
    return peek();
  }

  private boolean peek() {
    if (tail >= head) {
      return false;
    }
    long header = word(0);
    size = (int) (header >>> 48);
    if (size < SMALLEST_RECORD
        || size % Long.BYTES != 0
        || size > head - tail
        || head - tail > mask + 1) {
      lossy = true;
      tail = head;
      return false;
    }
    // A sample starts with its thread and time. All other records end with them.
    time = word((int) header == SAMPLE ? 16 : size - 8);
    return time <= until;
  }
}
