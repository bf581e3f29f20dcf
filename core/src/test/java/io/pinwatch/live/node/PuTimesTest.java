package io.pinwatch.live.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PuTimesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 64, PuSet.MAX_PUS})
  void itAddsUpAsAMapDoesAndSurvivesAStore(int pus) {
    var random = new Random(pus);
    var times = new PuTimes();
    var expected = new HashMap<List<Integer>, Long>();
    for (int step = 1; step <= 20_000; step++) {
      int row = random.nextInt(1 + step / 100);
      int pu = PuSet.MAX_PUS - 1 - random.nextInt(pus);
      long micros = random.nextBoolean() ? 0 : random.nextLong(1L << 32);
      times.addExactly(row, pu, micros);
      expected.merge(List.of(row, pu), micros, Long::sum);
    }
    expected.values().removeIf(micros -> micros == 0);
    var restored = new PuTimes();
    restored.restore(times.save());

    assertThat(List.of(times, restored)).map(PuTimesTest::cellsOf).containsOnly(expected);
  }

  @Test
  void threadsThatWanderOverAnOrdinaryMachineStayExact() {
    assertThat(wandering(128, 128).isCoarse()).isFalse();
    assertThat(wandering(4000, 32).isCoarse()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {256, 2048})
  void aFullTableKeepsTheTimeOfEachThreadAndOfEachPu(int pus) {
    PuTimes full = wandering(256, pus);
    var stored = new PuTimes();
    stored.restore(full.save());
    var times = new PuTimes();
    times.addAll(stored, IntStream.range(0, 256).toArray());

    assertThat(times.isCoarse()).isTrue();
    assertThat(cellsOf(times))
        .isEqualTo(cellsOf(full))
        .hasSizeLessThanOrEqualTo(PuTimes.MOST_CELLS + 256 * (1 + PuTimes.CELLS_FOR_A_THREAD));
    long[] byThread = new long[256];
    long[] byPu = new long[pus];
    Arrays.setAll(byThread, times::unlistedOfThread);
    times.forEach((row, _, micros) -> byThread[row] += micros);
    times.forEach((_, pu, micros) -> byPu[pu] += micros);
    times.forEachUnlisted((_, pu, micros) -> byPu[pu] += micros);
    assertThat(byThread).containsOnly(1000L * pus);
    assertThat(byPu).containsOnly(1000L * 256);
  }

  @Test
  void aThreadThatSettlesShowsItsPuWhileTheOthersWanderOn() {
    PuTimes times = wandering(256, 256);
    for (int step = 0; step < 2000; step++) {
      times.add(0, 300, 1);
      for (int row = 1; row < 256; row++) {
        times.add(row, (row + step) % 256, 1000);
      }
    }

    assertThat(cellsOf(times)).containsEntry(List.of(0, 300), 2000L);
  }

  @Test
  void anIntervalKeepsShortStaysOnlyByPu() {
    var interval = new Interval(0, 1000, NodeBusy.UNKNOWN, 256, null);
    for (int row = 0; row < 256; row++) {
      interval.add(row, ThreadCounter.CPU, 1_000_000);
      for (int pu = 0; pu < 256; pu++) {
        interval.addPuTime(row, pu, pu == row ? 745_000 : 1000);
      }
    }
    interval.boundPuTimes();

    var rows = new ArrayList<Integer>();
    long[] byPu = new long[256];
    interval.forEachPuTime((row, _, _) -> rows.add(row));
    interval.forEachPuTime((_, pu, micros) -> byPu[pu] += micros);
    assertThat(rows).hasSize(2 * 256).contains(0, 255, -1);
    assertThat(byPu).containsOnly(1_000_000);
  }

  /** Each thread spends a millisecond on each PU. */
  private static PuTimes wandering(int threads, int pus) {
    var times = new PuTimes();
    for (int step = 0; step < pus; step++) {
      for (int row = 0; row < threads; row++) {
        times.add(row, (row + step) % pus, 1000);
      }
    }
    return times;
  }

  private static Map<List<Integer>, Long> cellsOf(PuTimes times) {
    var cells = new HashMap<List<Integer>, Long>();
    times.forEach((row, pu, micros) -> assertThat(cells.put(List.of(row, pu), micros)).isNull());
    return cells;
  }
}
