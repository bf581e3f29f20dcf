// Turns a node's threads, each with its PUs, into its PUs, each with its threads.

/** A PU or a thread with less than this part of the busiest one's time is not at work. */
const WORKING_SHARE = 0.1;

/** A PU is crowded when this many threads wait for it, on average. */
const CROWDED_QUEUE = 0.25;

/** @type {WeakMap<RunNode, Usage>} */
const usages = new WeakMap();

/** @type {(run: Run, node: RunNode) => Usage} */
function usageOf(run, node) {
  const usage =
    usages.get(node) ?? measureUsage(node, node.metrics.wall_seconds ?? run.metrics.wall_seconds);
  usages.set(node, usage);
  return usage;
}

/** @type {(node: RunNode, wall: number | undefined) => Usage} */
function measureUsage(node, wall) {
  /** @type {Map<number, PuUsage>} */
  const byNumber = new Map(
    (node.pus ?? []).map((pu) => [pu.pu, { ...pu, visits: [], threads: 0 }]),
  );
  const threads = node.processes.flatMap((process) =>
    process.threads.filter((thread) => thread.pus).map((thread) => ({ process, thread })),
  );

  const total = threads.reduce((sum, { thread }) => sum + (weightOf(thread) ?? 0), 0);
  for (const { process, thread } of threads) {
    const weight = weightOf(thread);
    for (const { pu: number, share } of thread.pus ?? []) {
      const pu = byNumber.get(number) ?? { pu: number, visits: [], threads: 0 };
      byNumber.set(number, pu);
      const nodeShare = weight === undefined || !total ? undefined : (weight * share) / total;
      pu.visits.push({ process, thread, share, nodeShare });

      if (wall && thread.wait_seconds !== undefined) {
        pu.queue = (pu.queue ?? 0) + (thread.wait_seconds * share) / wall;
      }
    }
  }
  const pus = Array.from(byNumber.values()).sort(inMachineOrder);
  const cpu = node.metrics.cpu_seconds;
  for (const pu of pus) {
    if (total) pu.share ??= pu.visits.reduce((sum, visit) => sum + (visit.nodeShare ?? 0), 0);
    if (pu.share !== undefined && cpu !== undefined) pu.cpu_seconds = pu.share * cpu;
    if (pu.cpu_seconds !== undefined && wall) pu.use = Math.min(1, pu.cpu_seconds / wall);
  }
  const busiest = largest(pus, (pu) => pu.share);
  for (const pu of pus) {
    if ((pu.share ?? 0) >= busiest * WORKING_SHARE) pu.threads = workingThreads(pu.visits);
  }
  return { pus, byNumber, threads };
}

/**
 * Threads are compared with the others on their PU, since those that share one get little time.
 * @type {(visits: Visit[]) => number}
 */
function workingThreads(visits) {
  const least = largest(visits, (visit) => visit.nodeShare) * WORKING_SHARE;
  const working = visits.filter((visit) => (visit.nodeShare ?? 0) >= least);
  return Math.round(working.reduce((sum, visit) => sum + visit.share, 0));
}

/** @type {<T>(items: T[], value: (item: T) => number | undefined) => number} */
function largest(items, value) {
  return items.reduce((most, item) => Math.max(most, value(item) ?? 0), 0);
}

/** @type {(thread: ThreadRun) => number | undefined} */
function weightOf(thread) {
  return thread.cpu_seconds ?? thread.share;
}

/** @type {(a: Pu, b: Pu) => number} */
function inMachineOrder(a, b) {
  const order = (/** @type {"package" | "numa" | "l3" | "core"} */ level) =>
    (a[level] ?? 0) - (b[level] ?? 0);
  return order("package") || order("numa") || order("l3") || order("core") || a.pu - b.pu;
}

/** @type {(pu: PuUsage) => boolean} */
function isCrowded(pu) {
  return pu.threads > 1 && (pu.queue ?? 0) >= CROWDED_QUEUE;
}

/**
 * The page of a large job holds only some nodes' threads.
 * @type {(node: RunNode) => boolean}
 */
function isLoaded(node) {
  return !node.metrics.threads || node.processes.some((process) => process.threads.length > 0);
}

/** @type {(node: RunNode) => boolean} */
function hasPlacement(node) {
  return (
    (node.pus ?? []).some((pu) => pu.share !== undefined) ||
    node.processes.some((process) => process.threads.some((thread) => thread.pus))
  );
}

/**
 * The PUs of a list such as `0-3,8`.
 * @type {(list: string) => Set<number>}
 */
function puSet(list) {
  const pus = new Set();
  for (const range of list.split(",").filter(Boolean)) {
    const [first, last = first] = range.split("-").map(Number);
    for (let pu = first; pu <= last; pu++) pus.add(pu);
  }
  return pus;
}

/**
 * Map.groupBy does this, but the browsers of cluster desktops are often older than it.
 * @type {<T, K>(items: T[], key: (item: T) => K) => [K, T[]][]}
 */
function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  }
  return Array.from(groups);
}
