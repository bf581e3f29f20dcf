package io.pinwatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Frames;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.topology.PuSet;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The costliest inputs within the limits, in the heaps that the manifests give the services. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class LargestInputsBenchmark {
  private static final int ROWS = 249_990;

  @TempDir static Path folder;
  private static Kafka kafka;
  private static List<Service> services;
  private static HttpEndpoint ingest;
  private static HttpEndpoint analysis;

  @BeforeAll
  static void start() throws Exception {
    kafka = Kafka.start(folder);
    services = List.of(start("ingest", 1228), start("analysis", 1228), start("alert", 614));
    services.forEach(Service::awaitReady);
    ingest = services.get(0).site();
    analysis = services.get(1).site();
  }

  private static Service start(String name, int heapMib) {
    var environment = new HashMap<>(kafka.environment());
    environment.putAll(Map.of("PINWATCH_TOKEN", RunningUp.TOKEN, "PINWATCH_PARTITIONS", "1"));
    environment.put(
        "_JAVA_OPTIONS",
        "-Xmx" + heapMib + "m -XX:+ExitOnOutOfMemoryError -XX:+UseCompactObjectHeaders");
    return new Service(folder, name, RunningUp.TOKEN, environment);
  }

  @AfterEach
  void allLive() {
    services.forEach(Service::awaitReady);
  }

  @AfterAll
  static void stop() throws Exception {
    services.forEach(Service::close);
    kafka.close();
  }

  @Test
  void aFewUploads() {
    String samples = "node;pid;tid;core_id;sample_count\n";
    String regions = "\t\twalltime sum (s)\nfunction name\tsource location" + "\tr".repeat(1000);
    upload("threads", Oversized.TABLE + lines(ROWS, at -> "TID " + at + "\t1\n"));
    upload("nodes", samples + lines(ROWS, at -> "n" + at % 20_000 + ";" + at + ";1;8192;1\n"));
    upload("regions", regions + lines(249, at -> "\nf" + at + "\ta.c" + "\t1".repeat(1000)));
    String run = Oversized.RUNS + "{\"name\":\"a\",\"nodes\":[";
    String thread = "{\"tid\":1,\"allowed_pus\":\"0-8191\"}";
    upload(
        "saved threads",
        run
            + "{\"name\":\"n\",\"processes\":[{\"threads\":["
            + (thread + ",").repeat(ROWS)
            + thread
            + "]}]}]}]}");
    String node = "{\"name\":\"\",\"allocation\":\"8191\",\"pus\":[{\"pu\":8191}]}";
    upload("saved nodes", run + (node + ",").repeat(19_999) + node + "]}]}");
  }

  @Test
  void aFrameOfTheMostProcesses() {
    var node = new SimulatedNode("processes", PuSet.MAX_PUS);
    SimulatedJob job = node.job("processes", "ada", 1, 3);
    for (int pid = 1; pid <= Frames.MAX_THREADS; pid++) {
      job.process(pid, 0, "p" + pid, pid)
          .thread()
          .mask(pid % 256 + "," + (8191 - pid / 256))
          .runs(0.1);
    }
    play(node, "processes");
  }

  @Test
  void theMostJobsInAFrame() {
    var node = new SimulatedNode("jobs", PuSet.MAX_PUS);
    for (int job = 1; job <= Frames.MAX_JOBS; job++) {
      node.job("job" + job, "bob", 1, 3).thread().pinned(PuSet.MAX_PUS - 1).runs(0.1);
    }
    play(node, "job" + Frames.MAX_JOBS);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count).mapToObj(line).collect(Collectors.joining());
  }

  private static void upload(String what, String report) {
    long start = System.nanoTime();
    HttpResponse<String> answer = ingest.post("/api/v1/reports", report.getBytes(UTF_8));
    if (answer.statusCode() == 200) {
      String id = new JsonObject(answer.body()).getJsonArray("jobs").getString(0);
      analysis.awaitAnswer("/jobs/" + id, services.get(1).program());
    } else {
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(413);
    }
    print(what + ", " + answer.statusCode() + " " + answer.body().strip(), start);
  }

  private static void play(SimulatedNode node, String job) {
    long start = System.nanoTime();
    for (int second = 1; second <= 3; second++) {
      HttpResponse<String> answer =
          ingest.post("/api/v1/frames", Frames.encode(node.frame(second)));
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
    }
    HttpEndpoint.eventually()
        .failFast(() -> !services.get(1).program().process().isAlive())
        .until(
            () -> analysis.job(job).filter(run -> run.metrics().cpuSeconds() > 0.15).isPresent());
    print("three frames of " + job, start);
  }

  private static void print(String what, long start) {
    System.out.printf("took %.1f s: %.150s%n", (System.nanoTime() - start) / 1e9, what);
  }
}
