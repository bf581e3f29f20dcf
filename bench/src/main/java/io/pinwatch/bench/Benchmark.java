package io.pinwatch.bench;

import io.pinwatch.bench.advice.AdviceAccuracy;
import io.pinwatch.bench.features.ManyJobs;
import io.pinwatch.bench.features.PageTimings;
import io.pinwatch.bench.features.ReportTimings;
import io.pinwatch.bench.features.Watchers;
import io.pinwatch.bench.history.LargeHistory;
import io.pinwatch.bench.node.CollectorCost;
import io.pinwatch.bench.node.ProbeCost;
import io.pinwatch.bench.node.Slowdown;
import io.pinwatch.bench.node.ThreadChurn;
import io.pinwatch.bench.server.LoadBenchmark;
import io.pinwatch.bench.server.Soak;
import io.pinwatch.bench.server.WideJob;
import java.nio.file.Path;
import java.util.Locale;

/** The parts that can be named on the command line. */
enum Benchmark {
  COLLECTOR,
  CHURN,
  SLOWDOWN,
  PROBE,
  ADVICE,
  LOAD,
  JOBS,
  HISTORY,
  WIDE,
  COMMANDS,
  REPORTS,
  PAGES,
  SOAK;

  void measure(Options options, Path folder) throws Exception {
    switch (this) {
      case COLLECTOR -> CollectorCost.measure(options, folder);
      case CHURN -> ThreadChurn.measure(options, folder);
      case SLOWDOWN -> Slowdown.measure(options, folder);
      case PROBE -> ProbeCost.measure(options, folder);
      case ADVICE -> AdviceAccuracy.measure(options, folder);
      case LOAD -> LoadBenchmark.measure(options, folder);
      case JOBS -> ManyJobs.measure(options, folder);
      case HISTORY -> LargeHistory.measure(options, folder);
      case WIDE -> WideJob.measure(options, folder);
      case COMMANDS -> Watchers.measure(options, folder);
      case REPORTS -> ReportTimings.measure(options, folder);
      case PAGES -> PageTimings.measure(options, folder);
      case SOAK -> Soak.measure(options, folder);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
