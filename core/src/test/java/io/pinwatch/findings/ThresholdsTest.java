package io.pinwatch.findings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThresholdsTest {
  @Test
  void aVariableReplacesItsDefault() {
    Thresholds limits = Thresholds.from(Map.of("PINWATCH_LOAD_BALANCE", " 0.6 ")::get);

    assertThat(limits.loadBalance()).isEqualTo(0.6);
    assertThat(limits.windowSeconds()).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"80", "0,8", "NaN", "-1"})
  void aBadValueIsRefusedWithTheRange(String value) {
    assertThatThrownBy(() -> Thresholds.from(Map.of("PINWATCH_LOAD_BALANCE", value)::get))
        .hasMessageContaining("PINWATCH_LOAD_BALANCE must be a number from 0.0 to 1.0");
  }
}
