package io.pinwatch.live;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Prints what snapshots add to the node stage, in time and in bytes. */
class SnapshotBenchmark {
  private static final int SECONDS = 100;

  @Test
  void measure() {
    // The first only warms the JVM up.
    for (int threads : List.of(256, 16, 256, 16_384)) {
      var node =
          new SimulatedNode("n", 256).runs("j", "ada", threads, Math.min(threads, 256), 0, SECONDS);
      List<Frame> frames = IntStream.range(0, SECONDS).mapToObj(node::frame).toList();
      play(threads, frames, Math.clamp(25_000 / threads, 1, 200));
    }
  }

  private static void play(int threads, List<Frame> frames, int rounds) {
    long rest = 0;
    long snapshots = 0;
    long summaryBytes = 0;
    long snapshotBytes = 0;
    for (int round = 0; round < rounds; round++) {
      var tracker = new NodeTracker();
      var stints = new HashMap<String, Stint>();
      for (Frame frame : frames) {
        long start = System.nanoTime();
        Stint stint = tracker.accept(frame, frame.getUptime(), stints::get).getFirst();
        stints.put(stint.key(), stint);
        summaryBytes += stint.summary(Thresholds.DEFAULTS).toByteArray().length;
        long middle = System.nanoTime();
        snapshotBytes +=
            stint
                .dueSnapshot()
                .map(Snapshot.Builder::build)
                .map(Snapshot::getSerializedSize)
                .orElse(0);
        snapshots += System.nanoTime() - middle;
        rest += middle - start;
      }
    }
    double count = (double) rounds * frames.size();
    System.out.printf(
        "%6d threads, for a frame: summary %7.1f us and %4.0f bytes, snapshots %6.1f us and %4.0f bytes%n",
        threads,
        rest / count / 1e3,
        summaryBytes / count,
        snapshots / count / 1e3,
        snapshotBytes / count);
  }
}
