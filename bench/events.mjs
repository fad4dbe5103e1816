import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { rpc } from "../scripts/rpc.mjs";
import { binary } from "../scripts/scratch.mjs";
import { median, projectWith, prompts } from "./project.mjs";
import { table } from "./table.mjs";

const timed = async (work) => {
  const started = performance.now();
  const result = await work();
  return { ms: performance.now() - started, result };
};

/** Tool events at 500 memories, each with cues, through the running server and through a process. */
export const benchEvents = async () => {
  const { cwd, env, store, records } = projectWith(500);
  writeFileSync(
    store,
    JSON.stringify(
      records.map((record, at) => ({ ...record, paths: [`src/part${at % 100}/**/*.ts`], when: [`cue${at}`] })),
    ),
  );
  const child = spawn(process.execPath, [binary, "mcp"], { cwd, env });
  const { request } = rpc({ child });
  const node = (args, input) => spawnSync(process.execPath, args, { cwd, env, input, encoding: "utf8" }).stdout;

  // A new conversation each time, so that there is always a block to send and a note to write.
  const event = (round, tool_name, more = {}) => ({
    ...{ hook_event_name: "PostToolUse", session_id: randomUUID(), cwd, tool_name, ...more },
    tool_input: { file_path: `${cwd}/src/part${round}/cache.ts`, new_string: prompts[round].text.slice(0, 600) },
  });
  const served = async (fields) =>
    JSON.stringify(await request("tools/call", { name: "on_event", arguments: { agent: "claude", ...fields } }));
  const hook = (fields) => node([binary, "hook", "claude"], JSON.stringify(fields));
  const paths = {
    "`node -e 0`": () => node(["-e", "0"]),
    "A read, through the server": (round) => served(event(round, "Read")),
    "An edit, through the server": (round) => served(event(round, "Edit")),
    "A read, through `hook`": (round) => hook(event(round, "Read")),
    "An edit, through `hook`": (round) => hook(event(round, "Edit")),
    "A read of 0.5 MB, through `hook`": (round) => hook(event(round, "Read", { tool_response: "line\n".repeat(1e5) })),
    "A read of 5 MB, through `hook`": (round) => hook(event(round, "Read", { tool_response: "line\n".repeat(1e6) })),
  };
  const times = Object.keys(paths).map(() => []);
  for (let round = 0; round < 31; round++) {
    for (const [column, path] of Object.values(paths).entries()) {
      const { ms, result } = await timed(() => path(round));
      if (column > 0 && !result.includes("Project Context")) throw new Error(`Nothing was recalled: ${result}`);
      times[column].push(ms);
    }
  }
  child.stdin.end();
  table(
    "Tool events, 500 memories",
    ["Path", "ms", "times `node -e 0`"],
    Object.keys(paths).map((name, column) => [
      name,
      median(times[column]).toFixed(1),
      (median(times[column]) / median(times[0])).toFixed(2),
    ]),
  );
};
