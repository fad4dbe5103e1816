import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import * as Either from "effect/Either";
import * as ManagedRuntime from "effect/ManagedRuntime";
import * as Record from "effect/Record";
import { answerOf } from "../../layers/agents/formats/replies.js";
import { recallHost } from "../../layers/hosts/hook.js";
import { type Fields, fieldsOf, itemsOf, parseJson, textOf } from "../../schema/text/json.js";
import type { Reading } from "../../services/capabilities.js";
import type { Platform } from "../../services/Platform.js";
import { eventOf, onlyRecalls } from "../hook/answer.js";
import { recallFor } from "../hook/recall.js";
import {
  connectTo,
  fitsSocket,
  type HookRequest,
  installation,
  isOwnFolder,
  ownFolders,
  randomName,
  socketFolder,
  socketPrefix,
} from "../hook/socket.js";

const heartbeatMs = 250;
const maxRequestLength = 64 * 2 ** 20;

/** An agent that changes folders has a host for each, since preferences and relative paths depend on the folder. */
const maxHosts = 4;

const hosts = new Map<string, ManagedRuntime.ManagedRuntime<Reading | Platform, never>>();

const hostFor = (cwd: string): ManagedRuntime.ManagedRuntime<Reading | Platform, never> => {
  const host = hosts.get(cwd) ?? ManagedRuntime.make(recallHost(cwd));
  hosts.delete(cwd);
  hosts.set(cwd, host);
  // A host holds only memory, so the least recently used is simply dropped.
  for (const key of [...hosts.keys()].slice(0, -maxHosts)) hosts.delete(key);
  return host;
};

const requestOf = ({ args, input, cwd, env, attempt, abandoned }: Fields): HookRequest => ({
  input,
  args: itemsOf(args).map(textOf),
  cwd: textOf(cwd),
  env: Record.map(fieldsOf(env), textOf),
  attempt: textOf(attempt),
  abandoned: itemsOf(abandoned).map(textOf),
});

/** Undefined leaves the event to the hook, which also reports any failure. */
const answer = async (line: string, signal: AbortSignal): Promise<string | undefined> => {
  const fields = fieldsOf(parseJson(line));
  const request = requestOf(fields);
  const read = eventOf(request);
  if (fields.installation !== installation() || Either.isLeft(read)) return undefined;
  const event = read.right;
  if (event === undefined) return "";
  if (!onlyRecalls(event)) return undefined;
  return answerOf(await hostFor(event.cwd).runPromise(recallFor(event, request), { signal }), event);
};

/** Takes one request, a line of JSON. It sends spaces while it works, and then the answer as a line. */
const serve = (socket: Socket): void => {
  const stop = new AbortController();
  const heartbeat = setInterval(() => socket.write(" "), heartbeatMs);
  let line = "";
  socket.on("error", () => undefined);
  socket.on("close", () => {
    clearInterval(heartbeat);
    stop.abort();
  });
  socket.setEncoding("utf8").on("data", async (chunk: string) => {
    line += chunk;
    if (line.length > maxRequestLength) socket.destroy();
    if (!chunk.endsWith("\n")) return;
    // A server that was suspended wakes to requests whose hooks have left. Writing to those fails.
    if (await new Promise((done) => socket.write(" ", done))) return;
    const text = await answer(line, stop.signal).catch(() => undefined);
    clearInterval(heartbeat);
    socket.end(`${JSON.stringify({ answer: text })}\n`);
  });
};

const listen = (project: string): void => {
  const folder = socketFolder();
  const entry = join(folder, socketPrefix(project) + randomName());
  if (!fitsSocket(entry)) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!isOwnFolder(folder, 0o077)) return;
  // Connecting removes the sockets of servers that were killed.
  for (const name of readdirSync(folder)) connectTo(join(folder, name)).end().resume().unref();
  const pipe = process.platform === "win32" ? `\\\\.\\pipe\\nanocoder-memory-${randomUUID()}` : undefined;
  createServer(serve)
    .on("error", () => undefined)
    .listen(pipe ?? entry, () => pipe && writeFileSync(entry, JSON.stringify({ version: 1, pipe }), { mode: 0o600 }))
    .unref();
  process.on("exit", () => ignoringErrors(() => [rmSync(entry, { force: true }), rmdirSync(folder)]));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => process.exit(0));
};

const ignoringErrors = (run: () => unknown): void => void Either.try(run);

/** Answers this checkout's hooks for as long as the server runs. Where nothing was ever saved or set up, it waits and creates nothing. */
export const serveHooks = (project: string): void => {
  if (existsSync(ownFolders().memoryDirectory)) ignoringErrors(() => listen(project));
  else setTimeout(() => serveHooks(project), 2000).unref();
};
