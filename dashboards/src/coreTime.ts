// The panel that shows where granted core time goes.
import * as common from "@grafana/grafana-foundation-sdk/common";
import { graph } from "./panels.js";

/** From the bottom of the stack to its top. */
const uses = [
  { id: "useful", title: "Useful", color: "green" },
  { id: "mpi", title: "MPI", color: "blue" },
  { id: "spinning", title: "OpenMP and spinning", color: "orange" },
  { id: "garbage-collection", title: "Garbage collection", color: "purple" },
  { id: "unknown", title: "Running, use unknown", color: "yellow" },
  { id: "queueing", title: "Queueing", color: "red" },
  { id: "idle", title: "Idle", color: "gray" },
];

/** `cores` gives the query for the series of `pinwatch_job_cores` whose use matches a pattern. */
export function coreTime(cores: (use: string) => string) {
  // A use that no job has has no series.
  const orZero = (use: string) => `sum(${cores(use)}) or 0 * sum(${cores(".+")})`;
  const panel = graph({
    title: "Where the granted cores go",
    description:
      "The parts add up to the granted cores. Queueing is cores that stand idle while threads wait for a PU. The use is unknown where the kernel allows no sampling.",
    unit: "short",
    width: 24,
    lines: Object.fromEntries(uses.map((use) => [use.title, orZero(use.id)])),
  })
    .stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal))
    .fillOpacity(70)
    .lineWidth(0);
  for (const use of uses) {
    panel.overrideByName(use.title, [
      { id: "color", value: { mode: "fixed", fixedColor: use.color } },
    ]);
  }
  return panel;
}
