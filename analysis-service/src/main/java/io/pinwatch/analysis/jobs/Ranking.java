package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.stages.Listing;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;

/**
 * The first runs that match on one partition: running ones, then those of the last day, then older
 * ones; in each group, worst waste first.
 *
 * @param total how many match in all
 * @param listedSince runs that ended before it may be missing; 0 if none are
 */
record Ranking(List<Rank> best, int total, long listedSince) {
  private static final long RECENT = Duration.ofDays(1).toMillis();

  static final Comparator<Rank> ORDER =
      Comparator.comparingInt(Rank::group)
          .thenComparingDouble(rank -> -rank.waste())
          .thenComparingLong(rank -> -rank.startedAt())
          .thenComparing(Rank::key);

  record Rank(int group, double waste, long startedAt, String key) {
    static Rank of(Listing run, long now) {
      int group = run.sampledAt() < now - RECENT ? 2 : run.ended() ? 1 : 0;
      return new Rank(group, run.waste(), run.startedAt(), run.key());
    }
  }

  static Ranking of(
      Collection<Listing> runs, long listedSince, Predicate<Listing> wanted, long depth, long now) {
    var kept = new PriorityQueue<Rank>(ORDER.reversed());
    int total = 0;
    for (Listing run : runs) {
      if (wanted.test(run)) {
        total++;
        Rank rank = Rank.of(run, now);
        if (kept.size() < depth) {
          kept.add(rank);
        } else if (ORDER.compare(rank, kept.element()) < 0) {
          kept.remove();
          kept.add(rank);
        }
      }
    }
    return new Ranking(List.copyOf(kept), total, listedSince);
  }
}
