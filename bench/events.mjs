import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { rpc } from "../scripts/rpc.mjs";
import { binary } from "../scripts/scratch.mjs";
import { median, projectWith, prompts } from "./project.mjs";
import { importSource } from "./source.mjs";
import { table } from "./table.mjs";

const timed = async (work) => {
  const started = performance.now();
  const result = await work();
  return { ms: performance.now() - started, result };
};

/** Each agent's prompt event, and its event after a read. */
const shapes = {
  claude: ["UserPromptSubmit", "PostToolUse", "Read", (path) => ({ file_path: path })],
  codex: ["UserPromptSubmit", "PostToolUse", "Bash", (path) => ({ command: `cat ${path}` })],
  copilot: ["UserPromptSubmit", "PostToolUse", "Read", (path) => ({ path })],
  cursor: ["beforeSubmitPrompt", "postToolUse", "Read", (path) => ({ file_path: path })],
  gemini: ["BeforeAgent", "AfterTool", "read_file", (path) => ({ file_path: path })],
  nanocoder: ["UserPromptSubmit", "PostToolUse", "read_file", (path) => ({ path })],
  opencode: ["UserPromptSubmit", "PostToolUse", "read", (path) => ({ filePath: path })],
  pi: ["UserPromptSubmit", "PostToolUse", "read", (path) => ({ path })],
  qwen: ["UserPromptSubmit", "PostToolUse", "read_file", (path) => ({ file_path: path })],
};

/** Each agent's event before a shell command, and its shell tool. */
const attempts = {
  claude: ["PreToolUse", "Bash"],
  codex: ["PreToolUse", "Bash"],
  copilot: ["PreToolUse", "Bash"],
  cursor: ["preToolUse", "Shell"],
  gemini: ["BeforeTool", "run_shell_command"],
  nanocoder: ["PreToolUse", "execute_bash"],
  opencode: ["PreToolUse", "bash"],
  pi: ["PreToolUse", "bash"],
  qwen: ["PreToolUse", "run_shell_command"],
};

const short = prompts.filter(({ kind }) => kind !== "long");

/** 500 memories, each with cues, and a file for each glob. */
const cuedProject = () => {
  const project = projectWith(500);
  const cued = project.records.map((record, at) => ({
    ...record,
    paths: [`src/part${at % 100}/**/*.ts`],
    when: [`cue${at}`],
    ...(at % 10 === 0 && { before: [`make deploy${at}`] }),
  }));
  writeFileSync(project.store, JSON.stringify(cued));
  for (let at = 0; at < 100; at++) {
    mkdirSync(`${project.cwd}/src/part${at}`, { recursive: true });
    writeFileSync(`${project.cwd}/src/part${at}/cache.ts`, "");
  }
  return project;
};

const startServer = async ({ cwd, env }) => {
  const child = spawn(process.execPath, [binary, "mcp"], { cwd, env });
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  await rpc({ child }).request("initialize", params);
  return child;
};

const attemptOf = (agent, cwd, command) => {
  const [hook_event_name, tool_name] = attempts[agent];
  return {
    cwd,
    session_id: randomUUID(),
    conversation_id: randomUUID(),
    hook_event_name,
    tool_name,
    tool_input: { command },
  };
};

// A new conversation each time, so that there is always a block to send and a note to write.
const eventsOf = (agent, cwd, round) => {
  const [promptEvent, toolEvent, tool_name, input] = shapes[agent];
  const common = () => ({ cwd, session_id: randomUUID(), conversation_id: randomUUID() });
  return {
    prompt: { ...common(), hook_event_name: promptEvent, prompt: short.at(round % short.length).text },
    read: {
      ...common(),
      hook_event_name: toolEvent,
      tool_name,
      tool_input: input(`${cwd}/src/part${round % 100}/cache.ts`),
    },
    command: attemptOf(agent, cwd, `git status && npx vitest run src/part${round % 100}/cache.ts`),
  };
};

/** The whole `hook` process at 500 memories, with a server running and without one. */
export const benchEvents = async () => {
  const [served, alone] = [cuedProject(), cuedProject()];
  const server = await startServer(served);
  const node = ({ cwd, env }, args, input) =>
    timed(() => spawnSync(process.execPath, args, { cwd, env, input: JSON.stringify(input), encoding: "utf8" }).stdout);
  const rows = [];
  for (const agent of Object.keys(shapes)) {
    // An event that the hook ignores is silent too, so first prove that this one can be held.
    const held = await node(alone, [binary, "hook", agent], attemptOf(agent, alone.cwd, "make deploy0"));
    if (!held.result.includes("Nothing ran")) throw new Error(`${agent} was not held: ${held.result}`);
    const rounds = [];
    for (let round = 0; round < 21; round++) {
      const times = [(await node(alone, ["-e", "0"])).ms];
      for (const project of [served, alone]) {
        for (const [name, event] of Object.entries(eventsOf(agent, project.cwd, round))) {
          const { ms, result } = await node(project, [binary, "hook", agent], event);
          if (name === "read" && !result.includes("Project Context"))
            throw new Error(`${agent} got nothing: ${result}`);
          if (name === "command" && result.includes("Nothing ran")) throw new Error(`${agent} was held: ${result}`);
          times.push(ms);
        }
      }
      rounds.push(times);
    }
    const [base, ...others] = rounds[0].map((_, column) => median(rounds.map((times) => times[column])));
    rows.push([agent, ...others.map((ms) => (ms / base).toFixed(2)), base.toFixed(0)]);
  }
  server.stdin.end();
  table(
    "`hook` at 500 memories, in times `node -e 0`",
    [
      "Agent",
      ...["server", "none"].flatMap((how) => ["prompt", "read", "command not held"].map((event) => `${event}, ${how}`)),
      "`node -e 0`, ms",
    ],
    rows,
  );
};

/** The server's resident memory while it answers 10,000 events. */
export const benchServer = async () => {
  const project = cuedProject();
  const server = await startServer(project);
  Object.assign(process.env, project.env);
  const { askServer } = await importSource({ "cli/hook/ask-server": "askServer" });
  const rows = [];
  for (let count = 1; count <= 10_000; count++) {
    const { prompt, read } = eventsOf("claude", project.cwd, count);
    const input = { ...(count % 10 === 1 ? prompt : read), session_id: `conversation-${Math.floor(count / 40)}` };
    const answer = await askServer({
      args: ["claude"],
      input,
      cwd: project.cwd,
      env: {},
      attempt: `${count}`,
      abandoned: [],
    });
    if (typeof answer !== "string") throw new Error("The server did not answer.");
    if (count % 2000 === 0)
      rows.push([`${count}`, (execFileSync("ps", ["-o", "rss=", "-p", `${server.pid}`]) / 1024).toFixed(0)]);
  }
  server.stdin.end();
  table("The server's memory", ["Events", "MB"], rows);
};
