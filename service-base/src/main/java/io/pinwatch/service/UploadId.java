package io.pinwatch.service;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names an uploaded file by its content, and its runs by their place in it. */
public record UploadId(String text) {
  private static final Pattern JOB_ID = Pattern.compile("(report-[0-9a-f]{16})-[0-9]+");

  public static UploadId of(byte[] content) {
    long digest = UUID.nameUUIDFromBytes(content).getLeastSignificantBits();
    return new UploadId("report-%016x".formatted(digest));
  }

  /** The upload that a job belongs to, if its id is one of those kept for uploads. */
  public static Optional<UploadId> ofJob(String jobId) {
    Matcher match = JOB_ID.matcher(jobId);
    return match.matches() ? Optional.of(new UploadId(match.group(1))) : Optional.empty();
  }

  /** The job id of the run at an index from 0. */
  public String jobId(int index) {
    return text + "-" + (index + 1);
  }
}
