// Speedup and efficiency of several runs, against perfect scaling.

class ScalingView {
  /** @type {Point[]} */
  points = [];
  /** @type {LineChart[]} */
  charts = [];
  /** Whether the thread counts rise, and so can be the axis. Otherwise the runs' order is. */
  byThreads = false;

  /** @type {(host: HTMLElement, known: Point[]) => void} */
  show(host, known) {
    const points = (this.points = known.filter((point) => point.speedup !== undefined));
    if (points.length < 2) return;
    const threads = points.map((point) => point.threads ?? NaN);
    this.byThreads = threads.every((count, at) => count > (threads[at - 1] ?? 0));
    if (this.charts.length === 0) {
      this.charts = this.newCharts();
      host.append(...this.charts.map((chart) => chart.element));
    }
    const xs = this.byThreads ? threads.map(Math.log2) : points.map((_, at) => at);
    const [speedup, efficiency] = this.charts;
    speedup.show(
      xs,
      points.map((point) => point.speedup ?? null),
      threads.map((count) => count / threads[0] || null),
    );
    efficiency.element.hidden = points.every((point) => point.efficiency === undefined);
    efficiency.show(
      xs,
      points.map((point) => point.efficiency ?? null),
      points.map(() => 1),
    );
  }

  newCharts() {
    /** @type {(at: number) => string} */
    const tick = (at) =>
      this.byThreads ? String(this.points[at].threads) : shortened(this.points[at].name, 16);
    /** @type {ConstructorParameters<typeof LineChart>[1]} */
    const x = {
      describe: (_, at) => `in run ${shortened(this.points[at].name, 32)}`,
      axis: {
        label: this.byThreads ? "Threads, on a logarithmic scale" : "Run",
        splits: (plot) => Array.from(plot.data[0]),
        values: (plot, ticks) =>
          spaced(
            ticks.map((value) => plot.valToPos(value, "x")),
            ticks.map((_, at) => tick(at)),
          ),
      },
      scale: { range: (_, min, max) => [min - (max - min) * 0.06, max + (max - min) * 0.06] },
      height: 250,
    };
    return [
      new LineChart(
        column(
          "speedup",
          "Speedup",
          "FACTOR",
          "The first run's time over this run's. Dashed: perfect scaling.",
        ),
        x,
      ),
      new LineChart(
        column(
          "efficiency",
          "Efficiency",
          "RATIO",
          "Speedup over the growth in threads. Dashed: perfect scaling.",
        ),
        x,
      ),
    ];
  }
}

/**
 * The labels, without those that would run into the one before.
 * @type {(positions: number[], labels: string[]) => string[]}
 */
function spaced(positions, labels) {
  let free = -Infinity;
  return labels.map((label, at) => {
    const half = label.length * 4 + 2;
    if (positions[at] - half < free) return "";
    free = positions[at] + half;
    return label;
  });
}
