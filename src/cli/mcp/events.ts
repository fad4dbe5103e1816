import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import { recordHookFailure } from "../../layers/settings/hook-status.js";
import { eventTool } from "../../schema/agents/description.js";
import { type HookEvent, readHookEvent } from "../../schema/agents/hook-events.js";
import { agentNamed } from "../../schema/agents/known/index.js";
import { answerOf } from "../../schema/agents/replies.js";
import { type Fields, fieldsOf, textOf } from "../../schema/text/json.js";
import { oneLine } from "../../schema/text/text.js";
import { recallFor } from "../hook/answer-event.js";
import { gaveUp } from "../hook/attempt.js";
import type { ServerRuntime } from "./server.js";

const timeoutMs = 2000;

const parseEvent = ({ arguments: args, _meta }: Fields): HookEvent | undefined => {
  const fields = fieldsOf(args);
  const agent = agentNamed(textOf(fields.agent));
  // Codex names a subagent only by its thread.
  const thread = textOf(fieldsOf(_meta).threadId);
  const agent_id = fields.agent_id ?? (thread === fields.session_id ? "" : thread);
  return agent?.hook && readHookEvent(agent.name, agent.hook, { ...fields, agent_id });
};

/**
 * The reply to a call of the unlisted tool, or undefined for any other message. Only actions are served, so a model
 * that guessed the name could run no command. A failure is a quiet success, and shows in `status`.
 */
export const answerEvent = (runtime: ServerRuntime, { id, method, params }: Fields): Promise<object> | undefined => {
  if (method !== "tools/call" || fieldsOf(params).name !== eventTool) return undefined;
  const event = parseEvent(fieldsOf(params));
  const answer =
    event?.kind === "action"
      ? recallFor(event).pipe(
          Effect.map((reply) => answerOf(reply, event)),
          Effect.timeout(timeoutMs),
          Effect.catchAllCause((cause) =>
            Effect.as(
              recordHookFailure(
                event.agent,
                oneLine(Cause.prettyErrors(cause)[0]?.message ?? gaveUp(timeoutMs / 1000)),
              ),
              "",
            ),
          ),
        )
      : Effect.succeed("");
  return runtime.runPromise(answer).then((text) => ({
    jsonrpc: "2.0",
    id,
    result: { resultType: "complete", content: text === "" ? [] : [{ type: "text", text }] },
  }));
};
