package io.pinwatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pinwatch.frame.Frames;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.Machine;
import io.pinwatch.wire.ProcessSample;
import java.io.ByteArrayOutputStream;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** An input just past one stated limit, and the words with which it must be refused. */
record Oversized(String refusal, Callable<byte[]> content) {
  static final String TABLE = "ID\tTime(s)\nNode a\t1\nPID 1\t1\n";
  static final String RUNS = "{\"format_version\":1,\"runs\":[";

  static List<Oversized> frames() {
    return List.of(
        new Oversized("at most 16 MiB", () -> new byte[Frames.MAX_BYTES + 1]),
        frame(
            "more than 16 MiB",
            frame -> frame.setMachine(ByteString.copyFrom(new byte[Frames.MAX_BYTES]))),
        frame(
            "parts",
            frame ->
                frame
                    .getJobsBuilder(0)
                    .addAllProcesses(
                        Collections.nCopies(7_000_000, ProcessSample.getDefaultInstance()))),
        frame(
            "65536 threads",
            frame -> frame.getJobsBuilder(0).getThreadsBuilder().setCount(Frames.MAX_THREADS + 1)),
        frame(
            "8192 PUs",
            frame ->
                frame.setMachine(
                    Machine.newBuilder().setCount(PuSet.MAX_PUS + 1).build().toByteString())),
        frame("512 KiB", frame -> frame.setMachine(ByteString.copyFrom(new byte[1 << 20]))),
        frame(
            "more masks than threads",
            frame ->
                IntStream.range(0, 500_000)
                    .forEach(
                        mask ->
                            frame
                                .getJobsBuilder(0)
                                .getThreadsBuilder()
                                .addMasks(mask % 1000 + "," + (8191 - mask / 1000)))),
        frame(
            "4096 jobs",
            frame -> frame.addAllJobs(Collections.nCopies(Frames.MAX_JOBS, frame.getJobs(0)))),
        frame("1024 characters", frame -> frame.setNode("n".repeat(1025))));
  }

  /** Past the limits of an upload, or of a file, which has more rows and values. */
  static List<Oversized> reports(int rows, int values) {
    return List.of(
        text("rows", TABLE, "○TID 1\t1\n", rows),
        text("rows", "<table>", "<tr><td>○TID 1<td>1", rows + 1),
        text("cells, tags and values", TABLE, "\t".repeat(999) + "\n", values / 1000),
        text("cells, tags and values", RUNS, "{", values),
        text("at most 1 MiB", TABLE, "○", 20 << 20),
        text("at most 1000 runs", "", TABLE + "TID 1\t1\n", 1001),
        text("beside its rows", "<html>", "<p a b c>", 100_000),
        text("nesting depth", "{\"later\":", "[", 100_000),
        text("8192 PUs", "node;pid;tid;core_id;sample_count\n", "a;1;1;8193;1\n", 1),
        new Oversized("unpacks to more than 64 MiB", () -> zip(1, 65)),
        new Oversized("50000 files", () -> zip(50_001, 0)));
  }

  static Oversized text(String refusal, String start, String repeated, int times) {
    return new Oversized(refusal, () -> (start + repeated.repeat(times)).getBytes(UTF_8));
  }

  private static Oversized frame(String refusal, Consumer<Frame.Builder> change) {
    return new Oversized(
        refusal,
        () -> {
          var frame = new SimulatedNode("n1", 2).runs("j", "ada", 2, 2, 1, 9).frame(2).toBuilder();
          change.accept(frame);
          return Frames.encode(frame.build());
        });
  }

  private static byte[] zip(int files, int mebibytesEach) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (int file = 0; file < files; file++) {
        zip.putNextEntry(new ZipEntry(file + "/topology.html"));
        zip.write(new byte[mebibytesEach << 20]);
      }
    }
    return bytes.toByteArray();
  }
}
