import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { chart } from "./chart.mjs";
import { benchEvents, benchServer } from "./events.mjs";
import { benchDaemon, benchWarm } from "./library.mjs";
import { benchGrowth, benchStartUp, benchTeam, benchTranscript } from "./processes.mjs";
import { benchQuality } from "./quality.mjs";

// These score sets that are not part of the project, and take their path. `chart` redraws the picture in the docs.
const withSets = {
  tasks: async (path) => (await import("./tasks.mjs")).benchTasks(path),
  replays: async (path) => (await import("./replays.mjs")).benchReplays(path),
  fit: async (path) => (await import("./fit.mjs")).benchFit(path),
  chart: async (path) => writeFileSync("docs/reference/recall.svg", chart(await withSets.tasks(path))),
  conversations: async (path) => (await import("./conversations.mjs")).benchConversations(path),
};
const [first, path] = process.argv.slice(2);
if (Object.hasOwn(withSets, first ?? "") && path !== undefined) {
  console.log("The sets are model-labelled.");
  await withSets[first](path);
  process.exit(0);
}

// With no argument, runs every part.
const parts = {
  quality: benchQuality,
  "start-up": benchStartUp,
  events: benchEvents,
  server: benchServer,
  warm: benchWarm,
  growth: benchGrowth,
  team: benchTeam,
  daemon: benchDaemon,
  transcript: benchTranscript,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (!chosen.every((name) => Object.hasOwn(parts, name))) {
  console.error(`Choose from: ${Object.keys(parts).join(", ")}, or ${Object.keys(withSets).join(", ")} with a path`);
  process.exit(2);
}
console.log(`Node ${process.version} on ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}`);
console.log("The evaluation sets are model-written and model-labelled.");
for (const name of chosen) await parts[name]();
