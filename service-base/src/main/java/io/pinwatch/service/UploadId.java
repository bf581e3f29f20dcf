package io.pinwatch.service;

import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names an uploaded file by its content, and its runs by their place in it. */
public record UploadId(String text) {
  private static final Pattern JOB_ID = Pattern.compile("(report-[0-9a-f]{16})-[0-9]+");

  private static final int LONGEST_FILE_NAME = 255;

  public static UploadId of(byte[] content) {
    long digest = UUID.nameUUIDFromBytes(content).getLeastSignificantBits();
    return new UploadId("report-%016x".formatted(digest));
  }

  /** The upload that a job belongs to, if its id is one of those kept for uploads. */
  public static Optional<UploadId> ofJob(String jobId) {
    Matcher match = JOB_ID.matcher(jobId);
    return match.matches() ? Optional.of(new UploadId(match.group(1))) : Optional.empty();
  }

  /** Notes in a run which file it came in, and from whom. The user is empty for a shared token. */
  public Run withOrigin(Run run, String file, String user) {
    String shortName = ("%." + LONGEST_FILE_NAME + "s").formatted(file);
    return run.withJob(
        JobStatuses.job(
            JobStatus.newBuilder()
                .setId(text)
                .setFile(shortName)
                .setJob(JobIdentity.newBuilder().setUser(user))
                .build()));
  }

  /** What {@link #withOrigin} noted. A job that the file itself describes proves nothing. */
  public JobStatus originOf(Run run) {
    Job job = run.job();
    return job == null || !job.id().equals(text)
        ? JobStatus.getDefaultInstance()
        : JobStatus.newBuilder()
            .setFile(Objects.requireNonNullElse(job.file(), ""))
            .setJob(JobIdentity.newBuilder().setUser(Objects.requireNonNullElse(job.user(), "")))
            .build();
  }

  /** The job id of the run at an index from 0. */
  public String jobId(int index) {
    return text + "-" + (index + 1);
  }
}
