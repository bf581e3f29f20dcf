package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** An OpenMP parallel region. Times and instances are means over ranks. */
@RecordBuilder
public record Region(
    String function,
    @Nullable String location,
    @Nullable Integer threads,
    @Nullable Double instances,
    @Nullable String address,
    @Nullable Integer level,
    @Nullable Integer ancestorThread,
    @Nullable String invoker,
    @Nullable String kind,
    @Nullable Double wallSeconds,
    @Nullable Double syncSeconds,
    @Nullable Double waitSeconds,
    @Nullable Double overhead,
    @Nullable Double localSpeedup,
    @Nullable Double globalSpeedup,
    @Nullable Double scalingEfficiency)
    implements RegionBuilder.With {

  /** For a sentence: its function, and where in it. */
  public String label() {
    String place = location == null ? address : location;
    return place == null || place.equals(function) ? function : function + " (" + place + ")";
  }

  /** How much faster something that takes this time would be without the saved part of it. */
  public static @Nullable Double speedup(double time, @Nullable Double saved) {
    return saved != null && saved < time ? time / (time - saved) : null;
  }
}
