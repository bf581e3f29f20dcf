// Values for people, written as the class Formats writes them. An unknown value is "".

/** @type {(value: number) => string} */
function seconds(value) {
  const size = Math.abs(value);
  if (size >= 10000) {
    const minutes = Math.round(value / 60);
    return `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")} min`;
  }
  if (size === 0 || size >= 0.1) return `${value.toFixed(size < 100 ? 2 : 1)} s`;
  const [scale, unit] =
    size >= 0.9995e-3 ? [1e3, "ms"] : size >= 0.9995e-6 ? [1e6, "µs"] : [1e9, "ns"];
  return `${Number((value * scale).toPrecision(3))} ${unit}`;
}

/** @type {(ratio: number) => string} */
function percent(ratio) {
  return `${(ratio * 100).toFixed(1)}%`;
}

/** @type {(ratio: number) => string} */
function wholePercent(ratio) {
  return ratio > 0 && ratio < 0.005 ? "<1%" : `${Math.round(ratio * 100)}%`;
}

/** @type {(value: Value | null, unit: Unit) => string} */
function formatted(value, unit) {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return value;
  if (unit === "SECONDS") return seconds(value);
  if (unit === "RATIO") return percent(value);
  if (unit === "FACTOR") return `${value.toFixed(2)}x`;
  return value.toFixed(Number.isInteger(value) ? 0 : 2);
}

/** @type {(count: number, noun: string) => string} */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {(...parts: (string | false | undefined)[]) => string} */
function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** @type {(node: RunNode) => string} */
function nodeLabel({ name, pod }) {
  return joined(name, pod);
}

/** @type {(process: ProcessRun) => string} */
function processLabel({ rank, pid }) {
  if (rank !== undefined) return `Rank ${rank}`;
  return pid === undefined ? "Process" : `Process ${pid}`;
}

/** @type {(thread: ThreadRun) => string} */
function threadDetail({ name, omp_thread }) {
  return joined(name, omp_thread !== undefined && `OpenMP ${omp_thread}`);
}

/** @type {(text: string, most: number) => string} */
function shortened(text, most) {
  return text.length <= most ? text : `${text.slice(0, most / 2)}…${text.slice(1 - most / 2)}`;
}
