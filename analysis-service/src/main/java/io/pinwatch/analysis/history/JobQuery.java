package io.pinwatch.analysis.history;

import io.pinwatch.history.Dimension;
import io.pinwatch.run.Job;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which page of which jobs. Texts match in any case.
 *
 * @param words each is part of something that the job can be found by
 * @param job part of the id; empty for any
 * @param filters whole values; the one for the user may also be a namespace
 * @param since the job has a sample at or after this time, in epoch milliseconds
 * @param until it started before this time
 */
public record JobQuery(
    List<String> words,
    String job,
    Map<Dimension, String> filters,
    Job.@Nullable State state,
    @Nullable Long since,
    @Nullable Long until,
    int offset,
    int limit) {
  public static final int MAX_LIMIT = 1000;
  private static final int MOST_WORDS = 10;

  public JobQuery {
    if (words.size() > MOST_WORDS) {
      throw new IllegalArgumentException("q must have at most " + MOST_WORDS + " words");
    }
  }

  /** What one search box asks for. */
  public static JobQuery of(String text, int offset, int limit) {
    return new JobQuery(wordsOf(text), "", Map.of(), null, null, null, offset, limit);
  }

  public static List<String> wordsOf(String text) {
    return Pattern.compile("\\s+").splitAsStream(text).filter(word -> !word.isEmpty()).toList();
  }
}
