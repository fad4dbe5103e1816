import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { HookEvent, Reply } from "../../layers/agents/formats/description.js";
import { readHookEvent } from "../../layers/agents/formats/hook-events.js";
import { answerOf, unfinished } from "../../layers/agents/formats/replies.js";
import { recordHookFailure } from "../../layers/agents/hook-status.js";
import { agentNamed, agents } from "../../layers/agents/known/index.js";
import { recallHost } from "../../layers/hosts/hook.js";
import { absolutePath } from "../../layers/platform/folders.js";
import { layerNode } from "../../layers/platform/node.js";
import { hookDeadlineMs } from "../../schema/deadlines.js";
import { type BadUsage, usage } from "../../schema/errors.js";
import { fieldsOf } from "../../schema/text/json.js";
import { oneLine } from "../../schema/text/text.js";
import { recallFor } from "./recall.js";
import type { HookRequest } from "./socket.js";

/** The event of a request. Undefined for one that needs no answer. */
export const eventOf = ({
  args: [name, ...extra],
  input,
  env,
  cwd,
}: HookRequest): Either.Either<HookEvent | undefined, BadUsage> => {
  const agent = agentNamed(name);
  if (agent?.hook === undefined || extra.length > 0)
    return usage("hook takes the name of an agent, and nothing else. Run setup again.");
  if (typeof input !== "object")
    return usage("hook expects an agent's JSON on standard input. Connect one with setup.");
  // Copilot CLI and Cursor run Claude Code's hooks too.
  const sender = agents.find((other) => name === "claude" && other.hook?.isSender?.(fieldsOf(input), env)) ?? agent;
  const event = readHookEvent(sender.name, sender.hook ?? agent.hook, input, env);
  return Either.right(event && { ...event, cwd: absolutePath(process.platform, cwd, event.cwd) });
};

/** Whether `recallFor` can answer an event. The others need the chat's bundle, and a server leaves them to the hook. */
export const onlyRecalls = ({ kind }: HookEvent): boolean => kind !== "command" && kind !== "clear";

const noteFailure = (agent: string, cwd: string, message: string): Effect.Effect<void> =>
  Effect.provide(recordHookFailure(agent, message), layerNode(cwd));

/** Runs `work` until the hook's deadline. A failure is recorded for `status`, and a failed chat command still does not reach the model. */
export const beforeDeadline = (
  event: HookEvent,
  work: Effect.Effect<Reply, { readonly message: string }>,
): Effect.Effect<Reply> =>
  Effect.disconnect(work).pipe(
    Effect.timeoutFail({
      // Counted from the start of the process.
      duration: Math.max(0, hookDeadlineMs - process.uptime() * 1000),
      onTimeout: () => new Error(`The hook gave up after ${hookDeadlineMs / 1000} s.`),
    }),
    Effect.catchAllCause((cause) => {
      const message = oneLine(Cause.prettyErrors(cause)[0]?.message ?? "The hook was interrupted.");
      return Effect.as(
        noteFailure(event.agent, event.cwd, message),
        event.kind === "command" ? unfinished(event.text, message) : {},
      );
    }),
  );

/** Answers an event in the hook's own process. */
export const answerInHook = async (
  request: HookRequest,
  answerCommand: (event: HookEvent) => Promise<Reply>,
): Promise<string> => {
  const read = eventOf(request);
  if (Either.isLeft(read)) {
    if (process.stderr.isTTY) console.error(read.left.message);
    await Effect.runPromise(noteFailure(agentNamed(request.args[0])?.name ?? "unknown", ".", read.left.message));
  }
  const event = Either.getOrUndefined(read);
  if (event === undefined) return "";
  const recall = beforeDeadline(event, Effect.provide(recallFor(event, request), recallHost(event.cwd)));
  return answerOf(await (onlyRecalls(event) ? Effect.runPromise(recall) : answerCommand(event)), event);
};
