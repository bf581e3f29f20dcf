// What all uPlot charts share: the theme's colours, their width, and line charts.

/** @type {Set<uPlot>} */
const plots = new Set();

const PLOT_FONT = "12px system-ui, sans-serif";

/**
 * A colour of the style sheet, as the present theme resolves it.
 * @type {(name: string) => string}
 */
function themeColour(name) {
  const probe = el("i", { style: `color: var(--${name})` });
  document.body.append(probe);
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function repaintPlots() {
  plots.forEach((plot) => plot.redraw(false, true));
}

/** @type {(options: uPlot.Axis) => uPlot.Axis} */
function axis(options) {
  return {
    font: PLOT_FONT,
    labelFont: PLOT_FONT,
    labelSize: 18,
    stroke: () => themeColour("muted"),
    grid: { stroke: () => themeColour("line"), width: 1 },
    ticks: { show: false },
    ...options,
  };
}

/** @type {(host: HTMLElement, options: Omit<uPlot.Options, "width">, data: uPlot.AlignedData) => uPlot} */
function newPlot(host, options, data) {
  const plot = new uPlot({ ...options, width: host.clientWidth || 300 }, data, host);
  plots.add(plot);
  new ResizeObserver(() => {
    if (host.clientWidth && host.clientWidth !== plot.width)
      plot.setSize({ width: host.clientWidth, height: plot.height });
  }).observe(host);
  return plot;
}

/** One measure as a line, with its value at the cursor, or else its last, in the heading. */
class LineChart {
  /** @type {uPlot | undefined} */
  plot;

  /**
   * @param {Column} column
   * @param {{describe: (x: number, index: number) => string, axis: uPlot.Axis, scale?: uPlot.Scale,
   *   height?: number, sync?: string}} x
   */
  constructor(column, x) {
    this.column = column;
    this.x = x;
    this.readout = el("output", { "aria-live": "off" });
    this.host = el("div", {
      class: "plot",
      tabindex: 0,
      role: "img",
      "aria-label": `${column.title}: chart. Arrow keys read its values.`,
    });
    this.host.addEventListener("keydown", (event) => this.step(event));
    this.host.addEventListener("blur", () => (this.readout.ariaLive = "off"));
    this.element = el(
      "figure",
      {},
      el(
        "figcaption",
        {},
        el("b", {}, column.title),
        this.readout,
        el("small", {}, column.explanation),
      ),
      this.host,
    );
  }

  /**
   * @param {number[]} xs
   * @param {(number | null)[]} ys
   * @param {(number | null)[]} [ideal] drawn dashed
   */
  show(xs, ys, ideal = []) {
    this.setData([xs, ys, xs.map((_, at) => ideal[at] ?? null)]);
  }

  /** @param {uPlot.AlignedData} data */
  setData(data) {
    if (this.plot) {
      const { min = 0, max = 0 } = this.plot.scales.x;
      const shown = this.plot.data[0];
      const zoomed = shown.length > 1 && (min > shown[0] || max < shown[shown.length - 1]);
      this.plot.setData(data, !zoomed);
      if (zoomed) this.plot.setScale("x", { min, max });
    } else {
      this.plot = newPlot(this.host, this.options(), data);
    }
    this.read(this.plot);
  }

  /** @returns {Omit<uPlot.Options, "width">} */
  options() {
    const { unit } = this.column;
    const tick = (/** @type {number} */ value) =>
      unit === "RATIO" ? wholePercent(value) : String(value);
    const accent = () => themeColour("accent");
    return {
      height: this.x.height ?? 170,
      padding: [10, 24, 0, 0],
      legend: { show: false },
      cursor: {
        y: false,
        sync: this.x.sync ? { key: this.x.sync } : undefined,
        points: { show: false },
      },
      scales: {
        x: { time: false, ...this.x.scale },
        y: { range: (_, __, max) => [0, Math.max(1, unit === "RATIO" ? max : max * 1.1)] },
      },
      axes: [
        axis({ size: 26, ...this.x.axis }),
        axis({ size: 48, values: (_, ticks) => ticks.map((value) => tick(value)) }),
      ],
      series: [
        {},
        { stroke: accent, width: 2, points: { fill: accent, size: 6 } },
        { stroke: () => themeColour("muted"), dash: [5, 5], points: { show: false } },
      ],
      hooks: { setCursor: [(plot) => this.read(plot)] },
    };
  }

  /** @param {uPlot} plot */
  read(plot) {
    const [xs, ys] = plot.data;
    const at = Math.min(plot.cursor.idx ?? Infinity, xs.length - 1);
    const value = formatted(ys[at], this.column.unit);
    this.readout.textContent = value && `${value} ${this.x.describe(xs[at], at)}`;
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    if (!this.plot) return;
    const xs = this.plot.data[0];
    const at = stepped(event, this.plot.cursor.idx ?? xs.length - 1, xs.length);
    if (at === undefined) return;
    this.readout.ariaLive = "polite";
    this.plot.setCursor({ left: this.plot.valToPos(xs[at], "x"), top: 1 });
  }
}
