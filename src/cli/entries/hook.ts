import { createRequire } from "node:module";
import * as Effect from "effect/Effect";
import { type HookEvent, readHookEvent } from "../../schema/agents/hook-events.js";
import { agentNamed, agents } from "../../schema/agents/known/index.js";
import { answerOf, type Reply, unfinished } from "../../schema/agents/replies.js";
import { BadUsage, type FileUnreadable } from "../../schema/errors.js";
import { limits } from "../../schema/memory/memory.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { attempt, gaveUp, remainingMs } from "../hook/attempt.js";
import { recallFor } from "../hook/recalling.js";
import { shortcut } from "../hook/shortcut.js";
import { readAll } from "../input.js";

const [name, ...extra] = process.argv.slice(3);
const agent = agentNamed(name);

const readEvent: Effect.Effect<HookEvent | undefined, BadUsage | FileUnreadable> = Effect.gen(function* () {
  if (agent?.hook === undefined || extra.length > 0) {
    return yield* new BadUsage({ message: "hook takes the name of an agent, and nothing else. Run setup again." });
  }
  const input = process.stdin.isTTY ? undefined : parseJson(decodeLossily(yield* readAll("-", limits.fileBytes)));
  const sender =
    agents.find((other) => name === "claude" && other.hook?.isSender?.(fieldsOf(input), process.env)) ?? agent;
  if (typeof input === "object") return readHookEvent(sender.name, sender.hook ?? agent.hook, input, process.env);
  return yield* new BadUsage({ message: "hook expects an agent's JSON on standard input. Connect one with setup." });
});

/** Always exit code 0: any other can make the host swallow the prompt. */
const finish = (answer: string): void => {
  if (answer === "") process.exit(0);
  process.stdout.write(`${answer}\n`, () => process.exit(0));
};

const reply = (event: HookEvent): Promise<Reply> => {
  if (event.kind !== "command" && event.kind !== "clear")
    return attempt(event, shortcut(event.cwd)(recallFor(event)), () => ({}));
  const commands: typeof import("./hook-command.js") = createRequire(__filename)("./hook-command.cjs");
  return event.kind === "command" ? commands.answerCommand(event, event.text) : commands.answerClear(event);
};

const main = async (): Promise<void> => {
  const event = await attempt({ agent: agent?.name ?? "unknown", cwd: "." }, readEvent, (message) => {
    if (process.stderr.isTTY) console.error(message);
    return undefined;
  });
  // For what cannot be interrupted, such as a rename on a stalled disk.
  const backstop = setTimeout(
    () => finish(event?.kind === "command" ? answerOf(unfinished(event.text, gaveUp), event) : ""),
    remainingMs(),
  );
  const result = event ? answerOf(await reply(event), event) : "";
  clearTimeout(backstop);
  finish(result);
};

process.on("uncaughtException", () => process.exit(0));
void main();
