import { Console } from "node:console";
import { Readable, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { Effect } from "effect";
import { answerCommand } from "../../src/cli/entries/chat.js";
import { answerInHook } from "../../src/cli/hook/answer.js";
import { runHook } from "../../src/cli/hook/ask-server.js";
import { runCli } from "../../src/cli/run.js";
import { parseJson } from "../../src/schema/text/json.js";

/** Takes the route that the binary takes. */
const asBinary = async (argv) => {
  const [name, ...args] = argv;
  if (name === "hook" && !["--help", "-h"].includes(args[0])) {
    const answer = await runHook(args, parseJson(String(await buffer(process.stdin)).trimStart()), (request) =>
      answerInHook(request, answerCommand),
    );
    if (answer !== "") process.stdout.write(`${answer}\n`);
  } else await Effect.runPromise(runCli(argv));
};

/** Gives the function that puts the properties back. */
const replace = (target, values) => {
  const before = Object.keys(values).map((name) => [name, Object.getOwnPropertyDescriptor(target, name)]);
  for (const [name, value] of Object.entries(values))
    Object.defineProperty(target, name, { value, configurable: true });
  return () => Object.defineProperties(target, Object.fromEntries(before));
};

// In place, since `homedir` reads the real environment.
const setEnvironment = (env) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
};

const collector = () => {
  const chunks = [];
  const write = (chunk, _, done) => {
    chunks.push(chunk);
    done();
  };
  return { stream: new Writable({ write }), text: () => Buffer.concat(chunks).toString() };
};

const inPipeChunks = function* (bytes) {
  for (let at = 0; at < bytes.length; at += 2 ** 16) yield bytes.subarray(at, at + 2 ** 16);
};

let isBusy = false;

/**
 * Runs the command line from source, some twenty times quicker than starting the binary. The command borrows this
 * process's folder, environment and streams, so git and relative paths see them too, and only one can run at a time.
 */
export const runInProcess = async (script, args, { cwd, env, input = "", main = asBinary }) => {
  if (isBusy) throw new Error("Another command is still running in this process. Await it, or use box.start.");
  const before = { cwd: process.cwd(), env: { ...process.env } };
  process.chdir(cwd);
  isBusy = true;
  setEnvironment(env);
  const [stdout, stderr] = [collector(), collector()];
  const restoreProcess = replace(process, {
    argv: [process.execPath, script, ...args],
    stdin: Readable.from(inPipeChunks(Buffer.from(input)), { objectMode: false }),
    stdout: stdout.stream,
    stderr: stderr.stream,
    // Puts the hook's deadline a minute off, so that a busy machine fails no test. The binary's tests meet the real one.
    uptime: () => -60,
  });
  const restoreConsole = replace(globalThis, { console: new Console(stdout.stream, stderr.stream) });
  try {
    await main(args);
    return { status: process.exitCode ?? 0, stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    process.exitCode = undefined;
    restoreConsole();
    restoreProcess();
    setEnvironment(before.env);
    process.chdir(before.cwd);
    isBusy = false;
  }
};
