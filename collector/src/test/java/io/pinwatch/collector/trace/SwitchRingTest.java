package io.pinwatch.collector.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SwitchRingTest {
  private static final int PAGE = 4096;
  private static final int DATA = 512;

  private final List<String> heard = new ArrayList<>();
  private final TraceListener listener =
      new TraceListener() {
        @Override
        public void ran(int pid, int tid, int pu, long from, long to, boolean preempted) {
          heard.add(tid + " on " + pu + " " + from + "-" + to + (preempted ? " preempted" : ""));
        }

        @Override
        public void forked(int pid, int tid, int parentPid, int parentTid, long time) {
          heard.add(tid + " from " + parentTid);
        }

        @Override
        public void renamed(int pid, int tid, String name) {
          heard.add(tid + " is " + name);
        }

        @Override
        public void exited(int pid, int tid, long time) {
          heard.add(tid + " exits");
        }
      };

  /** Writes records as the kernel does. */
  private static final class Kernel {
    final ByteBuffer memory = ByteBuffer.allocate(PAGE + DATA);
    final SwitchRing ring;

    Kernel(int pu) {
      ring = new SwitchRing(pu, memory, PAGE, 0);
    }

    Kernel write(int type, int misc, int tid, long time, long... body) {
      put(type | (long) misc << 32 | (24L + 8L * body.length) << 48);
      Arrays.stream(body).forEach(this::put);
      put(pair(7, tid));
      put(time);
      return this;
    }

    private void put(long word) {
      long head = memory.getLong(Ring.HEAD);
      memory.putLong(PAGE + (int) (head % DATA), word).putLong(Ring.HEAD, head + 8);
    }
  }

  private static long pair(int low, int high) {
    return low | (long) high << 32;
  }

  private void drain(long now, Kernel... kernels) {
    heard.clear();
    Ring.drain(Stream.of(kernels).map(kernel -> kernel.ring).toList(), now, listener);
  }

  @Test
  void theRingsOfAllPusAreReadInTheOrderOfTime() {
    var first =
        new Kernel(0)
            .write(Ring.SWITCH, 0, 8, 30)
            .write(Ring.EXIT, 0, 8, 40, pair(7, 7), pair(8, 7), 40);
    var second =
        new Kernel(1)
            .write(Ring.FORK, 0, 7, 5, pair(7, 7), pair(8, 7), 5)
            .write(Ring.SWITCH, 0, 8, 10)
            .write(Ring.COMM, 0, 8, 15, pair(7, 8), 'w' | '1' << 8)
            .write(Ring.SWITCH, SwitchRing.OUT | SwitchRing.PREEMPTED, 8, 20);

    drain(100, first, second);

    assertThat(heard)
        .containsExactly(
            "8 from 7", "8 is w1", "8 on 1 10-20 preempted", "8 on 0 30-40", "8 exits");
  }

  @Test
  void aStretchIsCutAtEachDrainAndLaterRecordsWait() {
    var kernel =
        new Kernel(0)
            .write(Ring.SWITCH_CPU_WIDE, 0, 8, 10, 0)
            .write(Ring.SWITCH_CPU_WIDE, SwitchRing.OUT, 8, 150, 0);

    drain(100, kernel);
    assertThat(heard).containsExactly("8 on 0 10-100");
    drain(200, kernel);
    assertThat(heard).containsExactly("8 on 0 100-150");
  }

  @Test
  void aRecordThatIsWrittenAfterItsDrainCountsNoTimeTwice() {
    var kernel = new Kernel(0).write(Ring.SWITCH, 0, 8, 10);
    drain(100, kernel);
    drain(200, kernel.write(Ring.SWITCH, SwitchRing.OUT, 8, 98).write(Ring.SWITCH, 0, 9, 99));

    assertThat(heard).containsExactly("9 on 0 100-200");
  }

  @Test
  void recordsWrapAroundTheEnd() {
    var kernel = new Kernel(0);
    for (int time = 10; time < 1000; time += 10) {
      drain(
          time + 9,
          kernel.write(Ring.SWITCH, 0, 8, time).write(Ring.SWITCH, SwitchRing.OUT, 8, time + 5));

      assertThat(heard).containsExactly("8 on 0 " + time + "-" + (time + 5));
      assertThat(kernel.ring.lossy).isFalse();
    }
  }

  @Test
  void lostRecordsAreAGapThatCostsAndIsNobodysTime() {
    var kernel =
        new Kernel(0)
            .write(Ring.SWITCH, 0, 8, 10)
            .write(Ring.LOST, 0, 9, 80, 0, 5000)
            .write(Ring.SWITCH, SwitchRing.OUT, 9, 90);

    drain(100, kernel);

    assertThat(heard).containsExactly("9 on 0 80-90");
    assertThat(kernel.ring.lossy).isTrue();
    assertThat(kernel.ring.switches).isEqualTo(2501);
  }

  @Test
  void theBudgetBearsABurstButNotASteadyExcess() {
    long second = 1_000_000_000;
    var budget = new TraceBudget();

    assertThat(budget.spend(20_000, 0, second, second)).isTrue();
    assertThat(IntStream.range(0, 100).allMatch(_ -> budget.spend(4900, 0, second, second)))
        .isTrue();
    assertThat(IntStream.range(0, 100).allMatch(_ -> budget.spend(6000, 0, second, second)))
        .isFalse();
  }
}
