package io.pinwatch.analysis.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  @ParameterizedTest
  @CsvSource({
    "7d, 2026-01-24T08:00:00Z",
    "90m, 2026-01-31T06:30:00Z",
    "2026-01-02, 2026-01-02T00:00:00Z",
    "2026-01-02T01:00+01:00, 2026-01-02T00:00:00Z",
    "1767225600000, 2026-01-01T00:00:00Z"
  })
  void aTimeIsASpanADateOrMilliseconds(String text, Instant time) {
    var given =
        new Parameters(
            Map.of("since", List.of(text)), Instant.parse("2026-01-31T08:00:00Z").toEpochMilli());

    assertThat(given.jobQuery(1).since()).isEqualTo(time.toEpochMilli());
  }

  @ParameterizedTest
  @CsvSource({
    "since, 7",
    "since, 1767225600",
    "until, 2026-02-30",
    "limit, 0",
    "limit, 1001",
    "offset, -1",
    "offset, 9999999999",
    "state, over",
    "acount, physics",
    "q, a b c d e f g h i j k"
  })
  void aMistakeIsRefusedByName(String name, String value) {
    var given = new Parameters(Map.of(name, List.of(value)), 0);

    assertThatThrownBy(
            () -> {
              given.jobQuery(1);
              given.refuseOthers();
            })
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(name);
  }
}
