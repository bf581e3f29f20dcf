package io.pinwatch.collector.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.FuzzTarget;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.LongStream;

/** Any bytes in a ring are read to their end, and no PU runs two threads at once. */
class SwitchFuzzTest extends FuzzTarget {
  private static final int PAGE = 4096;
  private static final int DATA = 1024;
  private static final long THREAD = 7 | 8L << 32;

  @Override
  protected List<byte[]> seeds() {
    ByteBuffer records = ByteBuffer.allocate(216).order(ByteOrder.LITTLE_ENDIAN);
    add(records, Ring.FORK, 0, 5, THREAD, THREAD, 5);
    add(records, Ring.SWITCH, 0, 10);
    add(records, Ring.COMM, 0, 15, THREAD, 'w');
    add(records, Ring.SWITCH_CPU_WIDE, SwitchRing.OUT | SwitchRing.PREEMPTED, 20, 0);
    add(records, Ring.LOST, 0, 300, 0, 9);
    add(records, Ring.EXIT, 0, 400, THREAD);
    return List.of(records.array());
  }

  private static void add(ByteBuffer records, int type, int misc, long time, long... body) {
    records.putInt(type).putShort((short) misc).putShort((short) (24 + 8 * body.length));
    LongStream.of(body).forEach(records::putLong);
    records.putLong(THREAD).putLong(time);
  }

  @Override
  protected void check(byte[] input) {
    ByteBuffer memory = ByteBuffer.allocate(PAGE + DATA);
    var ring = new SwitchRing(0, memory, PAGE, 0);
    memory.put(PAGE, input, 0, Math.min(input.length, DATA)).putLong(Ring.HEAD, input.length);
    var stretches = new Stretches();
    Ring.drain(List.of(ring), 100, stretches);
    Ring.drain(List.of(ring), Long.MAX_VALUE, stretches);
    assertThat(memory.getLong(Ring.TAIL)).isEqualTo(input.length);
  }

  private static final class Stretches implements TraceListener {
    private long end;

    @Override
    public void ran(int pid, int tid, int pu, long from, long to, boolean preempted) {
      assertThat(pid).isPositive();
      assertThat(from).isBetween(end, to);
      end = to;
    }

    @Override
    public void forked(int pid, int tid, int parentPid, int parentTid, long time) {}

    @Override
    public void renamed(int pid, int tid, String name) {
      assertThat(name).hasSizeLessThanOrEqualTo(16);
    }

    @Override
    public void exited(int pid, int tid, long time) {}
  }
}
