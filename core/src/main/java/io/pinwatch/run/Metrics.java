package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The measures of a process, a node or a job, as docs/measures.md defines them. Ratios are 0 to 1.
 *
 * @param migrationRate migrations for each worker and second
 * @param migrationsByDistance keyed by the id of a {@link io.pinwatch.topology.Distance}
 * @param allocatedCoreSeconds the granted cores times the wall time; not known for a process
 * @param usefulLoadBalance the peers' mean useful time over the most of any of them
 * @param communicationEfficiency that most, over the time for which their processes lived
 * @param parallelEfficiency the product of those two
 */
@RecordBuilder
public record Metrics(
    @Nullable Integer nodes,
    @Nullable Integer processes,
    @Nullable Integer threads,
    @Nullable Integer workers,
    @Nullable Double wallSeconds,
    Counters counters,
    @Nullable Double allocatedCoreSeconds,
    @Nullable Double loadBalance,
    @Nullable Double activityRatio,
    @Nullable Double affinityStability,
    @Nullable Double averageActiveThreads,
    @Nullable Double waitRatio,
    @Nullable Double pinnedRatio,
    @Nullable Double migrationRate,
    Map<String, Long> migrationsByDistance,
    @Nullable Double usefulLoadBalance,
    @Nullable Double communicationEfficiency,
    @Nullable Double parallelEfficiency,
    @Nullable Double serialShare,
    @Nullable Double serialEfficiency,
    @Nullable Double regionEfficiency)
    implements Counted, MetricsBuilder.With {

  public static final Metrics NONE =
      MetricsBuilder.builder().counters(Counters.NONE).migrationsByDistance(Map.of()).build();
}
