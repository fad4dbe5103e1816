import * as Effect from "effect/Effect";
import { hookHost } from "../../layers/hosts/hook.js";
import { conversationCleared } from "../../programs/propose.js";
import { forgetSent } from "../../programs/recall-once.js";
import { runSlashCommand } from "../../programs/slash.js";
import type { HookEvent } from "../../rules/agents/hooks.js";
import type { Reply } from "../../rules/agents/replies.js";
import { consumed, unfinished } from "../../rules/agents/replies.js";
import { attempt } from "../hook/attempt.js";

// A bundle of its own, so that an ordinary prompt does not pay for loading the commands.

export const answerCommand = (event: HookEvent, line: string): Promise<Reply> =>
  attempt(
    event,
    runSlashCommand(line).pipe(
      Effect.map((result) => ({
        ...consumed(result.text),
        hidesPrompt: result._tag === "Refused" && result.error._tag === "SecretRefused",
      })),
      Effect.provide(hookHost(event)),
    ),
    (message) => unfinished(line, message),
  );

export const answerClear = (event: HookEvent): Promise<Reply> =>
  attempt(
    event,
    forgetSent.pipe(Effect.zipRight(conversationCleared), Effect.as({}), Effect.provide(hookHost(event))),
    () => ({}),
  );
