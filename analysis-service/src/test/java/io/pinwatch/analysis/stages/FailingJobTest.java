package io.pinwatch.analysis.stages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.analysis.state.WriteBackCache;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Frames;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.service.topics.Envelope;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.testing.SimulatedNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wherever the work for one job fails, the others go on, and the failure is counted. */
class FailingJobTest {
  @TempDir Path state;
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private TopologyTestDriver driver;
  private StageContext task;

  @AfterEach
  void stop() {
    driver.close();
  }

  @Test
  void inAFrame() {
    var node =
        new SimulatedNode("n1", 4).runs("bad", "ada", 1, 1, 1, 9).runs("good", "ada", 1, 1, 1, 9);
    JobOnNode bad = new NodeTracker().accept(node.frame(1), 0, _ -> null).getFirst();
    start(context -> new NodeStage(context, Thresholds.DEFAULTS));
    task.keepText("stint").put(bad.key(), "\1damaged");
    task.writeBack();

    send("test/n1", Frames.encode(node.frame(1)));

    assertThat(keysOf(Topic.SUMMARIES)).containsExactly("good");
    assertThat(keysOf(Topic.DEAD_LETTERS)).isEmpty();
    assertThat(failures()).isOne();
  }

  @Test
  void inARecordOrInPendingOutputOrInATimer() {
    start(
        context -> {
          var pending =
              new PendingOutput(
                  context,
                  Duration.ofSeconds(1),
                  key -> context.emit(checked(key), new byte[0], 0));
          context.every(Duration.ofSeconds(2), () -> checked("bad"));
          return (key, _, _) -> {
            if (key.equals("endless")) {
              throw new StackOverflowError();
            }
            pending.add(key);
          };
        });

    List.of("a", "endless", "bad", "z").forEach(key -> send(key, new byte[0]));
    for (int second = 0; second < 3; second++) {
      driver.advanceWallClockTime(Duration.ofSeconds(1));
    }

    assertThat(keysOf(Topic.SUMMARIES)).containsExactlyInAnyOrder("a", "z");
    assertThat(keysOf(Topic.DEAD_LETTERS)).containsExactly("endless");
    assertThat(failures()).isEqualTo(2);
  }

  @Test
  void inSavingOrReadingState() {
    start(_ -> (_, _, _) -> {});
    WriteBackCache<String> failsToSave =
        task.keep("one", text -> checked(text).getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
    WriteBackCache<String> failsToRead =
        task.keep("two", text -> text.getBytes(UTF_8), bytes -> checked(new String(bytes, UTF_8)));
    for (String key : List.of("a", "bad", "z")) {
      failsToSave.put(key, key);
      failsToRead.put(key, key);
    }

    send("commits", new byte[0]);

    var stored = new ArrayList<String>();
    failsToSave.forEachStored(stored::add);
    failsToRead.forEachStored(stored::add);
    assertThat(stored).containsExactly("a", "z", "a", "z");
    assertThat(failures()).isEqualTo(2);
  }

  private static String checked(String job) {
    if (job.equals("bad")) {
      throw new IllegalStateException("a bug");
    }
    return job;
  }

  private void start(Function<StageContext, Stage> stage) {
    var topology = new Topology();
    new StageRunner<>(
            "test",
            Topic.FRAMES,
            context -> {
              task = context;
              return stage.apply(context);
            },
            meters)
        .addTo(topology, Topic::name, Topic.SUMMARIES, Duration.ofDays(1));
    var settings = new Properties();
    settings.putAll(Map.of("state.dir", state.toString(), "application.id", "analysis"));
    driver = new TopologyTestDriver(topology, settings);
  }

  private void send(String key, byte[] value) {
    driver
        .createInputTopic(Topic.FRAMES.name(), new StringSerializer(), new ByteArraySerializer())
        .pipeInput(new TestRecord<>(key, value, new Envelope(0, 0, 0, 1).toHeaders()));
  }

  private List<String> keysOf(Topic topic) {
    return driver
        .createOutputTopic(topic.name(), new StringDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList()
        .stream()
        .map(TestRecord::key)
        .toList();
  }

  private double failures() {
    return meters.get("pinwatch.internal.errors").counter().count();
  }
}
