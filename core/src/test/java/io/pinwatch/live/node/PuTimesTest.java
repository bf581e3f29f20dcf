package io.pinwatch.live.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.topology.PuSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
      times.add(row, pu, micros);
      expected.merge(List.of(row, pu), micros, Long::sum);
    }
    expected.values().removeIf(micros -> micros == 0);
    var restored = new PuTimes();
    restored.restore(times.save());

    assertThat(List.of(times, restored)).map(PuTimesTest::cellsOf).containsOnly(expected);
  }

  private static Map<List<Integer>, Long> cellsOf(PuTimes times) {
    var cells = new HashMap<List<Integer>, Long>();
    times.forEach((row, pu, micros) -> assertThat(cells.put(List.of(row, pu), micros)).isNull());
    return cells;
  }
}
