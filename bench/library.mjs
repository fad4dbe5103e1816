import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Bench } from "tinybench";
import { openMemory } from "../dist/lib/index.js";
import { miniSearch, plainRule } from "./engines.mjs";
import { projectWith, prompts } from "./project.mjs";
import { table } from "./table.mjs";

const openDaemon = async () => {
  const project = projectWith(500);
  Object.assign(process.env, project.env);
  // A file that has only just changed is read again on every recall.
  await setTimeout(200);
  return { ...project, memory: await openMemory({ host: "daemon", cwd: project.cwd }) };
};

export const benchWarm = async () => {
  const { store, records, memory } = await openDaemon();
  const engines = {
    "read and `JSON.parse` the store": () => JSON.parse(readFileSync(store, "utf8")),
    strict: (prompt) => memory.recall(prompt),
    adaptive: (prompt) => memory.recall(prompt, { matching: "adaptive" }),
    "plain rule, reading no file": plainRule(records),
    "MiniSearch, reading no file": miniSearch(records),
  };
  const bench = new Bench({ time: 1500, warmupTime: 500, throws: true });
  for (const [name, engine] of Object.entries(engines)) {
    bench.add(name, async () => {
      for (const { text } of prompts) await engine(text);
    });
  }
  const times = (await bench.run()).map(({ name, result }) => [name, result.latency.p50 / prompts.length]);
  table(
    "Library, warm, 500 memories: the mean over all prompts",
    ["Path", "µs", "times the bare read"],
    times.map(([name, ms]) => [name, (ms * 1000).toFixed(0), ms / times[0][1]]),
  );
  await memory.close();
};

export const benchDaemon = async () => {
  const { memory } = await openDaemon();
  const rows = [];
  for (let count = 1; count <= 100_000; count++) {
    await memory.recall(`${prompts[count % prompts.length].text} word${count}`);
    if (![1000, 10_000, 100_000].includes(count)) continue;
    globalThis.gc();
    rows.push([count.toLocaleString("en"), (process.memoryUsage().heapUsed / 2 ** 20).toFixed(1)]);
  }
  table("A daemon host, given a new word in every prompt", ["Recalls", "heap MB"], rows);
  await memory.close();
};
