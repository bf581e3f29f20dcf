// One node, drawn as packages, NUMA nodes, L3 caches, cores and PUs.

/** @type {["package" | "numa" | "l3", string][]} */
const MACHINE_LEVELS = [
  ["package", "Package"],
  ["numa", "NUMA node"],
  ["l3", "L3"],
];

const LISTED_VISITS = 8;
const DRAWN_THREADS = 16;

class MachineView {
  /** @type {string | undefined} */
  chosen;
  redraw = () => {};

  constructor() {
    this.picker = new Picker("PUs", (key) => {
      this.chosen = key;
      this.redraw();
    });
    this.legend = el("p", { class: "legend" });
    this.detail = el("div", { class: "pu-detail" });
    this.element = el(
      "div",
      {},
      this.legend,
      el("div", { class: "machine-and-detail" }, this.picker.element, this.detail),
    );
  }

  /** @type {(usage: Usage, node: RunNode) => void} */
  show(usage, node) {
    this.redraw = () => this.show(usage, node);
    const { pus } = usage;
    const allocation = node.allocation === undefined ? undefined : puSet(node.allocation);
    const outside = (/** @type {Pu} */ pu) => allocation !== undefined && !allocation.has(pu.pu);
    const timed = pus.some((pu) => pu.use !== undefined);
    const busiest = pus.reduce((most, pu) => ((pu.share ?? 0) > (most.share ?? 0) ? pu : most));
    const fullest = pus.reduce((most, pu) => (pu.threads > most.threads ? pu : most), busiest);
    const chosen = pus.find((pu) => String(pu.pu) === this.chosen) ?? fullest;
    const size = pus.length <= 16 ? "large" : pus.length <= 512 ? "medium" : "small";

    const cell = (/** @type {PuUsage} */ pu) => {
      const amount = timed ? pu.use : pu.share;
      const level = timed ? (pu.use ?? 0) : (pu.share ?? 0) / (busiest.share || 1);
      return el(
        "div",
        {
          ...this.picker.option(
            String(pu.pu),
            pu === chosen,
            joined(`PU ${pu.pu}`, ...puFacts(pu, outside(pu))),
          ),
          ...shaded(level, "pu", isCrowded(pu) && "crowded", outside(pu) && "outside"),
        },
        size === "small" ? isCrowded(pu) && "!" : puFace(pu, amount, size === "large"),
      );
    };
    this.picker.show(`machine ${size}${pus.length <= 4 ? " tiny" : ""}`, boxes(pus, 0, cell));
    morph(this.legend, machineLegend(timed, pus, pus.some(outside)));
    morph(this.detail, puDetail(chosen, outside(chosen)));
  }
}

/** @type {(pus: PuUsage[], depth: number, cell: (pu: PuUsage) => HTMLElement) => HTMLElement[]} */
function boxes(pus, depth, cell) {
  if (depth === MACHINE_LEVELS.length) {
    return grouped(pus, (pu) => pu.core ?? -1 - pu.pu).map(([core, siblings]) =>
      el(
        "div",
        { class: "core", role: "presentation" },
        core >= 0 && el("small", {}, `Core ${core}`),
        siblings.map(cell),
      ),
    );
  }
  const [level, title] = MACHINE_LEVELS[depth];
  const groups = grouped(pus, (pu) => pu[level]);
  return groups.flatMap(([id, members]) => {
    const inner = boxes(members, depth + 1, cell);
    if (id === undefined || (level === "l3" && groups.length === 1)) return inner;
    const name = `${title} ${id}`;
    return el(
      "div",
      { class: `box ${level}`, role: "group", "aria-label": name },
      el("small", {}, name),
      inner,
    );
  });
}

/** @type {(pu: PuUsage, amount: number | undefined, large: boolean) => Child[]} */
function puFace(pu, amount, large) {
  const use = amount === undefined ? "" : wholePercent(amount);
  if (!large) {
    return [
      el("small", {}, String(pu.pu)),
      pu.threads > 1 ? el("b", {}, `×${pu.threads}`) : el("span", {}, amount ? use : ""),
    ];
  }
  return [
    el("small", {}, `PU ${pu.pu}`),
    el("b", {}, amount === 0 ? "unused" : use),
    el("span", { class: "dots" }, "●".repeat(Math.min(pu.threads, DRAWN_THREADS))),
    pu.threads > 0 && el("span", {}, isCrowded(pu) && "! ", counted(pu.threads, "thread")),
  ];
}

/** @type {(pu: PuUsage, outside: boolean) => string[]} */
function puFacts(pu, outside) {
  return [
    pu.use !== undefined && `${wholePercent(pu.use)} used`,
    pu.share !== undefined && `${percent(pu.share)} of the node's CPU time`,
    pu.threads > 0 && counted(pu.threads, "working thread"),
    isCrowded(pu) && `${pu.queue?.toFixed(1)} waiting on average`,
    outside && "outside the allocation",
  ].filter((fact) => fact !== false);
}

/** @type {(timed: boolean, pus: PuUsage[], someOutside: boolean) => HTMLElement[]} */
function machineLegend(timed, pus, someOutside) {
  const entries = [
    [
      "ramp",
      "",
      timed
        ? "The part of the run for which this job used the PU"
        : "The PU's share of the job's CPU time here",
    ],
    pus.length > 16 && pus.some((pu) => pu.threads > 1) && ["", "×2", "Two working threads"],
    pus.some(isCrowded) && ["crowded", "!", "Threads queue for the PU"],
    someOutside && ["outside", "", "Outside the allocation"],
  ];
  return entries.flatMap((entry) =>
    entry ? el("span", {}, el("i", { class: entry[0] }, entry[1]), entry[2]) : [],
  );
}

/** @type {(pu: PuUsage, outside: boolean) => HTMLElement[]} */
function puDetail(pu, outside) {
  const visits = pu.visits.toSorted((a, b) => (b.nodeShare ?? b.share) - (a.nodeShare ?? a.share));
  const timed = visits.some(({ thread }) => thread.cpu_seconds !== undefined);
  const rows = visits
    .slice(0, LISTED_VISITS)
    .map(({ process, thread, share }) =>
      el(
        "tr",
        {},
        el(
          "th",
          { scope: "row" },
          `${thread.tid} `,
          el(
            "small",
            {},
            joined(process.rank !== undefined && processLabel(process), threadDetail(thread)),
          ),
        ),
        timed && el("td", {}, formatted(times(share, thread.cpu_seconds), "SECONDS")),
        el("td", {}, percent(share)),
      ),
    );
  const head = el(
    "tr",
    {},
    el("th", {}, "Thread"),
    timed && el("th", {}, "CPU here"),
    el("th", {}, "Of its time"),
  );
  const more = visits.length - rows.length;
  return [
    el("h3", {}, joined(`PU ${pu.pu}`, pu.core !== undefined && `core ${pu.core}`)),
    ...puFacts(pu, outside).map((fact) => el("p", { class: "hint" }, fact)),
    ...(rows.length ? [el("table", {}, el("thead", {}, head), el("tbody", {}, rows))] : []),
    ...(more ? [el("p", { class: "hint" }, `And ${more} more, in the PU-centered table.`)] : []),
  ];
}
