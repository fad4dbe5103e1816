import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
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

export const benchSync = () => {
  const timed = (project, ...args) => run(project, [binary, ...args]).ms;
  const synced = (count) => {
    const project = projectWith(count);
    timed(project, "sync");
    return project;
  };
  const [usual, tenfold] = [500, 5000].map(synced);
  const rounds = Array.from({ length: 15 }, () => [
    timed(usual, "list"),
    timed(usual, "sync"),
    timed(projectWith(500), "sync"),
    timed(tenfold, "sync"),
  ]);
  const ms = (column) => median(rounds.map((round) => round[column]));
  const names = ["`list`, 500", "`sync`, 500", "`sync`, 500, the first time", "`sync`, 5,000"];
  table(
    "Sync",
    ["Command, memories", "ms", "times `list`"],
    names.map((name, column) => [name, ms(column).toFixed(0), (ms(column) / ms(0)).toFixed(1)]),
  );
};

/** The same prompts in each project, in turns. The ratio is to the first. */
const compareHooks = (agent, projects) => {
  const short = prompts.filter(({ kind }) => kind !== "long");
  const rounds = Array.from({ length: 61 }, (_, round) =>
    Object.values(projects).map((project) =>
      run(
        project,
        [binary, "hook", agent],
        JSON.stringify({ prompt: short.at(round * 2).text, session_id: randomUUID() }),
      ),
    ),
  );
  if (!rounds.some((round) => round.every(({ stdout }) => stdout.includes("Project Context"))))
    throw new Error("A hook recalled nothing.");
  const ms = (column) => median(rounds.map((round) => round[column].ms));
  table(
    "A hook, by where its memories are from",
    ["Memories", "ms", "ratio"],
    Object.keys(projects).map((name, column) => [name, ms(column).toFixed(0), (ms(column) / ms(0)).toFixed(2)]),
  );
};

export const benchTeam = () => {
  const [own, shared] = [projectWith(500), projectWith(500)];
  for (const args of [
    ["team", "on"],
    ["share", "--all"],
  ])
    run(shared, [binary, ...args]);
  compareHooks("codex", { "in the project's pool": own, "in the team's file": shared });
};

export const benchNotes = () => {
  // Claude Code loads one of the two files.
  const [saved, unlinked] = [0, 1].map(() => {
    const project = projectWith(0);
    const lines = (records) => records.map(({ content }) => `- ${content}\n`).join("");
    const { records } = projectWith(450);
    writeFileSync(join(project.cwd, "CLAUDE.md"), lines(records.slice(0, 150)));
    writeFileSync(join(project.cwd, "GEMINI.md"), lines(records.slice(150)));
    for (const args of [
      ["propose", "--from", "CLAUDE.md", "--from", "GEMINI.md"],
      ["accept", "--all"],
    ])
      run(project, [binary, ...args]);
    return project;
  });
  writeFileSync(
    unlinked.store,
    JSON.stringify(
      JSON.parse(readFileSync(unlinked.store, "utf8")).map(({ notes: _, ...memory }) => memory),
      null,
      2,
    ),
  );
  compareHooks("claude", { "saved by hand": unlinked, "imported from notes": saved });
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
