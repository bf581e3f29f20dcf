// A node's threads against its PUs. uPlot gives the axes, the cursor and the zoom.

const HEAT_ROW = 22;
const HEAT_HEIGHT = 560;
const HEAT_AXIS = 48;

/** Below this width, rows are labelled by their thread ids alone. */
const HEAT_NARROW = 420;

/** A thread that asked for less than this part of what the busiest did would only look like work. */
const RESTING_SHARE = 0.01;

class HeatMap {
  /** @type {Usage} */
  usage = { pus: [], byNumber: new Map(), threads: [] };
  /** @type {{x: [number, number], y: [number, number]} | undefined} */
  zoom;
  /** @type {uPlot | undefined} */
  plot;
  /** The cell that the arrow keys are on. */
  cell = { column: 0, row: -1 };

  redraw = () => {};

  constructor() {
    this.readout = el("output", { class: "readout", "aria-live": "polite" });
    this.reset = el("button", { hidden: "" }, "Zoom out");
    this.reset.addEventListener("click", () => this.zoomTo(undefined));
    this.withResting = /** @type {HTMLInputElement} */ (el("input", { type: "checkbox" }));
    this.withResting.addEventListener("change", () => {
      this.zoom = undefined;
      this.redraw();
    });
    this.restingCount = el("span");
    this.restingChoice = el("label", {}, this.withResting, this.restingCount);
    this.host = el("div", {
      class: "plot",
      tabindex: 0,
      role: "img",
      "aria-label": "Heat map. Arrow keys read its cells.",
    });
    this.host.addEventListener("dblclick", () => this.zoomTo(undefined));
    this.host.addEventListener("keydown", (event) => this.step(event));
    this.element = section(
      "Threads × PUs",
      "Where each thread spent its CPU time. A diagonal is one thread on each PU, a vertical line is threads that share a PU, and a smear is migration. Drag to zoom.",
      el(
        "p",
        { class: "legend" },
        el("span", {}, el("i", { class: "ramp heat" }), "0 to 100% of the thread's CPU time"),
        this.restingChoice,
        this.readout,
        this.reset,
      ),
      this.host,
    );
  }

  /** @param {Usage} whole */
  show(whole) {
    this.redraw = () => this.show(whole);
    const demand = (/** @type {PlacedThread} */ { thread }) =>
      (weightOf(thread) ?? 0) + (thread.wait_seconds ?? 0);
    const least = largest(whole.threads, demand) * RESTING_SHARE;
    const working = whole.threads.filter((thread) => demand(thread) >= least);
    const resting = whole.threads.length - working.length;
    this.restingChoice.hidden = resting === 0;
    this.restingCount.textContent = `Show ${counted(resting, "resting thread")}`;
    const usage = (this.usage = this.withResting.checked ? whole : { ...whole, threads: working });
    this.element.hidden = usage.threads.length === 0;
    if (this.element.hidden) return;
    this.host.style.maxWidth = `${Math.max(420, 200 + usage.pus.length * 90)}px`;
    const height =
      Math.min(
        usage.pus.length <= 4 ? HEAT_HEIGHT / 2 : HEAT_HEIGHT,
        usage.threads.length * HEAT_ROW,
      ) +
      HEAT_AXIS +
      8;
    this.plot ??= newPlot(this.host, this.options(height), [
      [0, 1],
      [0, 1],
    ]);
    this.plot.setSize({ width: this.host.clientWidth || this.plot.width, height });
    this.zoomTo(this.zoom);
  }

  /** @param {HeatMap["zoom"]} zoom */
  zoomTo(zoom) {
    this.zoom = zoom;
    this.reset.hidden = !zoom;
    this.plot?.setData([
      [0, 1],
      [0, 1],
    ]);
  }

  /** @returns {NonNullable<HeatMap["zoom"]>} */
  extent() {
    const { pus, threads } = this.usage;
    const { x, y } = this.zoom ?? { x: [0, Infinity], y: [0, Infinity] };
    const within = (/** @type {number[]} */ [from, to], /** @type {number} */ count) =>
      /** @type {[number, number]} */ ([clamp(from, 0, count - 1), clamp(to, 1, count)]);
    return { x: within(x, pus.length), y: within(y, threads.length) };
  }

  /** @type {(height: number) => Omit<uPlot.Options, "width">} */
  options(height) {
    /** @type {(space: number, label: (at: number) => string) => uPlot.Axis} */
    const cells = (space, label) => ({
      space,
      grid: { show: false },
      incrs: Array.from({ length: 24 }, (_, power) => 2 ** power),
      splits: (_, __, min, max, step) =>
        Array.from({ length: Math.ceil((max - min) / step) }, (_, at) => min + at * step + 0.5),
      values: (_, ticks) => ticks.map((tick) => label(Math.floor(tick))),
    });
    return {
      height,
      padding: [8, 12, 0, 0],
      legend: { show: false },
      cursor: { drag: { x: true, y: true, setScale: false, dist: 6 }, points: { show: false } },
      scales: {
        x: { time: false, range: () => this.extent().x },
        y: { dir: -1, range: () => this.extent().y },
      },
      axes: [
        axis({
          ...cells(36, (at) => String(this.usage.pus[at]?.pu ?? "")),
          size: HEAT_AXIS - 22,
          label: "PU, core by core",
        }),
        axis({
          ...cells(18, (at) =>
            this.host.clientWidth < HEAT_NARROW
              ? String(this.usage.threads[at]?.thread.tid ?? "")
              : this.rowLabel(at),
          ),
          size: (_, labels) =>
            20 + 7.5 * Math.max(0, ...(labels ?? []).map((label) => label.length)),
        }),
      ],
      series: [{}, { paths: () => null, points: { show: false } }],
      hooks: {
        draw: [(plot) => this.paint(plot)],
        setCursor: [(plot) => this.read(plot)],
        setSelect: [(plot) => this.zoomToSelection(plot)],
      },
    };
  }

  /** @param {number} row */
  rowLabel(row) {
    if (row >= this.usage.threads.length) return "";
    const { process, thread } = this.usage.threads[row];
    const name =
      thread.omp_thread === undefined ? thread.name?.slice(0, 15) : `OpenMP ${thread.omp_thread}`;
    return joined(process.rank !== undefined && processLabel(process), name, String(thread.tid));
  }

  /** @param {uPlot} plot */
  paint({ ctx, bbox }) {
    const { x, y } = this.extent();
    const columns = x[1] - x[0];
    // Where threads outnumber pixels, a band shows the largest share of its threads, so none is lost.
    const bands = Math.min(y[1] - y[0], Math.floor(bbox.height / (2 * devicePixelRatio)));
    const columnOf = new Map(this.usage.pus.slice(...x).map((pu, at) => [pu.pu, at]));
    const shares = new Float32Array(bands * columns);
    this.usage.threads.slice(...y).forEach(({ thread }, row) => {
      const band = Math.floor((row * bands) / (y[1] - y[0]));
      for (const { pu, share } of thread.pus ?? []) {
        const column = columnOf.get(pu);
        if (column !== undefined)
          shares[band * columns + column] = Math.max(shares[band * columns + column], share);
      }
    });
    const width = bbox.width / columns;
    const height = bbox.height / bands;
    const gap = Math.min(width, height) > 8 ? 1 : 0;
    const labelled = width > 40 * devicePixelRatio && height > 14 * devicePixelRatio;
    const [ground, accent, ink, inverse] = ["well", "accent", "ink", "surface"].map(themeColour);
    ctx.save();
    ctx.fillStyle = ground;
    ctx.fillRect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.font = `${11 * devicePixelRatio}px system-ui, sans-serif`;
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    shares.forEach((share, at) => {
      if (!share) return;
      const left = bbox.left + (at % columns) * width;
      const top = bbox.top + Math.floor(at / columns) * height;
      // The root keeps a thread that is spread over many PUs visible.
      const strength = 0.03 + 0.97 * Math.sqrt(share);
      ctx.globalAlpha = strength;
      ctx.fillStyle = accent;
      ctx.fillRect(
        Math.round(left),
        Math.round(top),
        Math.ceil(Math.max(2, width - gap)),
        Math.ceil(height - gap),
      );
      if (!labelled) return;
      ctx.globalAlpha = 1;
      ctx.fillStyle = strength > 0.65 ? inverse : ink;
      ctx.fillText(wholePercent(share), left + width / 2, top + height / 2);
    });
    ctx.restore();
  }

  /** @param {uPlot} plot */
  read(plot) {
    const { left = -1, top = -1 } = plot.cursor;
    const pu = this.usage.pus[Math.floor(plot.posToVal(left, "x"))];
    const row = Math.floor(plot.posToVal(top, "y"));
    const thread = this.usage.threads[row]?.thread;
    const share = thread?.pus?.find((visit) => visit.pu === pu?.pu)?.share ?? 0;
    this.readout.textContent =
      left >= 0 && pu && thread ? `${this.rowLabel(row)} on PU ${pu.pu}: ${percent(share)}` : "";
  }

  /** @param {uPlot} plot */
  zoomToSelection(plot) {
    const { left, top, width, height } = plot.select;
    if (!width || !height) return;
    /** @type {(from: number, size: number, scale: string) => [number, number]} */
    const range = (from, size, scale) => [
      Math.floor(plot.posToVal(from, scale)),
      Math.ceil(plot.posToVal(from + size, scale)),
    ];
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    this.zoomTo({ x: range(left, width, "x"), y: range(top, height, "y") });
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    const { x, y } = this.extent();
    const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const at = sideways
      ? stepped(event, this.cell.column, x[1])
      : stepped(event, this.cell.row, y[1]);
    if (at === undefined || !this.plot) return;
    this.cell = {
      column: clamp(sideways ? at : this.cell.column, x[0], x[1] - 1),
      row: clamp(sideways ? this.cell.row : at, y[0], y[1] - 1),
    };
    this.plot.setCursor({
      left: this.plot.valToPos(this.cell.column + 0.5, "x"),
      top: this.plot.valToPos(this.cell.row + 0.5, "y"),
    });
  }
}
