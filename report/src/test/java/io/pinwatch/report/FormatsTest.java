package io.pinwatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0.00 s",
    "435e-9, 435 ns",
    "94.8e-6, 94.8 µs",
    "0.0123, 12.3 ms",
    "8.554, 8.55 s",
    "812.34, 812.3 s",
    "11100, 3 h 05 min"
  })
  void durationsTakeTheUnitThatSuits(double seconds, String text) {
    assertThat(Formats.seconds(seconds)).isEqualTo(text);
  }

  @Test
  void unknownIsNotZero() {
    assertThat(Formats.seconds(null) + Formats.percent(Double.NaN) + Formats.number(null))
        .isEmpty();
  }

  @Test
  void controlCharactersAreSpelledOut() {
    assertThat(Formats.visible("é" + (char) 27 + "[2J\n" + (char) 0x9b + (char) 0x202e))
        .isEqualTo("é\\x1b[2J\\x0a\\x9b\\u202e");
  }
}
