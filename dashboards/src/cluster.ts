import { anyOf, board, pagesUrl, toJob, toPage } from "./board.js";
import { coreTime } from "./coreTime.js";
import { figure, graph, list } from "./panels.js";

const chosen = `pinwatch_job_info{cluster=~"$cluster", user=~"$user", namespace=~"$namespace"}`;

// While a job moves between two replicas, both may tell of it. Taking one keeps every sum right.
function withOwner(series: string, by = "job_id", info = chosen): string {
  return `max by (${by}) (${series}) * on (job_id) group_left (run_id, user, namespace, program) topk by (job_id) (1, ${info})`;
}

const waste = withOwner("rate(pinwatch_job_wasted_core_seconds_total[$__rate_interval])");
const used = withOwner("pinwatch_job_active_threads");
const cores = (use: string) => withOwner(`pinwatch_job_cores{use=~"${use}"}`, "job_id, use");
const findings = withOwner("pinwatch_finding_active", "job_id, kind, cause, severity, muted");
const wastedInAll = withOwner(
  "last_over_time(pinwatch_job_wasted_core_seconds_total[$__range])",
  "job_id",
  `last_over_time(${chosen}[$__range])`,
);

export const cluster = board({
  name: "cluster",
  title: "Cluster",
  description: "Which jobs and users waste cores, and what is wrong now.",
  variables: [
    anyOf("cluster", "Cluster", "pinwatch_job_info"),
    anyOf("user", "User", `pinwatch_job_info{cluster=~"$cluster"}`),
    anyOf("namespace", "Namespace", `pinwatch_job_info{cluster=~"$cluster"}`),
    pagesUrl(),
  ],
  panels: [
    coreTime(cores),
    figure({
      title: "Running jobs",
      description: "Jobs that were sampled within the last minute.",
      unit: "none",
      width: 4,
      expr: `count(${used})`,
    }),
    figure({
      title: "Cores granted",
      description: "Summed over the running jobs.",
      unit: "short",
      width: 4,
      expr: `sum(${cores(".+")})`,
    }),
    figure({
      title: "Cores in use",
      description: "CPU time over wall time, summed over the jobs.",
      unit: "short",
      width: 4,
      expr: `sum(${used})`,
    }),
    figure({
      title: "Cores doing useful work",
      description: "Those in use, less polling in MPI, spinning and garbage collection.",
      unit: "short",
      width: 4,
      expr: `sum(${cores("useful")})`,
    }),
    figure({
      title: "Cores wasted",
      description: "The core-seconds that the fixes would give back, each second.",
      unit: "short",
      width: 4,
      expr: `sum(${waste})`,
    }),
    figure({
      title: "Jobs with findings",
      description: "Jobs with an open warning or critical finding.",
      unit: "none",
      width: 4,
      expr: `count(group by (job_id) (${withOwner(`pinwatch_finding_active{severity!="info"}`)})) or 0 * count(${used})`,
      badFrom: 1,
    }),
    list({
      title: "Open findings",
      description: "Click a cause for its evidence and its fix.",
      unit: "none",
      width: 24,
      expr: findings,
      columns: {
        job_id: [toJob],
        severity: [],
        kind: [],
        cause: [toPage],
        user: [],
        namespace: [],
        program: [],
        muted: [],
        run_id: [],
      },
      whenEmpty: "No open findings",
    }),
    graph({
      title: "Cores wasted, by user",
      description: "The ten users or namespaces that waste most at each moment.",
      unit: "short",
      width: 12,
      lines: { "{{user}} {{namespace}}": `topk(10, sum by (user, namespace) (${waste}) > 0)` },
    }),
    graph({
      title: "Cores wasted, by job",
      description: "The ten jobs that waste most at each moment.",
      unit: "short",
      width: 12,
      lines: { "{{job_id}}": `topk(10, ${waste} > 0)` },
    }),
    list({
      title: "Users who wasted most",
      description: "Over the whole lives of their jobs that ran in this time range.",
      unit: "s",
      width: 10,
      expr: `topk(50, sum by (user, namespace) (${wastedInAll}) > 0)`,
      columns: { user: [], namespace: [] },
      value: "Wasted core time",
      whenEmpty: "Nothing wasted",
    }),
    list({
      title: "Jobs that wasted most",
      description: "Over the whole lives of the jobs that ran in this time range.",
      unit: "s",
      width: 14,
      expr: `topk(50, ${wastedInAll} > 0)`,
      columns: { job_id: [toJob, toPage], user: [], namespace: [], program: [], run_id: [] },
      value: "Wasted core time",
      whenEmpty: "Nothing wasted",
    }),
    graph({
      title: "Open findings, by kind",
      description: "Of every severity.",
      unit: "none",
      width: 24,
      lines: { "{{kind}}": `count by (kind) (${findings})` },
    }),
  ],
});
