package io.pinwatch.analysis.history;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the query for SQLite's trigram index. Each trigram costs as much as it has jobs, so those
 * that many jobs have, such as "nod" in "node0815", are left out. The query may therefore find too
 * many jobs, but never too few.
 *
 * @param sample the words of some jobs, to tell which trigrams are common
 */
record TrigramQuery(List<String> sample) {
  private static final int MOST_TRIGRAMS = 8;
  private static final int LONGEST_TEXT = 100;
  private static final double COMMON = 0.25;

  /** Empty if the index cannot narrow the search. */
  String of(List<List<String>> texts) {
    return texts.stream()
        .map(choices -> choices.stream().map(this::rareTrigrams).toList())
        .filter(choices -> !choices.contains(""))
        .map(choices -> "((" + String.join(") OR (", choices) + "))")
        .collect(Collectors.joining(" AND "));
  }

  private String rareTrigrams(String text) {
    int[] points = text.codePoints().limit(LONGEST_TEXT).toArray();
    List<Map.Entry<String, Long>> byCount =
        IntStream.range(0, points.length - 2)
            .mapToObj(at -> new String(points, at, 3))
            .distinct()
            .map(
                trigram ->
                    Map.entry(
                        trigram, sample.stream().filter(words -> words.contains(trigram)).count()))
            .sorted(Map.Entry.comparingByValue())
            .limit(MOST_TRIGRAMS)
            .toList();

    return byCount.stream()
        .filter(
            trigram ->
                trigram.equals(byCount.getFirst()) || trigram.getValue() <= COMMON * sample.size())
        .map(trigram -> '"' + trigram.getKey().replace("\"", "\"\"") + '"')
        .collect(Collectors.joining(" AND "));
  }
}
