package io.pinwatch.report.read.maqao;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
  private static double parse(String cell, String neighbour) {
    return new Numbers(List.of(new Row(1, List.of(cell, neighbour)))).parse(cell);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          94,8 E-6  | 1     | 94.8e-6
          27.21 %   | 1     | 27.21
          1,204     | 8.55  | 1204
          1,204     | 8,55  | 1.204
          1.204     | 8,55  | 1204
          1.204     | 0.172 | 1.204
          1.204,50  | 1     | 1204.5
          1 204,50  | 1     | 1204.5
          1,204,000 | 1     | 1204000
          """)
  void theTableTellsTheDecimalMark(String cell, String neighbour, double value) {
    assertThat(parse(cell, neighbour)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.2.3", "1,20,4", "0x10", "5d", "1e999", "."})
  void refusesWhatIsNoNumber(String cell) {
    assertThatThrownBy(() -> parse(cell, "1")).isInstanceOf(NumberFormatException.class);
  }
}
