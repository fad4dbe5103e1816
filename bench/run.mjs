import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { chart } from "./chart.mjs";
import { benchDaemon, benchWarm } from "./library.mjs";
import { benchGrowth, benchStartUp, benchTranscript } from "./processes.mjs";
import { benchQuality } from "./quality.mjs";

// With no argument, runs every part. `chart` redraws the picture in the docs.
const parts = {
  quality: benchQuality,
  "start-up": benchStartUp,
  warm: benchWarm,
  growth: benchGrowth,
  daemon: benchDaemon,
  transcript: benchTranscript,
};
const extras = { chart: async () => writeFileSync("docs/recall.svg", chart(await benchQuality())) };

const all = { ...parts, ...extras };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (!chosen.every((name) => Object.hasOwn(all, name))) {
  console.error(`Choose from: ${Object.keys(all).join(", ")}`);
  process.exit(2);
}
console.log(`Node ${process.version} on ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}`);
console.log("The evaluation sets are model-written and model-labelled.");
for (const name of chosen) await all[name]();
