package io.pinwatch.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PuSetTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "0", "0-3,8", "1,3,5-6,8191"})
  void aListReadsBack(String list) {
    assertThat(PuSet.parse(list + "\n")).hasToString(list);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "-1", "3-1", "0,,1", "8192", "0-2000000000"})
  void anythingElseIsRefused(String list) {
    assertThatThrownBy(() -> PuSet.parse(list)).isInstanceOf(IllegalArgumentException.class);
  }
}
