package io.pinwatch.collector.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  @Test
  void afterManyFailuresNodesReturnSpreadOutAndWithinFifteenSeconds() {
    LongSummaryStatistics pauses =
        LongStream.generate(() -> millisAfter(30, Duration.ZERO)).limit(1000).summaryStatistics();

    assertThat(pauses.getMin()).isLessThan(9_000);
    assertThat(pauses.getMax()).isBetween(13_000L, 15_000L);
  }

  @Test
  void whatTheServerAsksForComesFirst() {
    assertThat(millisAfter(1, Duration.ZERO)).isLessThanOrEqualTo(500);
    assertThat(millisAfter(1, Duration.ofMinutes(2))).isBetween(100_000L, 120_500L);
  }

  private static long millisAfter(int failures, Duration retryAfter) {
    var backoff = new Backoff();
    for (int i = 0; i < failures; i++) {
      backoff.failed(retryAfter);
    }
    return backoff.nanosLeft() / 1_000_000;
  }
}
