import { anyOf, board, oneOf, pagesUrl, toNode, toPage } from "./board.js";
import { coreTime } from "./coreTime.js";
import { bands, figure, graph, list, matrix } from "./panels.js";

const ofJob = `{job_id="$job_id"}`;
const ofThreads = `{job_id="$job_id", node=~"$node", rank=~"$rank"}`;
const now = (name: string) => `max(pinwatch_job_${name}${ofJob})`;
const rate = (name: string) => `rate(pinwatch_job_${name}_total${ofJob}[$__rate_interval])`;
const threads = (name: string) =>
  `max by (node, rank, thread) (pinwatch_thread_${name}${ofThreads})`;
const regions = (name: string) => `max by (function, address) (pinwatch_region_${name}${ofJob})`;

const budget = "Threads have series within a budget; the job's own page has them all.";
const probe = "Needs the OpenMP probe.";

export const job = board({
  name: "job",
  title: "Job",
  description: "Where one job's threads run, and what that costs.",
  variables: [
    oneOf("job_id", "Job", "pinwatch_job_info"),
    anyOf("node", "Node", `pinwatch_job_node_active_threads${ofJob}`),
    anyOf("rank", "Rank", `pinwatch_thread_cpu_ratio{job_id="$job_id", node=~"$node"}`),
    pagesUrl(),
  ],
  panels: [
    coreTime((use) => `max by (use) (pinwatch_job_cores{job_id="$job_id", use=~"${use}"})`),
    figure({
      title: "Useful balance",
      description:
        "The peers' mean useful time over the most of any. Polling and spinning do not count.",
      unit: "percentunit",
      width: 4,
      expr: now("useful_load_balance_ratio"),
    }),
    figure({
      title: "Parallel efficiency",
      description: "The part of their time in which the peers do useful work.",
      unit: "percentunit",
      width: 4,
      expr: now("parallel_efficiency_ratio"),
    }),
    figure({
      title: "Active threads",
      description: "CPU time over wall time: the PUs that the job keeps busy.",
      unit: "short",
      width: 4,
      expr: now("active_threads"),
    }),
    figure({
      title: "Workers",
      description: "Threads that do a real part of the work.",
      unit: "none",
      width: 4,
      expr: now("workers"),
    }),
    figure({
      title: "Wait",
      description: "The part of their demand that the workers spend waiting for a PU.",
      unit: "percentunit",
      width: 4,
      expr: now("wait_ratio"),
      badFrom: 0.2,
    }),
    figure({
      title: "Wasted core time",
      description: "Summed over the job's findings, since it started.",
      unit: "s",
      width: 4,
      expr: now("wasted_core_seconds_total"),
    }),
    list({
      title: "Open findings",
      description: "Click a cause for its evidence and its fix.",
      unit: "none",
      width: 14,
      expr: `max by (job_id, run_id, severity, kind, cause, muted) (pinwatch_finding_active${ofJob})`,
      columns: { job_id: [], severity: [], kind: [], cause: [toPage], muted: [], run_id: [] },
      whenEmpty: "No open findings",
    }),
    list({
      title: "Nodes",
      description: "The PUs that the job keeps busy on each.",
      unit: "short",
      width: 10,
      expr: `max by (cluster, node) (pinwatch_job_node_active_threads${ofJob})`,
      columns: { node: [toNode], cluster: [] },
      value: "Active threads",
      whenEmpty: "Not running",
    }),
    graph({
      title: "Efficiency",
      description: "Parallel efficiency is useful balance times communication efficiency.",
      unit: "percentunit",
      width: 8,
      lines: {
        "Useful balance": now("useful_load_balance_ratio"),
        "Communication efficiency": now("communication_efficiency_ratio"),
        "Parallel efficiency": now("parallel_efficiency_ratio"),
      },
    }),
    graph({
      title: "CPU balance, wait and pinning",
      description:
        "Mean over most CPU time among peers; the workers' wait over their demand; workers bound within one core. Threads that spin look balanced here.",
      unit: "percentunit",
      width: 8,
      lines: {
        "CPU balance": now("load_balance_ratio"),
        Wait: now("wait_ratio"),
        Pinned: now("pinned_ratio"),
      },
    }),
    graph({
      title: "Migrations a second, by distance",
      description:
        "By the widest boundary crossed; smt is harmless. Distances need the switch trace.",
      unit: "short",
      width: 8,
      lines: {
        all: `max(${rate("migrations")})`,
        "{{distance}}": `max by (distance) (${rate("traced_migrations")})`,
      },
    }),
    graph({
      title: "Active threads, by rank",
      description: `The CPU time of each rank's threads over wall time. ${budget}`,
      unit: "short",
      width: 24,
      lines: { "{{node}} rank {{rank}}": `sum by (node, rank) (${threads("cpu_ratio")})` },
    }),
    bands({
      title: "Running, by rank and thread",
      description: `The part of the time that each thread ran. ${budget}`,
      unit: "percentunit",
      width: 12,
      expr: threads("cpu_ratio"),
      legend: "{{node}} {{rank}}/{{thread}}",
    }),
    bands({
      title: "Waiting, by rank and thread",
      description: `The part of the time that each thread waited for a PU. ${budget}`,
      unit: "percentunit",
      width: 12,
      expr: threads("wait_ratio"),
      legend: "{{node}} {{rank}}/{{thread}}",
    }),
    matrix({
      title: "Thread × PU",
      description: `The part of the last seconds that each thread (node/rank/thread) ran on each PU. A diagonal is pinned, a column is stacked, and a row is hopping. ${budget}`,
      unit: "percentunit",
      width: 24,
      expr: `max by (thread, pu) (label_join(pinwatch_thread_pu_ratio${ofThreads}, "thread", "/", "node", "rank", "thread"))`,
      down: "thread",
      along: "pu",
    }),
    graph({
      title: "Overhead of OpenMP regions",
      description: `Synchronisation over wall time, in the regions that lose most. ${probe}`,
      unit: "percentunit",
      width: 12,
      lines: { "{{function}} {{address}}": regions("overhead_ratio") },
    }),
    list({
      title: "What balancing a region would gain",
      description: `How many times faster the whole job would run. ${probe}`,
      unit: "short",
      width: 12,
      expr: regions("global_speedup_ratio"),
      columns: { function: [], address: [] },
      value: "Speedup",
      whenEmpty: "No regions",
    }),
  ],
});
