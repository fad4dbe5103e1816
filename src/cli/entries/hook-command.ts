import * as Effect from "effect/Effect";
import { hookHost } from "../../layers/hosts/hook.js";
import { conversationCleared } from "../../programs/propose.js";
import { forgetSent } from "../../programs/recall-once.js";
import { runSlashCommand } from "../../programs/slash.js";
import { consumed, type HookEvent, unfinished } from "../../rules/agents/hooks.js";
import { attempt } from "../hook/attempt.js";

// A bundle of its own, so that an ordinary prompt does not pay for loading the commands.

export const answerCommand = (event: HookEvent): Promise<object> =>
  attempt(
    event,
    runSlashCommand(event.text).pipe(
      Effect.map((result) => {
        const holdsSecret = result._tag === "Refused" && result.error._tag === "SecretRefused";
        return { ...consumed(result.text), ...(holdsSecret ? event.contract.hidePrompt : {}) };
      }),
      Effect.provide(hookHost(event)),
    ),
    (message) => unfinished(event.text, message),
  );

export const answerReset = (event: HookEvent): Promise<undefined> =>
  attempt(
    event,
    forgetSent.pipe(
      Effect.zipRight(event.kind === "clear" ? conversationCleared : Effect.void),
      Effect.as(undefined),
      Effect.provide(hookHost(event)),
    ),
    () => undefined,
  );
