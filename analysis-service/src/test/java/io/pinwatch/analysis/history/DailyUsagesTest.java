package io.pinwatch.analysis.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.MetricsRecord;
import java.util.List;
import org.junit.jupiter.api.Test;

class DailyUsagesTest {
  private static final long DAY = DailyUsages.DAY_MILLIS;

  private JobRecord last = JobRecord.getDefaultInstance();

  @Test
  void aGainGoesToTheDaysSinceTheLastRecord() {
    assertThat(cpuAfter(0, 2 * DAY - 1, 2)).containsExactly(1000L, 1000L);
    assertThat(cpuAfter(0, 2 * DAY + 5, 2)).containsExactly(1000L, 1000L, 0L);
    assertThat(cpuAfter(0, 3 * DAY - 1, 9)).containsExactly(1000L, 1000L, 7000L);
  }

  @Test
  void lateFramesAndFallingEstimatesConcernEveryDay() {
    cpuAfter(DAY, 3 * DAY - 1, 2);

    assertThat(cpuAfter(0, 3 * DAY - 1, 8)).containsExactly(2000L, 3000L, 3000L);
    assertThat(cpuAfter(0, 3 * DAY, 4)).containsExactly(1000L, 1500L, 1500L, 0L);
  }

  @Test
  void aVeryOldJobHasBoundedDaysAndItsWholeTotal() {
    List<Long> days = cpuAfter(0, 20_000 * DAY, 1234.567);

    assertThat(days).hasSize(800);
    assertThat(days.stream().mapToLong(Long::longValue).sum()).isEqualTo(1_234_567);
  }

  private List<Long> cpuAfter(long startedAt, long sampledAt, double cpuSeconds) {
    JobStatus status =
        JobStatus.newBuilder()
            .setStartedAt(startedAt)
            .setSampledAt(sampledAt)
            .setMetrics(MetricsRecord.newBuilder().putValues("cpu_seconds", cpuSeconds))
            .build();
    last =
        JobRecord.newBuilder().setStatus(status).setUsage(DailyUsages.after(last, status)).build();
    return last.getUsage().getCpu().getValuesList();
  }
}
