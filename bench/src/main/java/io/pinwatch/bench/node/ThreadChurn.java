package io.pinwatch.bench.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Commands;
import io.pinwatch.bench.measure.Meter;
import io.pinwatch.bench.measure.ResultPrinter;
import java.nio.file.Path;
import java.time.Duration;

/** The collector beside a job that keeps starting threads. It must stay inside its stated caps. */
public final class ThreadChurn {
  private static final int STARTS_PER_SECOND = 1000;
  private static final int LINES = 6;
  private static final double MOST_CORES = 0.1;
  private static final double MOST_MIB = 128;
  private static final int MOST_DESCRIPTORS = 8192;

  private ThreadChurn() {}

  public static void measure(Options options, Path folder) throws Exception {
    int step = Math.max(1, options.seconds(120, 12) / LINES);
    ResultPrinter.heading("Collector beside %,d thread starts a second", STARTS_PER_SECOND);
    try (var job =
            new WorkloadProcess(Commands.start(folder, WorkloadProcess.compile(folder), "churn"));
        var agent = new CollectorProcess(folder, job.pid())) {
      job.tell(STARTS_PER_SECOND);
      Thread.sleep(Duration.ofSeconds(3));
      Meter meter = agent.meter();
      ResultPrinter.line(
          "Second  Share of a core  Resident, MiB  Descriptors  Threads in the frame");
      for (int line = 1; line <= LINES; line++) {
        Meter.Lap lap = meter.lap();
        Thread.sleep(Duration.ofSeconds(step));
        double cores = lap.cores();
        ResultPrinter.line(
            "%6d %15.2f%% %14.0f %12d %,21d",
            line * step,
            100 * cores,
            meter.residentMib(),
            meter.descriptors(),
            agent.threadsInLastFrame());
        assertThat(cores).as("cores").isLessThan(MOST_CORES);
        assertThat(meter.peakResidentMib()).as("resident MiB").isLessThan(MOST_MIB);
        assertThat(meter.descriptors()).as("descriptors").isLessThan(MOST_DESCRIPTORS);
      }
      ResultPrinter.line(
          "It stayed under %.0f%% of a core, %.0f MiB and %,d descriptors.",
          100 * MOST_CORES, MOST_MIB, MOST_DESCRIPTORS);
    }
  }
}
