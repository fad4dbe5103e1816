import * as Effect from "effect/Effect";
import { recallHost } from "../../layers/hosts/binary.js";
import { type HookEvent, readHookEvent } from "../../schema/agents/hook-events.js";
import { agentNamed, agents } from "../../schema/agents/known/index.js";
import { answerOf, type Reply, unfinished } from "../../schema/agents/replies.js";
import { BadUsage, type FileUnreadable } from "../../schema/errors.js";
import { limits } from "../../schema/memory/memory.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { readAll } from "../input.js";
import { recallFor } from "./answer-event.js";
import { attempt, gaveUp, remainingMs, secondsFor } from "./attempt.js";

type Commands = typeof import("../entries/hook-command.js");

const readEvent = ([name, ...extra]: ReadonlyArray<string>): Effect.Effect<
  HookEvent | undefined,
  BadUsage | FileUnreadable
> =>
  Effect.gen(function* () {
    const agent = agentNamed(name);
    if (agent?.hook === undefined || extra.length > 0) {
      return yield* new BadUsage({ message: "hook takes the name of an agent, and nothing else. Run setup again." });
    }
    const input = process.stdin.isTTY ? undefined : parseJson(decodeLossily(yield* readAll("-", limits.fileBytes)));
    const sender =
      agents.find((other) => name === "claude" && other.hook?.isSender?.(fieldsOf(input), process.env)) ?? agent;
    if (typeof input === "object") return readHookEvent(sender.name, sender.hook ?? agent.hook, input, process.env);
    return yield* new BadUsage({ message: "hook expects an agent's JSON on standard input. Connect one with setup." });
  });

const reply = (event: HookEvent, loadCommands: () => Commands): Promise<Reply> => {
  if (event.kind === "command") return loadCommands().answerCommand(event, event.text);
  if (event.kind === "clear") return loadCommands().answerClear(event);
  return attempt(event, recallFor(event).pipe(Effect.provide(recallHost(event.cwd))), () => ({}));
};

/** Gives the answer to the event on standard input, or "" for none, by the deadline. */
export const runHook = async (args: ReadonlyArray<string>, loadCommands: () => Commands): Promise<string> => {
  const event = await attempt(
    { agent: agentNamed(args[0])?.name ?? "unknown", cwd: "." },
    readEvent(args),
    (message) => {
      if (process.stderr.isTTY) console.error(message);
      return undefined;
    },
  );
  if (event === undefined) return "";
  return new Promise((finish, fail) => {
    // For what cannot be interrupted, such as a rename on a stalled disk.
    const backstop = setTimeout(
      () => finish(event.kind === "command" ? answerOf(unfinished(event.text, gaveUp(secondsFor(event))), event) : ""),
      remainingMs(secondsFor(event)),
    );
    reply(event, loadCommands)
      .then((result) => finish(answerOf(result, event)))
      .catch(fail)
      .finally(() => clearTimeout(backstop));
  });
};
