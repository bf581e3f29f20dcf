import { board, oneOf, toJob } from "./board.js";
import { bands, figure, graph, list } from "./panels.js";

const ofNode = `{cluster="$cluster", node="$node"}`;
const heard = "pinwatch_node_last_sample_timestamp_seconds";
const jobs = `max by (job_id) (pinwatch_job_node_active_threads${ofNode})`;
const pus = `max by (numa, pu) (pinwatch_pu_busy_ratio${ofNode})`;

const budget = "PUs have series within a budget, which goes first to nodes with findings.";

export const node = board({
  name: "node",
  title: "Node",
  description: "How busy each PU of one node is, and which jobs run there.",
  variables: [
    oneOf("cluster", "Cluster", heard),
    oneOf("node", "Node", `${heard}{cluster="$cluster"}`),
  ],
  panels: [
    figure({
      title: "Busy",
      description: "The mean over the node's PUs, whatever runs on them.",
      unit: "percentunit",
      width: 8,
      expr: `max(pinwatch_node_busy_ratio${ofNode})`,
    }),
    figure({
      title: "Jobs",
      description: "Jobs that run here now.",
      unit: "none",
      width: 8,
      expr: `count(${jobs}) or 0 * max(pinwatch_node_busy_ratio${ofNode})`,
    }),
    figure({
      title: "Last frame",
      description: "The age of the newest frame that the analysis has seen.",
      unit: "s",
      width: 8,
      expr: `clamp_min(time() - max(${heard}${ofNode}), 0)`,
      badFrom: 60,
    }),
    bands({
      title: "PU occupancy",
      description: `How busy each PU was. ${budget}`,
      unit: "percentunit",
      width: 24,
      expr: pus,
      legend: "{{pu}}",
    }).height(14),
    graph({
      title: "Occupancy by NUMA node",
      description: `The mean over its PUs. ${budget}`,
      unit: "percentunit",
      width: 12,
      lines: { "NUMA node {{numa}}": `avg by (numa) (${pus})` },
    }),
    graph({
      title: "Active threads, by job",
      description: "The PUs that each job keeps busy here.",
      unit: "short",
      width: 12,
      lines: { "{{job_id}}": `topk(20, ${jobs})` },
    }),
    list({
      title: "Jobs on this node",
      description: "Click a job for its threads and findings.",
      unit: "short",
      width: 24,
      expr: `${jobs} * on (job_id) group_left (user, namespace, program) topk by (job_id) (1, pinwatch_job_info)`,
      columns: { job_id: [toJob], user: [], namespace: [], program: [] },
      value: "Active threads",
      whenEmpty: "No jobs",
    }),
  ],
});
