package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A thread of a run.
 *
 * @param ompThread its number in its OpenMP team
 * @param share its part of the node's CPU time, for reports that give no absolute times
 * @param startSeconds how long after its process it started
 * @param endSeconds how long before its process it ended
 * @param maxSamePuSeconds its longest wall-clock stretch without a change of PU
 */
@RecordBuilder
public record ThreadRun(
    int tid,
    @Nullable String name,
    @Nullable Integer ompThread,
    Counters counters,
    @Nullable Double share,
    @Nullable Double elapsedSeconds,
    @Nullable Double activeRatio,
    @Nullable Double startSeconds,
    @Nullable Double endSeconds,
    @Nullable Double maxSamePuSeconds,
    @Nullable String allowedPus,
    List<PuShare> pus)
    implements Counted, ThreadRunBuilder.With {}
