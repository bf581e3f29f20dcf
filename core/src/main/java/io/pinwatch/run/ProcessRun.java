package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A process of a run. Some reports name threads alone, so the pid may be unknown. */
@RecordBuilder
public record ProcessRun(
    @Nullable Integer pid,
    @Nullable Integer rank,
    @Nullable String name,
    Metrics metrics,
    @Nullable Metrics rolling,
    List<ThreadRun> threads)
    implements ProcessRunBuilder.With {

  public static ProcessRun unmeasured(
      @Nullable Integer pid, @Nullable Integer rank, List<ThreadRun> threads) {
    return new ProcessRun(pid, rank, null, Metrics.NONE, null, threads);
  }
}
