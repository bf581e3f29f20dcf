package io.pinwatch.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.live.LocalAnalysis;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.Frame;
import java.util.List;

/** Plays simulated nodes' frames, through the wire format, into the analysis of one job. */
public final class Replay {
  private final List<SimulatedNode> nodes;
  private final LocalAnalysis analysis = new LocalAnalysis(Thresholds.DEFAULTS);
  private int next;

  public Replay(SimulatedNode... nodes) {
    this.nodes = List.of(nodes);
  }

  /** The job, after every frame up to this second. */
  public Run until(int second) {
    for (; next <= second; next++) {
      nodes.forEach(node -> send(node.frame(next)));
    }
    return analysis.toRun("job");
  }

  public Run send(List<Frame> frames) {
    frames.forEach(this::send);
    return analysis.toRun("job");
  }

  private void send(Frame frame) {
    try {
      analysis.accept(Frames.decode(Frames.encode(frame)), frame.getNumber() * 1000);
    } catch (BadFrameException e) {
      throw new AssertionError(e);
    }
  }

  /** The job's one finding after 20 s, which must have this cause. */
  public static Finding only(Cause cause, SimulatedNode... nodes) {
    return only(cause, new Replay(nodes).until(20));
  }

  public static Finding only(Cause cause, Run run) {
    assertThat(run.findings()).extracting(Finding::cause).containsExactly(cause);
    return run.findings().getFirst();
  }

  /** Nothing that would alert has held at any time in 90 s. */
  public static Run noAlarm(SimulatedNode... nodes) {
    var replay = new Replay(nodes);
    for (int second = 1; second <= 90; second++) {
      assertThat(replay.until(second).findings())
          .as("in second %d", second)
          .allMatch(finding -> finding.severity() == Severity.INFO);
    }
    return replay.until(90);
  }

  /** The job has had no finding in 90 s, which is long enough for any. */
  public static Run quiet(SimulatedNode... nodes) {
    Run run = new Replay(nodes).until(90);
    assertThat(run.findings()).isEmpty();
    return run;
  }
}
