package io.pinwatch.bench.features;

import io.pinwatch.pages.MadeUpRuns;
import io.pinwatch.run.Run;

/** The two ways in which a run gets large. */
enum Shape {
  WIDE("Threads, 100 on each node"),
  DEEP("Threads, on two nodes");

  final String unit;

  Shape(String unit) {
    this.unit = unit;
  }

  Run run(int threads) {
    int nodes = this == WIDE ? threads / 100 : 2;
    return MadeUpRuns.stacked(nodes, threads / nodes, 128);
  }
}
