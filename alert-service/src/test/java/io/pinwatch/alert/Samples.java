package io.pinwatch.alert;

import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class Samples {
  static final long NOW = 1_800_000_000_000L;

  private Samples() {}

  static ActiveJobs activeJobs(String... muteRules) {
    return new ActiveJobs(new MuteRules(Optional.of(List.of(muteRules))));
  }

  static List<String> lines(JobSeries series, long now) {
    return series.at(now).stream()
        .flatMap(family -> family.samples.stream())
        .map(sample -> sample.name + sample.labelValues + " " + sample.value)
        .toList();
  }

  /** A running job, with an open finding for each severity that is given. */
  static JobStatus.Builder status(String id, long sampledAt, String... severities) {
    var measures =
        ActivitySums.newBuilder()
            .setThreads(4)
            .setCpu(8)
            .setWaiting(Fraction.newBuilder().setPart(3).setWhole(4));
    return JobStatus.newBuilder()
        .setId(id)
        .setRunId(id + "~1")
        .setJob(JobIdentity.newBuilder().setId(id).setUser("ada"))
        .setSampledAt(sampledAt)
        .setWhole(measures)
        .setWindow(measures)
        .addAllFindings(
            Stream.of(severities)
                .map(
                    severity ->
                        FindingRecord.newBuilder().setCause("packed").setSeverity(severity).build())
                .toList());
  }
}
