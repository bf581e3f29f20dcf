package io.pinwatch.frame;

import io.pinwatch.wire.JobDetails;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins what several processes or nodes know of one job's {@link JobDetails}. */
public final class Details {
  private static final Pattern MUTED = Pattern.compile("[a-z-]{1,30}");
  private static final int MOST_MUTED = 32;

  private Details() {}

  /** Each field keeps its first value, but whatever either one mutes is muted. */
  public static JobDetails merge(JobDetails first, JobDetails second) {
    if (first.equals(second)) {
      return first;
    }
    String muted =
        Stream.of((first.getMuted() + "," + second.getMuted()).split(",", -1))
            .map(word -> word.strip().toLowerCase(Locale.ROOT))
            .filter(MUTED.asMatchPredicate())
            .distinct()
            .limit(MOST_MUTED)
            .collect(Collectors.joining(","));
    return second.toBuilder().mergeFrom(first).setMuted(muted).build();
  }
}
