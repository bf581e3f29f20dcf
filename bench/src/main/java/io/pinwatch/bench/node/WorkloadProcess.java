package io.pinwatch.bench.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.bench.measure.Commands;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A running program of workloads.c, which describes them. */
public record WorkloadProcess(Program program) implements AutoCloseable {
  private static final String PACE = "pace ";

  /** For each second, by the program's own clock. */
  record Pace(double steps, double cpuSeconds) {}

  /** Returns the program's path. */
  public static String compile(Path folder) throws IOException {
    Needs.program("gcc");
    Commands.unpack(WorkloadProcess.class, "workloads.c", folder);
    Commands.run(folder, "gcc", "-O1", "-pthread", "workloads.c", "-o", "workloads");
    return folder.resolve("workloads").toString();
  }

  public long pid() {
    return program.process().pid();
  }

  public void tell(int number) throws IOException {
    program.process().getOutputStream().write((number + "\n").getBytes(UTF_8));
    program.process().getOutputStream().flush();
  }

  /** Over the next seconds. */
  Pace pace(int seconds) throws IOException, InterruptedException {
    int known = paces().size();
    tell(seconds);
    Thread.sleep(Duration.ofSeconds(seconds));
    do {
      Thread.sleep(50);
    } while (paces().size() == known && program.process().isAlive());
    String[] words = paces().get(known).split(" ", -1);
    return new Pace(Double.parseDouble(words[1]), Double.parseDouble(words[2]));
  }

  private List<String> paces() {
    return program.output().lines().filter(line -> line.startsWith(PACE)).toList();
  }

  @Override
  public void close() {
    program.close();
  }
}
