package io.pinwatch.standalone.demo;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.SysTopology;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Gatherers;

/** Runs the workloads again and again: as many at once as have two cores to themselves. */
public final class Demo implements AutoCloseable {
  private static final Duration TURN = Duration.ofSeconds(15);
  private static final Duration ALL_AT_ONCE = Duration.ofMinutes(5);

  private final List<Integer> pus;
  private final Thread director = Thread.ofPlatform().name("demo").unstarted(this::direct);

  private Demo(List<Integer> pus) {
    this.pus = pus;
  }

  /** One PU of each core that this process may use. */
  public static List<Integer> usableCores() {
    PuSet allowed = Objects.requireNonNull(Host.local().masks().apply(0));
    Topology machine = SysTopology.read(Path.of("/"));
    var byCore = new LinkedHashMap<Integer, Integer>();
    allowed.and(machine.online()).stream().forEach(pu -> byCore.putIfAbsent(machine.core(pu), pu));
    return List.copyOf(byCore.values());
  }

  public static Demo start() {
    var demo = new Demo(usableCores());
    demo.director.start();
    return demo;
  }

  private void direct() {
    List<DemoWorkload> all =
        pus.size() < 2 ? List.of(DemoWorkload.STACKED) : List.of(DemoWorkload.values());
    List<List<DemoWorkload>> turns =
        all.stream().gather(Gatherers.windowFixed(Math.max(1, pus.size() / 2))).toList();
    try {
      for (int round = 0; ; round++) {
        for (List<DemoWorkload> turn : turns) {
          run(turn, turns.size() == 1 ? ALL_AT_ONCE : TURN, round == 0);
        }
      }
    } catch (InterruptedException _) {
      // The demo is over.
    } catch (IOException | URISyntaxException e) {
      System.err.println("pinwatch: the demo cannot start its workloads: " + e.getMessage());
    }
  }

  private void run(List<DemoWorkload> turn, Duration length, boolean introduce)
      throws IOException, URISyntaxException, InterruptedException {
    var running = new ArrayList<Process>();
    try {
      for (DemoWorkload workload : turn) {
        if (introduce) {
          System.out.printf("%nStarting %s: %s.%n", jobOf(workload), workload.description);
        }
        int first = 2 * running.size();
        running.add(launch(workload, pus.get(first), pus.get((first + 1) % pus.size())));
      }
      Thread.sleep(length);
    } finally {
      running.forEach(Process::destroy);
    }
    for (Process process : running) {
      process.waitFor();
    }
  }

  private static Process launch(DemoWorkload workload, int first, int second)
      throws IOException, URISyntaxException {
    var jar =
        Path.of(DemoWorkload.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    var process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx16m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                jar.toString(),
                DemoWorkload.class.getName(),
                workload.name(),
                Integer.toString(first),
                Integer.toString(second))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    // Inside a batch job, the scheduler's variables would make them all one job.
    process.environment().clear();
    process.environment().put("PINWATCH_JOB", jobOf(workload));
    return process.start();
  }

  private static String jobOf(DemoWorkload workload) {
    return "demo-" + workload.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void close() {
    director.interrupt();
  }
}
