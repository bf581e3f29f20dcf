package io.pinwatch.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Job;
import io.pinwatch.run.Moment;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.testing.Replay;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.testing.Topologies;
import io.pinwatch.wire.Frame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever happens to frames on their way, the totals are those of the threads. */
class FrameOrderTest {
  private static final int SECONDS = 14;

  private static List<Frame> frames(Random random) {
    var node = new SimulatedNode("n1", Topologies.of(2, 2, 2, ""));
    SimulatedJob job = node.job("job", "ada", 1, SECONDS - 2);
    if (random.nextBoolean()) {
      job.traced();
    }
    job.thread().runs(0.1);
    job.threads(
        1 + random.nextInt(12),
        (thread, _) -> {
          double born = 1 + random.nextInt(80) / 10.0;
          int pu = random.nextInt(8);
          thread
              .lives(born, born + 0.1 + random.nextInt(90) / 10.0)
              .on(pu)
              .hops((pu + 1 + random.nextInt(7)) % 8, random.nextInt(3) * 10)
              .runs(0.1 + random.nextDouble(0.4), random.nextDouble(0.5));
        });
    return IntStream.range(0, SECONDS).mapToObj(node::frame).toList();
  }

  private static List<Frame> mangled(List<Frame> frames, Random random) {
    var mangled = new ArrayList<Frame>();
    frames.forEach(frame -> mangled.addAll(Collections.nCopies(1 + random.nextInt(3), frame)));
    Collections.shuffle(mangled, random);
    return mangled;
  }

  private static List<ThreadRun> threads(Run run) {
    return run.nodes().getFirst().processes().getFirst().threads().stream()
        .sorted(Comparator.comparingInt(ThreadRun::tid))
        .toList();
  }

  @Property(tries = 200, seed = "1")
  void repeatedAndReorderedFramesChangeNoTotal(@ForAll long seed) {
    var random = new Random(seed);
    List<Frame> frames = frames(random);
    Run want = new Replay().send(frames);

    Run got = new Replay().send(mangled(frames, random));

    assertThat(got.job().state()).isEqualTo(Job.State.ENDED);
    assertThat(got.metrics().cpuSeconds()).isCloseTo(want.metrics().cpuSeconds(), within(1e-9));
    assertThat(got.metrics().waitSeconds()).isCloseTo(want.metrics().waitSeconds(), within(1e-9));
    assertThat(got.metrics().migrations()).isEqualTo(want.metrics().migrations());
    assertThat(threads(got).stream().map(thread -> thread.withPus(List.of())))
        .containsExactlyElementsOf(
            threads(want).stream().map(thread -> thread.withPus(List.of())).toList());
  }

  @Property(tries = 200, seed = "2")
  void sharesSumToOne(@ForAll long seed) {
    var random = new Random(seed);
    List<Frame> frames = frames(random);

    Run run = new Replay().send(random.nextBoolean() ? frames : mangled(frames, random));

    assertThat(run.nodes().getFirst().pus().stream().mapToDouble(Pu::share).sum())
        .isCloseTo(1, within(1e-9));
    assertThat(threads(run))
        .allSatisfy(
            thread ->
                assertThat(thread.pus().stream().mapToDouble(PuShare::share).sum())
                    .isCloseTo(1, within(1e-9)));
  }

  @Property(tries = 100, seed = "3")
  void lostAndRepeatedFramesInventNoRate(@ForAll long seed) {
    var random = new Random(seed);
    var node = new SimulatedNode("n1", 4).runs("job", "ada", 3, 3, 1, 500);
    var frames = new ArrayList<Frame>();
    for (int second = 2;
        second < 100;
        second += 1 + random.nextInt(random.nextInt(8) == 0 ? 30 : 3)) {
      frames.add(node.frame(second));
      frames.add(node.frame(1 + random.nextInt(second)));
    }

    Run run = new Replay().send(frames);

    assertThat(run.findings()).isEmpty();
    assertThat(run.timeline())
        .filteredOn(moment -> !moment.equals(Moment.unknown(moment.seconds())))
        .allSatisfy(moment -> assertThat(moment.averageActiveThreads()).isCloseTo(3, within(1e-9)));
  }
}
