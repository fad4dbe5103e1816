import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ManagedRuntime } from "effect";
import { Volume } from "memfs";
import { poolName } from "../scripts/pool-name.mjs";
import { asRecords } from "./scoring.mjs";
import { importSource } from "./source.mjs";
import { table } from "./table.mjs";

// Most of a run would go on the stack traces of missing files.
Error.stackTraceLimit = 0;

// The hook's own code, from reading the agent's event to writing its answer, on a disk in memory.
export const source = await importSource({
  "layers/agents/formats/hook-events": "readHookEvent",
  "layers/agents/known/claude": "claude",
  "layers/agents/formats/replies": "answerOf",
  "cli/hook/recall": "recallFor",
  "layers/hosts/core": "core",
  "layers/platform/in-memory": "layerInMemory",
  "layers/platform/notifier": "layerCallbacks",
  "layers/recall/action-ranking": "weights",
  "layers/recall/action-signals": "gatherEvidence",
  "layers/recall/memory-index": "addToIndex, emptyIndex",
  "layers/recall/prompt-ranking": "matchPrompt",
  "schema/recall/recall": "promptScoresOf",
  "schema/settings": "presets",
});
const { readHookEvent, claude, recallFor, answerOf, core, layerInMemory, layerCallbacks, presets } = source;

export const loadTasks = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));

export const recordsOf = ({ memories }, hasCues) =>
  asRecords(memories.map(({ id, content }) => ({ id, content, category: "project" }))).map((record, at) =>
    hasCues ? { ...record, paths: memories[at].paths, when: memories[at].when, before: memories[at].before } : record,
  );

export const asSent = (text) =>
  `- ${text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(?:[-*+•]|\d{1,2}[.)]) /, "")}\n`;

/** Scores a task by the text that arrived before its first edit, and by all that arrived. */
const score = ({ memories, general }, { relevant, acceptable }, early, all) => {
  const idsIn = (text) => memories.filter(({ content }) => text.includes(asSent(content))).map(({ id }) => id);
  const share = (ids) => relevant.filter((id) => ids.includes(id)).length / relevant.length;
  const sent = idsIn(all);
  const useful = sent.filter((id) => [relevant, acceptable, general].some((ids) => ids.includes(id))).length;
  return { found: share(sent), early: share(idsIn(early)), sent: sent.length, useful, tokens: all.length / 4 };
};

/** Plays each task of a set as a new conversation: the prompt, a read of each file, then an edit of each. */
export const play = async (set, hasCues, budget = 240) => {
  const volume = Volume.fromJSON({
    [`/data/memory/${poolName("/project")}`]: JSON.stringify(recordsOf(set, hasCues)),
    "/config/nanocoder-preferences.json": JSON.stringify({ semanticMemoryTokenBudget: budget }),
  });
  const env = { NANOCODER_DATA_DIR: "/data", NANOCODER_CONFIG_DIR: "/config" };
  const runtime = ManagedRuntime.make(core(layerInMemory({ volume, cwd: "/project", env }), layerCallbacks()));
  const tool = (tool_name, path, more) => ({
    hook_event_name: "PostToolUse",
    tool_name,
    tool_input: { file_path: `/project/${path}`, ...more },
  });
  const results = [];
  for (const task of set.tasks) {
    const session_id = randomUUID();
    const send = async (events) => {
      let text = "";
      for (const fields of events) {
        const event = readHookEvent("claude", claude.hook, { ...fields, session_id, cwd: "/project" });
        const answer = answerOf(await runtime.runPromise(recallFor(event)), event);
        text += answer && JSON.parse(answer).hookSpecificOutput.additionalContext;
      }
      return text;
    };
    const early = await send([{ prompt: task.prompt }, ...task.steps.map(({ path }) => tool("Read", path))]);
    const late = await send(task.steps.map(({ path, words }) => tool("Edit", path, { new_string: words })));
    results.push(score(set, task, early, early + late));
    // Logs would pile up, and a disk in memory is slow to list them.
    for (const name of volume.readdirSync("/data/memory"))
      if (!name.endsWith(".json")) volume.rmSync(`/data/memory/${name}`);
  }
  return results;
};

const allTheNotes = (set) => {
  const text = set.memories.map(({ content }) => asSent(content)).join("");
  return set.tasks.map((task) => score(set, task, text, text));
};

export const summary = (results) => {
  const sum = (key, of = results) => of.reduce((total, result) => total + result[key], 0);
  // A task that needs no memory has no share to find.
  const needing = results.filter(({ found }) => !Number.isNaN(found));
  return {
    found: sum("found", needing) / needing.length,
    early: sum("early", needing) / needing.length,
    precision: sum("useful") / sum("sent"),
    tokens: sum("tokens") / results.length,
  };
};

export const columns = ["found", "before an edit", "precision", "tokens a task"];
export const cells = ({ found, early, precision, tokens }) => [
  ...[found, early, precision].map((n) => n.toFixed(3)),
  tokens.toFixed(0),
];
export const modes = [
  ["with cues", true],
  ["bare", false],
];

/** Prints the figures at each preset budget, and gives the points of the chart. docs/reference/benchmarks.md gives the sets' shape. */
export const benchTasks = async (folder) => {
  const sets = loadTasks(folder);
  const points = [];
  const bySet = [];
  for (const [mode, hasCues] of modes) {
    for (const budget of presets.budget) {
      const played = [];
      for (const set of sets) played.push(await play(set, hasCues, budget));
      points.push({ mode, budget, ...summary(played.flat()) });
      if (budget === 240) bySet.push(...sets.map((set, at) => [set.source, mode, ...cells(summary(played[at]))]));
    }
  }
  points.push({ mode: "all the notes", budget: "", ...summary(sets.flatMap(allTheNotes)) });
  table(
    "Tasks, by budget",
    ["Memories", "budget", ...columns],
    points.map((point) => [point.mode, `${point.budget}`, ...cells(point)]),
  );
  table("Tasks, by set, at the default budget", ["Set", "Memories", ...columns], bySet);
  return points;
};
