package io.pinwatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.read.input.ReadBudget;
import java.io.RandomAccessFile;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input past each limit is refused by name, in a heap of 256 MiB. The times are only printed. */
class LimitsIT {
  @TempDir Path folder;

  @Test
  void theIngestServiceRefusesAndGoesOn() throws Exception {
    var uploads = new ArrayList<>(Oversized.reports(250_000, 4_000_000));
    uploads.add(new Oversized("at most 64 MiB", () -> new byte[ReadBudget.MAX_BYTES + 1]));
    String run = "{\"name\":\"a\"}";
    uploads.add(
        Oversized.text("1000 runs", Oversized.RUNS + (run + ",").repeat(1000), run + "]}", 1));
    String processes =
        Oversized.RUNS + "{\"name\":\"a\",\"nodes\":[{\"name\":\"n\",\"processes\":[";
    uploads.add(Oversized.text("250,000 rows", processes + "{},".repeat(1_999_000), "{}]}]}]}", 1));
    uploads.add(
        Oversized.text(
            "20,000 nodes",
            Oversized.RUNS + "{\"name\":\"a\",\"nodes\":[" + (run + ",").repeat(20_000),
            run + "]}]}",
            1));
    // Each of a thousand runs repeats the region's name.
    String header = "\t\twalltime sum (s)\nfunction name\tsource location" + "\trun".repeat(1000);
    String region = "\n" + "f".repeat(70_000) + "\ta.c" + "\t1".repeat(1000);
    uploads.add(Oversized.text("250,000 rows", header, "\nf\ta.c" + "\t1".repeat(1000), 251));
    uploads.add(Oversized.text("64 MiB as JSON", header, region, 1));

    try (Kafka kafka = Kafka.start(folder)) {
      var environment = new HashMap<>(kafka.environment());
      environment.putAll(Map.of("PINWATCH_TOKEN", RunningUp.TOKEN, "PINWATCH_PARTITIONS", "1"));
      try (var ingest = new Service(folder, "ingest", RunningUp.TOKEN, environment)) {
        ingest.awaitReady();
        post(ingest.site(), "/api/v1/frames", Oversized.frames());
        post(ingest.site(), "/api/v1/reports", uploads);
        assertThat(kafka.records("pinwatch.frames")).isEmpty();
        assertThat(kafka.records("pinwatch.reports")).isEmpty();
        assertThat(
                ingest
                    .site()
                    .upload(
                        Oversized.text("", header, "\nf\ta.c" + "\t1".repeat(1000), 1)
                            .content()
                            .call()))
            .hasSize(ReadBudget.MAX_RUNS);
      }
    }
  }

  @Test
  void theCommandRefuses() throws Exception {
    Path file = folder.resolve("input");
    for (Oversized input : Oversized.reports(2_000_000, 32_000_000)) {
      report(Files.write(file, input.content().call()), input.refusal());
    }
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((256 << 20) + 1);
    }
    report(file, "256 MiB");
  }

  private static void post(HttpEndpoint ingest, String path, List<Oversized> inputs)
      throws Exception {
    for (Oversized input : inputs) {
      byte[] body = input.content().call();
      long start = System.nanoTime();
      HttpResponse<String> answer = ingest.post(path, body);
      print(start, answer.statusCode() + " " + answer.body());
      assertThat(answer.body()).contains(input.refusal());
      assertThat(answer.statusCode()).isIn(400, 413);
    }
  }

  private void report(Path file, String refusal) {
    long start = System.nanoTime();
    var smallHeap = Map.of("_JAVA_OPTIONS", "-Xms64m -Xmx256m");
    try (var report = Program.pinwatch(folder, smallHeap, "report", file.toString())) {
      int status = report.awaitExit();
      print(start, report.output().lines().toList().getLast());
      assertThat(report.output()).contains("pinwatch: " + file, refusal);
      assertThat(status).isEqualTo(2);
    }
  }

  private static void print(long start, String answer) {
    System.out.printf("refused in %.2f s: %s%n", (System.nanoTime() - start) / 1e9, answer.strip());
  }
}
