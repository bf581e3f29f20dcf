// The four tables: software topology, PU-centered, thread-centered and OpenMP regions.

/** @type {(key: string, title: string, unit: Unit, explanation: string) => Column} */
function column(key, title, unit, explanation) {
  return { key, title, unit, explanation };
}

const THREAD_COUNT = column("threads", "Threads", "NUMBER", "How many threads were seen.");
const ALLOWED_PUS = column(
  "allowed_pus",
  "Allowed PUs",
  "TEXT",
  "A thread's affinity mask, or a node's allocation.",
);
const PARENT_SHARE = column(
  "parent_share",
  "Of its parent",
  "RATIO",
  "Its part of the CPU time of the row that it is under.",
);
const NODE_SHARE = column(
  "share",
  "Of the node",
  "RATIO",
  "Its part of the job's CPU time on the node.",
);

const SOURCE = column("source", "Source", "TEXT", "The file and line where the region starts.");

class TablesView {
  topology = new Tree(
    "Software topology",
    "Node, process, thread. A parent's times and counts are sums.",
    true,
  );
  byPu = new Tree("PU-centered", "Node, core, PU, thread: who ran on each PU.", false);
  byThread = new Tree(
    "Thread-centered",
    "Node, process, thread, core, PU: where each thread ran.",
    false,
  );
  regions = new Tree(
    "OpenMP regions",
    "Each parallel region, and what balancing it would gain.",
    true,
  );
  trees = [this.topology, this.byPu, this.byThread, this.regions];
  element = section("Tables", "", ...this.trees.map((tree) => tree.element));

  /** @param {(node: RunNode) => void} load fetches a node's threads */
  constructor(load) {
    this.load = load;
  }

  /** @type {(run: Run, columns: Columns) => void} */
  show(run, columns) {
    const threads = run.nodes.flatMap((node) =>
      node.processes.flatMap((process) => process.threads),
    );
    const placed = threads.some((thread) => thread.pus);
    const timed = threads.some((thread) => thread.cpu_seconds !== undefined);
    const regions = run.regions ?? [];
    const missing = run.nodes.filter((node) => !isLoaded(node)).length;
    /** @type {[Tree, boolean, () => Table][]} */
    const tables = [
      [this.topology, timed, () => topologyTable(run, threads, columns, this.load)],
      [
        this.byPu,
        run.nodes.some(hasPlacement),
        () => puTable(run, timed ? columns.threads.filter(isCpuTime) : []),
      ],
      [this.byThread, placed, () => threadTable(run, threads, columns, this.load)],
      [this.regions, regions.length > 0, () => regionTable(regions, columns)],
    ];
    for (const [tree, known, table] of tables) {
      tree.element.hidden = !known;
      tree.noMatch =
        missing === 0 || tree === this.regions
          ? "No row matches."
          : `No row matches, but the threads of ${counted(missing, "node")} are not loaded.`;
      if (known) tree.show(table);
    }
    this.element.hidden = !tables.some(([, known]) => known);
  }
}

/** @type {(column: Column) => boolean} */
function isCpuTime({ key }) {
  return key === "cpu_seconds";
}

/** @type {(columns: Column[], rows: object[]) => Column[]} */
function knownColumns(columns, rows) {
  return columns.filter(({ key }) => rows.some((row) => key in row));
}

/** @type {(label: string, detail: string | undefined, values: object, children?: (() => Row[]) | false, open?: boolean) => Row} */
function row(label, detail, values, children, open) {
  return {
    label,
    detail,
    values: /** @type {Row["values"]} */ (values),
    children: children || undefined,
    open,
  };
}

/**
 * Nodes and their processes, above the given rows for threads.
 * @type {(run: Run, load: (node: RunNode) => void, threadRow: (thread: ThreadRun, node: RunNode) => Row) => Row[]}
 */
function processRows(run, load, threadRow) {
  const open = (run.metrics.threads ?? Infinity) <= 32 || undefined;
  const values = (/** @type {Metrics} */ metrics) => ({
    ...metrics,
    active_ratio: metrics.activity_ratio,
  });
  return run.nodes.map((node) => {
    const offer =
      !isLoaded(node) && (() => [{ ...row("Load its threads", "", {}), action: () => load(node) }]);
    const processes = () =>
      node.processes.map((process) => {
        const detail = joined(
          process.name,
          process.rank !== undefined && process.pid !== undefined && `pid ${process.pid}`,
        );
        const threads = () => process.threads.map((thread) => threadRow(thread, node));
        return row(
          processLabel(process),
          detail,
          values(process.metrics),
          offer || (process.threads.length > 0 && threads),
          open,
        );
      });
    const nodeValues = { ...values(node.metrics), allowed_pus: node.allocation };
    return row(
      `Node ${node.name}`,
      node.pod,
      nodeValues,
      node.processes.length > 0 ? processes : offer,
      open,
    );
  });
}

/** @type {(run: Run, threads: ThreadRun[], columns: Columns, load: (node: RunNode) => void) => Table} */
function topologyTable(run, threads, columns, load) {
  const balance = columns.metrics.filter(({ key }) => key.endsWith("load_balance"));
  return {
    title: "Node, process, thread",
    columns: [
      THREAD_COUNT,
      ...knownColumns(
        [...columns.threads.filter(({ key }) => key !== "share"), ALLOWED_PUS],
        threads,
      ),
      ...knownColumns(
        balance,
        run.nodes.map((node) => node.metrics),
      ),
    ],
    rows: processRows(run, load, (thread) =>
      row(`Thread ${thread.tid}`, threadDetail(thread), thread),
    ),
  };
}

/**
 * PUs under their cores, where those are known. Each one's `share` is a part of the same whole.
 * @template {Pu & {cpu_seconds?: number}} P
 * @param {P[]} pus
 * @param {(pu: P) => (() => Row[]) | false} children
 * @param {(share: number | undefined) => object} otherValues
 * @returns {Row[]}
 */
function coreRows(pus, children, otherValues) {
  /** @type {(pu: P, whole: number | undefined) => Row} */
  const puRow = (pu, whole) =>
    row(
      `PU ${pu.pu}`,
      "",
      { ...otherValues(pu.share), parent_share: part(pu.share, whole) },
      children(pu),
    );
  return grouped(pus, (pu) => pu.core).flatMap(([core, siblings]) => {
    if (core === undefined) return siblings.map((pu) => puRow(pu, 1));
    const known = siblings.some((pu) => pu.share !== undefined);
    const share = known ? siblings.reduce((sum, pu) => sum + (pu.share ?? 0), 0) : undefined;
    const detail = `PU ${siblings.map((pu) => pu.pu).join(", ")}`;
    return row(`Core ${core}`, detail, { ...otherValues(share), parent_share: share }, () =>
      siblings.map((pu) => puRow(pu, share)),
    );
  });
}

/** @type {(share: number | undefined, whole: number | undefined) => number | undefined} */
function part(share, whole) {
  return share === undefined || !whole ? undefined : share / whole;
}

/** @type {(share: number | undefined, whole: number | undefined) => number | undefined} */
function times(share, whole) {
  return share === undefined || whole === undefined ? undefined : share * whole;
}

/** @type {(run: Run, cpuTime: Column[]) => Table} */
function puTable(run, cpuTime) {
  const rows = run.nodes.filter(hasPlacement).map((node) => {
    const values = (/** @type {number | undefined} */ share) => ({
      share,
      cpu_seconds: times(share, node.metrics.cpu_seconds),
    });
    const visitors = (/** @type {PuUsage} */ pu) =>
      pu.visits.map(({ process, thread, nodeShare }) =>
        row(`Thread ${thread.tid}`, joined(processLabel(process), threadDetail(thread)), {
          ...values(nodeShare),
          parent_share: part(nodeShare, pu.share),
        }),
      );
    const cores = () =>
      coreRows(
        usageOf(run, node).pus,
        (pu) => pu.visits.length > 0 && (() => visitors(pu)),
        values,
      );
    return row(`Node ${node.name}`, node.pod, values(1), cores);
  });
  return { title: "Node, core, PU, thread", columns: [PARENT_SHARE, NODE_SHARE, ...cpuTime], rows };
}

/** @type {(run: Run, threads: ThreadRun[], columns: Columns, load: (node: RunNode) => void) => Table} */
function threadTable(run, threads, columns, load) {
  /** @type {(thread: ThreadRun, node: RunNode) => Row} */
  const threadRow = (thread, node) => {
    const visited = thread.pus ?? [];
    const main = visited.length
      ? visited.reduce((most, visit) => (visit.share > most.share ? visit : most))
      : undefined;
    const cores = () => {
      const pus = visited.map((visit) => ({
        ...visit,
        core: usageOf(run, node).byNumber.get(visit.pu)?.core,
      }));
      return coreRows(
        pus,
        () => false,
        (share) => ({ cpu_seconds: times(share, thread.cpu_seconds) }),
      );
    };
    const values = {
      ...thread,
      main_pu: main?.pu,
      main_share: main?.share,
      pu_count: visited.length || undefined,
    };
    return row(`Thread ${thread.tid}`, threadDetail(thread), values, main && cores);
  };
  return {
    title: "Node, process, thread, core, PU",
    columns: [
      ...knownColumns(
        columns.threads.filter(({ key }) => ["cpu_seconds", "share", "migrations"].includes(key)),
        threads,
      ),
      column("pu_count", "PUs used", "NUMBER", "How many PUs the thread ran on."),
      column("main_pu", "Main PU", "NUMBER", "Where it spent the most CPU time."),
      column("main_share", "On main PU", "RATIO", "The part of its CPU time that it spent there."),
      PARENT_SHARE,
      ...knownColumns([ALLOWED_PUS], threads),
    ],
    rows: processRows(run, load, threadRow),
  };
}

/** @type {(regions: Region[], columns: Columns) => Table} */
function regionTable(regions, columns) {
  const details = [
    column("level", "Level", "NUMBER", "How deeply the region is nested in others."),
    column("ancestor_thread", "Ancestor", "NUMBER", "The number of the thread that started it."),
    column("kind", "Kind", "TEXT", "Parallel or teams."),
    column("invoker", "Invoker", "TEXT", "Whether the program or the runtime calls its code."),
    column("address", "Address", "TEXT", "Where its code starts."),
  ];
  // A column of its own, since a long name would push it out of the first.
  const rows = regions.map((region) =>
    row(
      region.function,
      region.location,
      region.location ? { ...region, source: region.location.split("/").at(-1) } : region,
    ),
  );
  return {
    title: "Region",
    columns: knownColumns(
      [SOURCE, ...columns.regions, ...details],
      rows.map(({ values }) => values),
    ),
    rows,
  };
}
