import { anyOf, board, toNode } from "./board.js";
import { figure, graph, list } from "./panels.js";

const byNode = (name: string) =>
  `max by (cluster, node) (pinwatch_node_${name}{cluster=~"$cluster"})`;
const age = `clamp_min(time() - ${byNode("last_sample_timestamp_seconds")}, 0)`;
const rateBy = (label: string, series: string) =>
  `sum by (${label}) (rate(${series}[$__rate_interval]))`;
const byReason = (name: string) =>
  `count by (reason) (max by (cluster, node, reason) (pinwatch_node_${name}{cluster=~"$cluster"}))`;

export const pipeline = board({
  name: "pipeline",
  title: "Pipeline health",
  description: "Whether Pinwatch itself sees everything, and keeps up.",
  variables: [anyOf("cluster", "Cluster", "pinwatch_node_last_sample_timestamp_seconds")],
  panels: [
    figure({
      title: "Nodes heard",
      description: "Nodes with a frame within the last minute.",
      unit: "none",
      width: 6,
      expr: `sum(${age} <= bool 60)`,
    }),
    figure({
      title: "Silent nodes",
      description: "Nodes that were heard before, and have no frame within the last minute.",
      unit: "none",
      width: 6,
      expr: `sum(${age} > bool 60)`,
      badFrom: 1,
    }),
    figure({
      title: "Blind collectors",
      description: "Collectors that cannot see every process, or its environment.",
      unit: "none",
      width: 6,
      expr: `sum(${byNode("blind")})`,
      badFrom: 1,
    }),
    figure({
      title: "Replicas down",
      description: "Replicas of the services that Prometheus cannot scrape.",
      unit: "none",
      width: 6,
      expr: `sum(1 - up{job="pinwatch"})`,
      badFrom: 1,
    }),
    graph({
      title: "Frames, by outcome",
      description:
        "Collectors send busy and unavailable frames again; the other refusals are lost.",
      unit: "ops",
      width: 12,
      lines: { "{{outcome}}": rateBy("outcome", "pinwatch_ingest_frames_total") },
    }),
    graph({
      title: "Lag",
      description: "How long records waited in Kafka. Past a minute, findings open no alerts.",
      unit: "s",
      width: 12,
      lines: {
        "{{stage}}": `${rateBy("stage", "pinwatch_analysis_delay_seconds_sum")} / (${rateBy("stage", "pinwatch_analysis_delay_seconds_count")} > 0)`,
      },
    }),
    list({
      title: "Nodes heard longest ago",
      description: "The age of each node's newest frame.",
      unit: "s",
      width: 8,
      expr: `topk(100, ${age})`,
      columns: { node: [toNode], cluster: [] },
      value: "Last frame",
      whenEmpty: "No nodes",
    }),
    list({
      title: "Why collectors are blind",
      description: "The row without a reason counts those that see everything.",
      unit: "none",
      width: 8,
      expr: byReason("blind"),
      columns: { reason: [] },
      value: "Nodes",
      whenEmpty: "No nodes",
    }),
    list({
      title: "Why switches are not traced",
      description:
        "Untraced, time on each PU is sampled and migrations have no distance. The row without a reason counts the traced nodes.",
      unit: "none",
      width: 8,
      expr: byReason("untraced"),
      columns: { reason: [] },
      value: "Nodes",
      whenEmpty: "No nodes",
    }),
    graph({
      title: "Losses",
      description:
        "Frames that collectors gave up on, records that a service could not read, and work for a job that failed.",
      unit: "ops",
      width: 8,
      lines: {
        "Dropped by collectors": `sum(max by (cluster, node) (rate(pinwatch_node_dropped_frames_total{cluster=~"$cluster"}[$__rate_interval])))`,
        "Dead letters": rateBy("", "pinwatch_analysis_dead_letters_total"),
        "Internal errors": rateBy("", "pinwatch_internal_errors_total"),
        "Unreadable statuses": rateBy("", "pinwatch_alert_unreadable_statuses_total"),
      },
    }),
    graph({
      title: "Left out",
      description:
        "Series beyond their budget, jobs and nodes beyond their limits, and threads beyond what a frame holds. Findings and alerts need no series.",
      unit: "short",
      width: 8,
      lines: {
        "Thread series": "sum(pinwatch_thread_series_over_budget)",
        "PU series": "sum(pinwatch_pu_series_over_budget)",
        Nodes: "sum(pinwatch_nodes_over_limit)",
        Jobs: "sum(pinwatch_jobs_over_limit)",
        Threads: `sum(${byNode("omitted_threads")})`,
      },
    }),
    graph({
      title: "Delivery to Alertmanager",
      description: "Open alerts are sent again every 30 s.",
      unit: "ops",
      width: 8,
      lines: {
        "Sent to {{alertmanager}}": rateBy("alertmanager", "pinwatch_alert_sent_total"),
        "Failed at {{alertmanager}}": rateBy("alertmanager", "pinwatch_alert_failures_total"),
      },
    }),
    graph({
      title: "Heap in use",
      description: "By replica.",
      unit: "bytes",
      width: 12,
      lines: {
        "{{instance}}": `sum by (instance) (jvm_memory_used_bytes{job="pinwatch", area="heap"})`,
      },
    }),
    graph({
      title: "Cores in use",
      description: "By replica.",
      unit: "short",
      width: 12,
      lines: {
        "{{instance}}": rateBy("instance", `process_cpu_seconds_total{job="pinwatch"}`),
      },
    }),
  ],
});
