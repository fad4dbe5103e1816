import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ManagedRuntime } from "effect";
import { Volume } from "memfs";
import { poolName } from "../scripts/pool-name.mjs";
import { asRecords } from "./scoring.mjs";
import { importSource } from "./source.mjs";
import { table } from "./table.mjs";

// The hook's own code, from reading the agent's event to writing its answer, on a disk in memory.
const { readHookEvent, claude, recallFor, answerOf, core, layerInMemory, layerCallbacks } = await importSource({
  "schema/agents/hook-events": "readHookEvent",
  "schema/agents/known/claude": "claude",
  "schema/agents/replies": "answerOf",
  "cli/hook/answer-event": "recallFor",
  "layers/hosts/core": "core",
  "layers/platform/in-memory": "layerInMemory",
  "layers/platform/notifier": "layerCallbacks",
});

const eventsOf = ({ prompt, steps }) => {
  const tool = (tool_name, tool_input) => ({ hook_event_name: "PostToolUse", tool_name, tool_input });
  return [
    { hook_event_name: "UserPromptSubmit", prompt },
    ...steps.map(({ path }) => tool("Read", { file_path: `/project/${path}` })),
    ...steps.map(({ path, words }) => tool("Edit", { file_path: `/project/${path}`, new_string: words })),
  ];
};

const play = async ({ memories, general, tasks }, hasCues, isPromptOnly) => {
  const records = asRecords(memories.map(({ id, content }) => ({ id, content, category: "project" }))).map(
    (record, at) => (hasCues ? { ...record, paths: memories[at].paths, when: memories[at].when } : record),
  );
  const volume = Volume.fromJSON({ [`/data/memory/${poolName("/project")}`]: JSON.stringify(records) });
  const platform = layerInMemory({ volume, cwd: "/project", env: { NANOCODER_DATA_DIR: "/data" } });
  const runtime = ManagedRuntime.make(core(platform, layerCallbacks()));
  const opening = (text) =>
    text
      .replace(/\s+/g, " ")
      .trim()
      .replace(/^(?:[-*+•]|\d{1,2}[.)]) /, "");
  const results = [];
  for (const task of tasks) {
    const session_id = randomUUID();
    let text = "";
    for (const fields of eventsOf(task).slice(0, isPromptOnly ? 1 : undefined)) {
      const event = readHookEvent("claude", claude.hook, { ...fields, session_id, cwd: "/project" });
      const answer = answerOf(await runtime.runPromise(recallFor(event)), event);
      text += answer && JSON.parse(answer).hookSpecificOutput.additionalContext;
    }
    const given = memories.filter(({ content }) => text.includes(`- ${opening(content)}\n`));
    const useful = new Set([...task.relevant, ...task.acceptable, ...general]);
    results.push({
      found:
        task.relevant.length > 0
          ? given.filter(({ id }) => task.relevant.includes(id)).length / task.relevant.length
          : undefined,
      given: given.length,
      useful: given.filter(({ id }) => useful.has(id)).length,
      tokens: text.length / 4,
    });
  }
  return results;
};

const summary = (results) => {
  const sum = (key, of = results) => of.reduce((total, result) => total + result[key], 0);
  const scored = results.filter(({ found }) => found !== undefined);
  return [
    (sum("found", scored) / scored.length).toFixed(3),
    (sum("useful") / sum("given")).toFixed(3),
    (sum("tokens") / results.length).toFixed(0),
  ].join(" ");
};

/** Plays each task of each set in a folder as a new conversation. docs/benchmarks.md gives the sets' shape. */
export const benchTasks = async (folder) => {
  const sets = readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  const modes = { "prompt alone": [false, true], bare: [false, false], "with cues": [true, false] };
  const played = [];
  for (const set of sets) played.push(await Promise.all(Object.values(modes).map((mode) => play(set, ...mode))));
  table(
    "Tasks: found, precision, tokens a task",
    ["Set", ...Object.keys(modes)],
    [
      ...sets.map(({ source }, at) => [source, ...played[at].map(summary)]),
      ["All", ...Object.keys(modes).map((_, mode) => summary(played.flatMap((set) => set[mode])))],
    ],
  );
};
