import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { binary } from "../scripts/scratch.mjs";
import { median, projectWith, prompts } from "./project.mjs";
import { loadSets } from "./scoring.mjs";
import { table } from "./table.mjs";

const { resolve } = createRequire(import.meta.url);

/** The environment is the scratch one: NODE_EXTRA_CA_CERTS, for one, would slow the baseline and flatter a ratio. */
const run = ({ cwd, env }, args, input = "") => {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, args, { cwd, env, input, stdio: Array(4).fill("pipe") });
  if (status !== 0) throw new Error(`${args.join(" ").slice(0, 200)} failed: ${output[2]}`);
  return { ms: performance.now() - started, stdout: String(output[1]), mb: Number(output[3]) / 1024 };
};

const withPeak = (project, args, input) => run(project, ["-r", resolve("./peak-memory.cjs"), ...args], input);

export const benchStartUp = () => {
  const project = projectWith(500);
  const ofKind = (isLong, round) => prompts.filter(({ kind }) => (kind === "long") === isLong).at(round).text;
  // A new conversation each time, so that the hook always has its block to send and its note to write.
  const hook = (prompt) => [[binary, "hook", "codex"], JSON.stringify({ prompt, session_id: randomUUID() })];
  const clientInfo = { name: "bench", version: "1" };
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  const initialize = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  const paths = {
    "`node -e 0`": () => [["-e", "0"]],
    "`hook`": (round) => hook(ofKind(false, round * 5)),
    "`hook`, long prompts": (round) => hook(ofKind(true, round % 20)),
    "`recall`": (round) => [[binary, "recall", "--", ofKind(false, round * 5)]],
    "importing `nanocoder-memory/promises`": () => [[resolve("../dist/lib/promises/promises.js")]],
    "`mcp`, to initialise": () => [[binary, "mcp"], initialize],
    "server-memory, to initialise": () => [[resolve("@modelcontextprotocol/server-memory/dist/index.js")], initialize],
  };
  // In turns, so that a slow moment of the machine falls on all alike.
  const rounds = Array.from({ length: 31 }, (_, round) =>
    Object.values(paths).map((path) => run(project, ...path(round))),
  );
  if (!rounds.some(([, { stdout }]) => stdout.includes("Project Context")))
    throw new Error("The hook recalled nothing.");
  const ms = (column) => median(rounds.map((round) => round[column].ms));
  table(
    "Whole process, 500 memories",
    ["Path", "ms", "times `node -e 0`", "peak MB"],
    Object.entries(paths).map(([name, path], column) => [
      name,
      ms(column).toFixed(0),
      (ms(column) / ms(0)).toFixed(1),
      withPeak(project, ...path(0)).mb.toFixed(0),
    ]),
  );
};

/** Real prose in which every tenth word is new, so that no cache of words can flatter a longer text. */
const prose = (length) => {
  const words = prompts.flatMap(({ text }) => text.split(" "));
  let text = "";
  for (let at = 0; text.length < length; at++) text += `${words[at % words.length]}${at % 10 ? "" : at.toString(36)} `;
  return text;
};

const conversation = (times) => {
  const said = loadSets("proposals").flatMap(({ conversations }) => conversations.flatMap(({ messages }) => messages));
  const texts = said.map(({ content }) => content).filter((content) => typeof content === "string");
  const messages = Array.from({ length: times === 0 ? 1 : 40 }, (_, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: texts.slice(at * times * 2, (at + 1) * times * 2).join("\n\n") || texts[0],
  }));
  return JSON.stringify({ messages });
};

export const benchGrowth = () => {
  const usual = projectWith(500);
  const paths = {
    "Prompt: 100 kB, 1 MB": (times) => [usual, [binary, "recall", "-"], `auth ${prose(times * 100_000)}`],
    "Store: 500, 5,000 records": (times) => [projectWith(times * 500 || 1), [binary, "recall", "-"], prose(3000)],
    "`propose`: 40 messages, ten times as long": (times) => [
      usual,
      [binary, "propose", "--from", "-"],
      conversation(times),
    ],
  };
  const rows = Object.entries(paths).map(([name, path]) => {
    const sizes = [0, 1, 10].map(path);
    const rounds = Array.from({ length: 9 }, () => sizes.map((size) => withPeak(...size)));
    const above = (key, digits) => {
      const [least, one, ten] = sizes.map((_, column) => median(rounds.map((round) => round[column][key])));
      return [
        `${(one - least).toFixed(digits)}, ${(ten - least).toFixed(digits)}`,
        ((ten - least) / (one - least)).toFixed(1),
      ];
    };
    return [name, ...above("ms", 0), ...above("mb", 1)];
  });
  table("Ten times the input, above the cost of the least input", ["Input", "ms", "ratio", "MB", "ratio"], rows);
};

/** The same 2,000 memories in the project's pool, and in 200 files of Markdown. */
export const benchTeam = () => {
  const [pool, markdown] = [projectWith(2000), projectWith(0)];
  const folder = join(markdown.cwd, ".agents/memory");
  const globOf = (at) => `src/part${Math.floor(at / 10)}/**`;
  writeFileSync(
    pool.store,
    JSON.stringify(
      pool.records.map((record, at) => ({ ...record, paths: [globOf(at)] })),
      null,
      2,
    ),
  );
  mkdirSync(folder, { recursive: true });
  for (let at = 0; at < 2000; at += 10) {
    const items = pool.records.slice(at, at + 10).map(
      ({ content }) => `- ${content}
`,
    );
    writeFileSync(
      join(folder, `part${at}.md`),
      `---
paths: ${globOf(at)}
---
${items.join("")}`,
    );
  }
  run(markdown, [binary, "team", "on"]);
  const short = prompts.filter(({ kind }) => kind !== "long");
  const events = {
    "A prompt": (round) => ({ prompt: short.at(round * 2).text }),
    "A read": (round) => ({
      hook_event_name: "PostToolUse",
      tool_name: "Read",
      tool_input: { file_path: `src/part${round}/a.ts` },
    }),
  };
  const rows = Object.entries(events).map(([name, event]) => {
    const rounds = Array.from({ length: 31 }, (_, round) =>
      [pool, markdown].map((project) =>
        run(project, [binary, "hook", "claude"], JSON.stringify({ ...event(round), session_id: randomUUID() })),
      ),
    );
    if (!rounds.some((round) => round.every(({ stdout }) => stdout.includes("Project Context"))))
      throw new Error("A hook recalled nothing.");
    const [inPool, inFiles] = [0, 1].map((column) => median(rounds.map((round) => round[column].ms)));
    return [name, inPool.toFixed(0), inFiles.toFixed(0), (inFiles / inPool).toFixed(2)];
  });
  table("A hook at 2,000 memories", ["Event", "ms, in a pool", "ms, in 200 files", "ratio"], rows);
};

export const benchTranscript = () => {
  const project = projectWith(1);
  const message = { role: "user", content: prose(2000) };
  const forms = {
    "JSON Lines": ["", `${JSON.stringify({ type: "user", message })}\n`, ""],
    "one JSON object": ['{"messages":[', `${JSON.stringify(message)},`, `${JSON.stringify(message)}]}`],
  };
  const rows = Object.entries(forms).map(([name, [opening, record, ending]]) => {
    const file = join(project.cwd, randomUUID());
    const megabyte = record.repeat(Math.ceil(2 ** 20 / record.length));
    for (const part of [opening, ...Array(200).fill(megabyte), ending]) appendFileSync(file, part);
    const { ms, mb } = withPeak(project, [binary, "propose", "--from", file]);
    return [name, (ms / 1000).toFixed(1), mb.toFixed(0)];
  });
  table("`propose` on a 200 MB transcript", ["Form", "seconds", "peak MB"], rows);
};
