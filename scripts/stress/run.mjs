// Real processes against one store. Exits 1 on any loss that is ours. `--short` is the version that CI runs.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { binary, scratchProject } from "../scratch.mjs";

const short = process.argv.includes("--short");
const project = scratchProject();
const { file: store } = JSON.parse(execFileSync(process.execPath, [binary, "status", "--json"], project));
const lock = `${store}.lock`;
mkdirSync(dirname(store), { recursive: true });

let heard = [];
let batches = 0;

const startWriter = async (kind) => {
  const script = fileURLToPath(new URL(`${kind}-writer.mjs`, import.meta.url));
  const child = spawn(process.execPath, [script, store], { ...project, stdio: ["pipe", "pipe", "inherit"] });
  const events = new EventEmitter();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const [event, content] = line.split(" ");
    heard.push({ event, content });
    events.emit(event);
  });
  const closed = once(child, "close");
  await once(events, "ready");
  const save = (count) => {
    child.stdin.write(`${kind}${batches++} ${count}\n`);
    return Promise.race([once(events, "ready"), closed]);
  };
  const stop = () => child.kill("SIGKILL") && closed;
  return { child, events, save, stop };
};

const startWriters = (ours, plain = 0) =>
  Promise.all([...Array(ours).fill("our"), ...Array(plain).fill("plain")].map(startWriter));
const plantDeadLock = () => writeFileSync(lock, String(spawnSync("true").pid));
const lockOwner = () => spawnSync("cat", [lock], { encoding: "utf8" }).stdout;

/** Each round starts from an empty store, so that the cap never evicts. */
const scenario = async (name, rounds, writers, round, { plainMayLose = false } = {}) => {
  const totals = { rounds, acknowledged: 0, failed: 0, lost: 0, "lost by us": 0 };
  for (let at = 0; at < rounds; at++) {
    writeFileSync(store, "[]");
    heard = [];
    await round(writers);
    const stored = new Set(JSON.parse(readFileSync(store, "utf8")).map(({ content }) => content));
    const of = (wanted) => heard.filter(({ event }) => event === wanted);
    const lost = of("saved").filter(({ content }) => !stored.has(content)).length;
    totals.acknowledged += of("saved").length;
    totals.failed += of("failed").length;
    totals.lost += lost;
    // Only a round in which a plain writer wrote without the lock is excused.
    if (!(plainMayLose && of("unlocked").length > 0)) totals["lost by us"] += lost;
  }
  await Promise.all(writers.map(({ stop }) => stop()));
  if (totals["lost by us"] > 0 || totals.acknowledged === 0) process.exitCode = 1;
  console.log(
    `${name}\n  ${Object.entries(totals)
      .map(([key, count]) => `${key}: ${count}`)
      .join(", ")}`,
  );
};

const allSave = (count) => (writers) => Promise.all(writers.map(({ save }) => save(count)));
const afterDeadLock = (writers) => {
  plantDeadLock();
  return allSave(1)(writers);
};

await scenario("8 writers, a dead owner's lock each round", short ? 15 : 100, await startWriters(8), afterDeadLock);

await scenario(
  "kill -9 in mid-save, beside a steady writer",
  short ? 15 : 200,
  await startWriters(1),
  async ([steady]) => {
    const victim = await startWriter("our");
    victim.save(200);
    await once(victim.events, "saved");
    const steadyDone = steady.save(5);
    await sleep(Math.random() * 40);
    await victim.stop();
    await steadyDone;
    await steady.save(1);
  },
);

await scenario(
  "a holder stopped while others save",
  short ? 5 : 2,
  await startWriters(4),
  async ([holder, ...others]) => {
    const holderDone = holder.save(100);
    for (let tries = 0; ; tries++) {
      holder.child.kill("SIGSTOP");
      await sleep(20);
      if (lockOwner() === String(holder.child.pid)) break;
      holder.child.kill("SIGCONT");
      if (tries === 500) throw new Error("Never caught the writer holding the lock.");
      await sleep(Math.random() * 10);
    }
    // The short version ages the lock instead of waiting for it.
    if (short && existsSync(lock)) utimesSync(lock, 0, 0);
    await Promise.all([allSave(3)(others), sleep(short ? 0 : 12_000)]);
    holder.child.kill("SIGCONT");
    await holderDone;
  },
);

await scenario("4 writers beside 4 on the plain protocol", short ? 3 : 20, await startWriters(4, 4), allSave(10));

await scenario(
  "the same, with a dead owner's lock each round",
  short ? 15 : 100,
  await startWriters(4, 4),
  afterDeadLock,
  {
    plainMayLose: true,
  },
);
