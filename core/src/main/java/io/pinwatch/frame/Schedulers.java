package io.pinwatch.frame;

import io.pinwatch.wire.Scheduler;

/** What the collector and the analysis both need to know of a {@link Scheduler}. */
public final class Schedulers {
  private Schedulers() {}

  public static boolean isBatch(Scheduler scheduler) {
    return switch (scheduler) {
      case SLURM, PBS, LSF, FLUX -> true;
      default -> false;
    };
  }
}
