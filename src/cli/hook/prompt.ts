import * as Effect from "effect/Effect";
import { oneShotHost } from "../../layers/hosts/one-shot.js";
import { makeCallbackNotifier } from "../../layers/notifier.js";
import { conversationKey, makeFileSentLog } from "../../layers/sent-log.js";
import type { RecallError } from "../../programs/recall.js";
import { recallOnce } from "../../programs/recall-once.js";
import { contracts, type HookEvent } from "../../rules/agents/hooks.js";
import { recallNotice } from "../../rules/block.js";
import { SentLog } from "../../services/SentLog.js";

// With no session id, one conversation cannot be told from another, so nothing is held back.
const noLog = Effect.succeed(SentLog.of({ claim: Effect.succeed, forget: Effect.void }));

/** Codex drops the whole answer if it has a key that Codex does not know. */
export const answerPrompt = (event: HookEvent): Effect.Effect<object | undefined, RecallError> => {
  const { promptEvent, cap, resendAfter } = contracts[event.agent];
  const log = event.session === "" ? noLog : makeFileSentLog(conversationKey(event), resendAfter);
  return recallOnce(event.text, cap).pipe(
    Effect.map(({ block, memories }) =>
      block === ""
        ? undefined
        : {
            systemMessage: recallNotice(memories.length),
            hookSpecificOutput: { hookEventName: promptEvent, additionalContext: block },
          },
    ),
    Effect.provideServiceEffect(SentLog, log),
    oneShotHost(event.cwd, makeCallbackNotifier()),
  );
};
