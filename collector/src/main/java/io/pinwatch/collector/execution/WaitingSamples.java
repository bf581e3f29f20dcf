package io.pinwatch.collector.execution;

import io.pinwatch.collector.trace.CpuSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Counts samples, and keeps for a while those whose maps or symbols have yet to be read. */
public final class WaitingSamples {
  private static final int MOST_SAMPLES = 8192;

  // How long a frame waits for new reads. A thread that has ended has no later frame.
  private static final long GRACE = Duration.ofMillis(50).toNanos();

  // One sample may need the maps, then the symbols of the C library, then those of its caller.
  private static final int ROUNDS = 3;

  private static final long PATIENCE = Duration.ofSeconds(5).toNanos();

  private record Waiting(CpuSample sample, ProcessCode code, ThreadActivity thread, long since) {}

  private final List<Waiting> samples = new ArrayList<>();
  private long lastFrameAt;

  public void count(CpuSample sample, ProcessCode code, ThreadActivity thread) {
    if (SampleClassifier.count(sample, code, thread)) {
      return;
    }
    code.wantMaps();
    if (samples.size() < MOST_SAMPLES && !code.isAbandoned()) {
      samples.add(new Waiting(sample.copy(), code, thread, lastFrameAt));
      thread.waiting++;
    } else {
      thread.spoil();
    }
  }

  /** Counts the samples whose reads are done, after a short wait for them. */
  public void resolve(long now) {
    long deadline = System.nanoTime() + GRACE;
    for (int round = 0; round < ROUNDS && !samples.isEmpty(); round++) {
      var codes = new HashSet<ProcessCode>();
      for (Waiting waiting : samples) {
        if (codes.add(waiting.code())) {
          waiting.code().awaitReads(deadline);
        }
      }
      samples.removeIf(this::isSettled);
    }
    lastFrameAt = now;
  }

  private boolean isSettled(Waiting waiting) {
    if (!SampleClassifier.count(waiting.sample(), waiting.code(), waiting.thread())) {
      if (lastFrameAt - waiting.since() < PATIENCE && !waiting.code().isUnreadable()) {
        return false;
      }
      waiting.thread().spoil();
    }
    waiting.thread().waiting--;
    return true;
  }
}
