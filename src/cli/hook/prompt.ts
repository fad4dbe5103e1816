import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { TraceDeadline } from "../../layers/citations/missing-files.js";
import { conversationKey, makeFileSentLog } from "../../layers/recall/sent-log.js";
import { emptyPoolHints } from "../../programs/empty-pool.js";
import type { RecallError } from "../../programs/recall.js";
import { recallOnce } from "../../programs/recall-once.js";
import type { HookEvent } from "../../rules/agents/hooks.js";
import { lineOf, recallNotice } from "../../rules/recall/block.js";
import { printable } from "../../rules/text/text.js";
import { SentLog } from "../../services/SentLog.js";
import { shortcut } from "./shortcut.js";

// With no session id, one conversation cannot be told from another, so nothing is held back.
const noLog = Effect.succeed(SentLog.of({ claim: Effect.succeed, forget: Effect.void }));

/** How long git may take to say what became of missing files, out of the hook's two seconds. */
const tracingMs = 800;

/** Tells the person where the memories probably are. It has a log of its own, which a compaction does not reset. */
const pointToPool = Effect.fnUntraced(function* (event: HookEvent) {
  const hints = yield* emptyPoolHints;
  if (hints.length === 0) return undefined;
  const systemMessage = printable(hints.join("\n"));
  const log = yield* event.session === "" ? noLog : makeFileSentLog(conversationKey({ ...event, subagent: "person" }));
  const untold = yield* log.claim([lineOf({ id: "", content: systemMessage, category: "", timestamp: "" })]);
  return untold.length > 0 ? { systemMessage } : undefined;
});

/** Codex drops the whole answer if it has a key that Codex does not know. */
export const answerPrompt = (event: HookEvent): Effect.Effect<object | undefined, RecallError> => {
  const { promptEvent, cap, resendAfter } = event.contract;
  const log = event.session === "" ? noLog : makeFileSentLog(conversationKey(event), resendAfter);
  return recallOnce(event.text, cap).pipe(
    Effect.flatMap(({ block, memories }) =>
      block === ""
        ? pointToPool(event)
        : Effect.succeed({
            systemMessage: recallNotice(memories.length),
            hookSpecificOutput: { hookEventName: promptEvent, additionalContext: block },
          }),
    ),
    Effect.provideServiceEffect(
      TraceDeadline,
      Effect.map(Clock.currentTimeMillis, (now) => now + tracingMs),
    ),
    Effect.provideServiceEffect(SentLog, log),
    shortcut(event.cwd),
  );
};
