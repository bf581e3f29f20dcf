import { writeFileSync } from "node:fs";
import { cluster } from "./cluster.js";
import { job } from "./job.js";
import { node } from "./node.js";
import { pipeline } from "./pipeline.js";

for (const [name, dashboard] of Object.entries({ cluster, job, node, pipeline })) {
  writeFileSync(`json/${name}.json`, JSON.stringify(dashboard, null, 2) + "\n");
}
