package io.pinwatch.live.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryThrottleTest {
  private final SimulatedNode node = new SimulatedNode("n1", 8);
  private final JobTracker job = new JobTracker(Thresholds.DEFAULTS);
  private final Map<String, NodeTracker> trackers = new HashMap<>();
  private final Map<String, JobOnNode> jobsOnNodes = new HashMap<>();

  /** The seconds in which the job was reported. */
  private List<Integer> play(int from, int to, SimulatedNode... nodes) {
    var reported = new ArrayList<Integer>();
    for (int second = from; second <= to; second++) {
      for (SimulatedNode each : nodes) {
        Frame frame = each.frame(second);
        for (JobOnNode jobOnNode :
            trackers
                .computeIfAbsent(frame.getNode(), _ -> new NodeTracker())
                .accept(frame, second * 1000L, jobsOnNodes::get)) {
          jobsOnNodes.put(jobOnNode.key(), jobOnNode);
          if (jobOnNode.isDue()) {
            job.accept(jobOnNode.summary(Thresholds.DEFAULTS));
            reported.add(second);
          }
        }
      }
    }
    return reported;
  }

  @Test
  void onlyAnOldAndSteadyJobWaitsAndItsEndNeverDoes() {
    node.runs("job", "ada", 4, 4, 1, 1021);

    assertThat(play(1, 200, node)).hasSize(200);
    play(201, 1000, node);
    assertThat(play(1001, 1020, node)).hasSize(4);
    assertThat(play(1021, 1022, node)).contains(1022);
    assertThat(job.status("job").getWhole().getCpu()).isEqualTo(4 * 1020);
  }

  @ParameterizedTest
  @ValueSource(ints = {1020, 1021, 1022, 1023, 1024})
  void aFaultIsFoundAsSoonAsIfEveryFrameWereJudged(int fault) {
    node.job()
        .threads(
            4,
            (thread, _) ->
                thread.pinned(0).during(1, fault, 0.2, 0).during(fault, 9999, 0.25, 0.75));
    Run everyFrame =
        new Replay(node).send(IntStream.rangeClosed(1000, 1060).mapToObj(node::frame).toList());

    play(1000, 1060, node);

    assertThat(job.status("job").getFindingsList())
        .map(Finding::of)
        .isEqualTo(everyFrame.findings())
        .hasSize(1);
  }

  @Test
  void whatOnlyAllNodesTogetherShowOpensOnceAndStaysOpen() {
    var other = new SimulatedNode("n2", 8);
    node.job().process(10, 1, "solver", 0).thread().pinned(0).runs(1);
    other.job().process(10, 1, "solver", 1).thread().pinned(0).runs(0.3);

    assertThat(play(1000, 1100, node, other)).hasSizeLessThan(50);

    assertThat(job.status("job").getFindingsList())
        .map(Finding::of)
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.kind()).isEqualTo(Kind.IMBALANCE);
              assertThat(finding.closedSeconds()).isNull();
              assertThat(finding.wastedCoreSeconds()).isCloseTo(70, within(5.0));
            });
  }
}
