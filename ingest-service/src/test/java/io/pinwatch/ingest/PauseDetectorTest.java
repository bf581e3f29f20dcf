package io.pinwatch.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PauseDetectorTest {
  private final AtomicLong nanos = new AtomicLong();
  private final PauseDetector pauseDetector = new PauseDetector(nanos::get);

  @Test
  void agesAreDoubtedForAMomentAfterAStandstillAndNotAfterAHiccup() {
    assertThat(beatAfter(500)).isTrue();
    assertThat(beatAfter(3_000)).isTrue();

    assertThat(beatAfter(20_000)).isFalse();
    assertThat(beatAfter(500)).isFalse();
    assertThat(beatAfter(500)).isTrue();
  }

  private boolean beatAfter(long millis) {
    nanos.addAndGet(millis * 1_000_000);
    return pauseDetector.beat();
  }
}
