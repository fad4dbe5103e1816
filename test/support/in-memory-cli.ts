import { posix } from "node:path";
import { Effect } from "effect";
import { Volume } from "memfs";
import { normaliseArgv } from "../../src/cli/argv.js";
import { optionsOf } from "../../src/cli/help.js";
import { notice, print, runCommand, showFailures, warn } from "../../src/cli/screens/terminal.js";
import { standaloneHost } from "../../src/layers/hosts/standalone.js";
import { layerInMemory } from "../../src/layers/platform/in-memory.js";
import { layerCallbacks } from "../../src/layers/platform/notifier.js";
import { commands } from "../../src/programs/commands/all.js";
import { splitOptions } from "../../src/programs/commands/split-options.js";
import { chatInput, Input } from "../../src/services/Input.js";
import { runInProcess } from "./in-process.js";
import { storePath } from "./records.js";

/** Like `sandbox`, for the commands of a project on a disk in memory. It has no git and no hooks. */
export const inMemoryCli = () => {
  const volume = new Volume();
  const pathOf = (path) => posix.resolve("/project", path);
  const input = {
    ...chatInput("nanocoder-memory"),
    path: (path) => Effect.succeed(pathOf(path)),
    bytes: (path) => Effect.sync(() => Buffer.from(volume.readFileSync(pathOf(path)))),
  };
  const execute = (argv, cwd) =>
    Effect.gen(function* () {
      const invocation = yield* normaliseArgv(argv, commands);
      if (invocation._tag === "Print") return yield* print(invocation.text);
      const { command } = invocation;
      const given = yield* splitOptions(argv.slice(1), { ...command, options: optionsOf(command) });
      yield* runCommand(command, given);
    }).pipe(
      Effect.provideService(Input, input),
      Effect.provide(standaloneHost(layerInMemory({ volume, cwd }), layerCallbacks(notice, warn))),
      showFailures(argv.includes("--json")),
      Effect.runPromise,
    );
  const run = (args, { cwd = "/project" } = {}) =>
    runInProcess("nanocoder-memory", args, { cwd: process.cwd(), env: {}, main: (argv) => execute(argv, cwd) });
  return {
    run,
    json: async ([name, ...args]) => JSON.parse((await run([name, "--json", ...args])).stdout),
    read: (path) => String(volume.readFileSync(pathOf(path))),
    write: (path, data) => {
      volume.mkdirSync(posix.dirname(pathOf(path)), { recursive: true });
      volume.writeFileSync(pathOf(path), data);
      return pathOf(path);
    },
    store: storePath,
  };
};
