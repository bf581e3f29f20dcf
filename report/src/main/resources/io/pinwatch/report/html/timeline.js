// The rolling measures over the run's time.

const TIMELINE_KEYS = [
  "useful_load_balance",
  "load_balance",
  "wait_ratio",
  "migration_rate",
  "average_active_threads",
];

const TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30]
  .concat([1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60))
  .concat([1, 2, 3, 6, 12, 24, 48, 120, 240, 720, 2400].map((hours) => hours * 3600));

class TimelineView {
  /** @type {Map<string, LineChart>} */
  charts = new Map();
  sync = uniqueId();
  grid = el("div", { class: "charts" });
  /** @type {ConstructorParameters<typeof LineChart>[1]} */
  timeAxis = {
    describe: (time) => `at ${clock(time)}`,
    axis: { incrs: TIME_STEPS, space: 52, values: (_, ticks) => ticks.map(clock) },
    sync: this.sync,
  };
  coreTime = new CoreTimeChart(
    column("core_time", "Core time", "NUMBER", "What the granted cores did, in cores."),
    this.timeAxis,
  );
  element = section(
    "Over time",
    "The measures of the rolling window. Drag to zoom; double-click to zoom out.",
    el("div", { class: "core-chart" }, this.coreTime.element),
    this.grid,
  );

  /** @type {(moments: Moment[], columns: Columns) => void} */
  show(moments, columns) {
    const known = columns.metrics.filter(
      ({ key }) =>
        TIMELINE_KEYS.includes(key) && moments.some((moment) => moment[key] !== undefined),
    );
    const split = moments.some((moment) => moment.core_time);
    this.element.hidden = moments.length < 2 || (known.length === 0 && !split);
    if (this.element.hidden) return;
    this.coreTime.element.hidden = !split;
    if (split) this.coreTime.showParts(moments, columns.core_time);
    const times = moments.map((moment) => moment.seconds);
    for (const column of known) {
      this.chart(column).show(
        times,
        moments.map((moment) => moment[column.key] ?? null),
      );
    }
  }

  /** @param {Column} column */
  chart(column) {
    let chart = this.charts.get(column.key);
    if (!chart) {
      chart = new LineChart(column, this.timeAxis);
      this.charts.set(column.key, chart);
      this.grid.append(chart.element);
    }
    return chart;
  }
}

/** @type {(time: number) => string} */
function clock(time) {
  if (time < 60) return `${Number(time.toFixed(1))} s`;
  const whole = Math.round(time);
  if (whole < 3600 && whole % 60 === 0) return `${whole / 60} min`;
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return whole < 3600
    ? `${Math.floor(whole / 60)}:${two(whole)} min`
    : `${Math.floor(whole / 3600)}:${two(whole / 60)} h`;
}
