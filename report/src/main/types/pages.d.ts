// The types of the pages' scripts. A run is the document that RunJson writes.

type Child = Node | string | false | undefined;
type Value = number | string | undefined;
type Unit = "NUMBER" | "SECONDS" | "RATIO" | "FACTOR" | "TEXT";
type Metrics = Record<string, number | undefined>;
type Moment = Metrics & { seconds: number; core_time?: Metrics };

interface Run {
  name: string;
  metrics: Metrics;
  nodes: RunNode[];
  regions?: Region[];
  timeline?: Moment[];
}

interface RunNode {
  name: string;
  pod?: string;
  allocation?: string;
  metrics: Metrics;
  pus?: Pu[];
  processes: ProcessRun[];
}

interface Pu {
  pu: number;
  core?: number;
  l3?: number;
  numa?: number;
  package?: number;
  share?: number;
}

interface ProcessRun {
  pid?: number;
  rank?: number;
  name?: string;
  metrics: Metrics;
  threads: ThreadRun[];
}

interface ThreadRun {
  tid: number;
  name?: string;
  omp_thread?: number;
  cpu_seconds?: number;
  wait_seconds?: number;
  share?: number;
  pus?: { pu: number; share: number }[];
}

interface Region {
  function: string;
  location?: string;
}

interface PlacedThread {
  process: ProcessRun;
  thread: ThreadRun;
}

/** A thread's time on one PU, as a part of the thread's CPU time and of the node's. */
interface Visit extends PlacedThread {
  share: number;
  nodeShare?: number;
}

interface PuUsage extends Pu {
  visits: Visit[];
  /** Working threads, each counted by the part of its time that it spent here. */
  threads: number;
  /** How many threads waited for it, on average. */
  queue?: number;
  cpu_seconds?: number;
  /** CPU time over wall time. */
  use?: number;
}

interface Usage {
  pus: PuUsage[];
  byNumber: Map<number, PuUsage>;
  threads: PlacedThread[];
}

interface Column {
  key: string;
  title: string;
  explanation: string;
  unit: Unit;
}

type Columns = Record<"metrics" | "threads" | "regions" | "core_time", Column[]>;

interface Row {
  label: string;
  detail?: string;
  values: Record<string, Value>;
  children?: () => Row[];
  /** What a click on it does. */
  action?: () => void;
  /** Whether it starts open. By default, only an only child does. */
  open?: boolean;
}

interface Table {
  title: string;
  columns: Column[];
  rows: Row[];
}

/** A row in its place among the visible ones. A leaf is neither open nor closed. */
interface Line {
  row: Row;
  path: string;
  parent: string;
  level: number;
  open?: boolean;
}

/** One run of several, in the plots. */
interface Point {
  name: string;
  threads?: number;
  speedup?: number;
  efficiency?: number;
}
