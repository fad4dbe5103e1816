import { constants } from "node:os";
import spawn from "cross-spawn";
import { bridgeVariable } from "../../layers/agents/formats/description.js";
import { preview } from "../../schema/text/secrets.js";
import { makeBridge } from "../acp/bridge.js";
import { relay, withBackpressure } from "../acp/relay.js";
import { toLine } from "../rpc-lines.js";

const graceMs = 1500;
const hasGroups = process.platform !== "win32";

const words = process.argv.slice(3);
const [command = "", ...args] = words[0] === "--" ? words.slice(1) : words;

const cannotStart = (error: unknown): never => {
  const code = error instanceof Error && "code" in error ? ` (${error.code})` : "";
  console.error(`Cannot start the agent "${preview(command)}"${code}. Check the command after --, and PATH.`);
  return process.exit(1);
};

const start = () => {
  try {
    // In a process group of its own, so that what the agent starts can be ended with it.
    return spawn(command, args, {
      stdio: ["pipe", "pipe", "inherit"],
      detached: hasGroups,
      env: { ...process.env, [bridgeVariable]: "1" },
    }).on("error", cannotStart);
  } catch (error) {
    return cannotStart(error);
  }
};

const agent = start();
const { stdin, stdout, pid } = agent;

const signal = (name: NodeJS.Signals): void => {
  try {
    if (pid !== undefined) process.kill(hasGroups ? -pid : pid, name);
  } catch {
    // All of them have gone already.
  }
};

const stop = (name: NodeJS.Signals): void => {
  signal(name);
  setTimeout(() => signal("SIGKILL"), graceMs);
};

const editorLeft = (): void => {
  stdin?.end();
  setTimeout(() => stop("SIGTERM"), graceMs);
};

if (stdin && stdout) {
  // An agent that stops reading is about to exit, and that is handled below.
  stdin.on("error", () => undefined);
  process.stdout.on("error", editorLeft);
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(name, () => stop(name));
  process.on("exit", () => signal("SIGKILL"));

  const toEditor = (message: object): boolean => process.stdout.write(toLine(message));
  const bridge = makeBridge(
    toEditor,
    words.some((word) => /(?:^|[\\/])nanocoder(?:$|[.@\\/])/.test(word)),
  );
  const fromEditor = withBackpressure(stdin, bridge.fromEditor, toEditor);
  relay(process.stdin, fromEditor, (data) => stdin.write(data), toEditor).then(editorLeft, editorLeft);
  const flushed = (data: Buffer | string): Promise<unknown> => new Promise((done) => process.stdout.write(data, done));
  const relayed = relay(stdout, bridge.fromAgent, flushed, (reply) => stdin.write(toLine(reply)));

  agent.on("exit", (code, name) => {
    const exit = (): never => process.exit(code ?? 128 + constants.signals[name ?? "SIGKILL"]);
    stop("SIGTERM");
    // The agent's last words go out first, unless a process that left its group holds the pipe open.
    relayed.then(exit, exit);
    setInterval(() => process.stdout.writableLength === 0 && exit(), graceMs);
  });
}
