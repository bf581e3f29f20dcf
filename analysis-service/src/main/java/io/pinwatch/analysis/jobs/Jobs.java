package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.Streams;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.analysis.stages.Listing;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Every question about jobs, for the API and the pages. The calls block. They throw a 503 while the
 * analysis is not ready.
 */
@Singleton
public class Jobs {
  private static final Duration RECENT = Duration.ofDays(1);

  private final Supplier<Analysis> analysis;
  private final InstantSource clock;

  @Inject
  Jobs(Streams streams) {
    this(() -> whenReady(streams), InstantSource.system());
  }

  Jobs(Supplier<Analysis> analysis, InstantSource clock) {
    this.analysis = analysis;
    this.clock = clock;
  }

  private static Analysis whenReady(Streams streams) {
    if (!streams.isReady()) {
      throw Refusals.notReady();
    }
    return streams.analysis();
  }

  /** Running jobs, then those of the last day, then older ones; in each, worst waste first. */
  public JobPage search(JobQuery query) {
    Analysis source = analysis.get();
    var matches = new ArrayList<Listing>();
    source.forEachListing(
        listing -> {
          if (query.test(listing)) {
            matches.add(listing);
          }
        });
    List<JobPage.Row> rows =
        best(matches, (long) query.offset() + query.limit()).stream()
            .skip(query.offset())
            .flatMap(
                listing ->
                    source
                        .status(listing)
                        .map(status -> JobPage.Row.of(status, listing.waste()))
                        .stream())
            .toList();
    return new JobPage(rows, matches.size());
  }

  private List<Listing> best(List<Listing> listings, long count) {
    long recent = clock.millis() - RECENT.toMillis();
    Comparator<Listing> order =
        Comparator.<Listing>comparingInt(run -> run.sampledAt() < recent ? 2 : run.ended() ? 1 : 0)
            .thenComparingDouble(run -> -run.waste())
            .thenComparingLong(run -> -run.startedAt())
            .thenComparing(Listing::key);
    var kept = new PriorityQueue<Listing>(order.reversed());
    for (Listing listing : listings) {
      if (kept.size() < count) {
        kept.add(listing);
      } else if (order.compare(listing, kept.element()) < 0) {
        kept.remove();
        kept.add(listing);
      }
    }
    return kept.stream().sorted(order).toList();
  }

  /** A job in full. Its {@link Run#job()} is never null. */
  public Optional<Run> run(String id) {
    return analysis.get().run(id);
  }

  /** All runs of the file that a job was uploaded in, itself too. Empty for a live job. */
  public List<Run> siblings(String id) {
    return UploadId.ofJob(id).stream()
        .flatMap(upload -> IntStream.iterate(0, i -> i + 1).mapToObj(upload::jobId))
        .map(this::run)
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }
}
