package io.pinwatch.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OldFrameLimiterTest {
  private final AtomicLong nanos = new AtomicLong();
  private final OldFrameLimiter oldFrames =
      new OldFrameLimiter(
          3,
          new TimeMeter() {
            @Override
            public long currentTimeNanos() {
              return nanos.get();
            }

            @Override
            public boolean isWallClockBased() {
              return false;
            }
          });

  @Test
  void theAllowanceReturnsEvenlySoThatANodeThatKeepsThePaceIsNeverDeferred() {
    assertThat(admittedOfTen(60_000)).isEqualTo(3);
    for (int third = 0; third < 9; third++) {
      nanos.addAndGet(334_000_000);
      assertThat(admittedOfTen(60_000)).isOne();
    }
  }

  @Test
  void aQuietHourSavesUpOnlyOneSecondsWorth() {
    nanos.addAndGet(Duration.ofHours(1).toNanos());
    assertThat(admittedOfTen(60_000)).isEqualTo(3);
  }

  @Test
  void oldFramesAreRationedEachSecondAndLiveOnesNever() {
    assertThat(admittedOfTen(60_000)).isEqualTo(3);
    assertThat(admittedOfTen(900)).isEqualTo(10);
    assertThat(admittedOfTen(60_000)).isZero();

    nanos.addAndGet(1_000_000_000);
    assertThat(admittedOfTen(60_000)).isEqualTo(3);
  }

  private long admittedOfTen(long ageMillis) {
    return IntStream.range(0, 10).filter(_ -> oldFrames.admits(ageMillis)).count();
  }
}
