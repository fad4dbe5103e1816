import { FileSystem } from "@effect/platform/FileSystem";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { TraceDeadline } from "../../layers/identity/missing-files.js";
import { modifiedAt, readBytes } from "../../layers/platform/files.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { recordCall } from "../../layers/settings/hook-status.js";
import { emptyPoolHints } from "../../programs/memories/status.js";
import {
  forgetSent,
  recallAfterCompaction,
  recallForSubagent,
  recallForToolCall,
  recallForTurn,
} from "../../programs/recall/conversation.js";
import { claimUnsent } from "../../programs/recall/deliver.js";
import type { RecallError } from "../../programs/recall/recall.js";
import { otherRepositoryNotices, worktreeOf } from "../../programs/recall/worktree.js";
import { type HookEvent, startEvent } from "../../schema/agents/hook-events.js";
import { agentNamed } from "../../schema/agents/known/index.js";
import { noNotes, type Recipient } from "../../schema/agents/loaded-notes.js";
import type { Reply } from "../../schema/agents/replies.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { textOf } from "../../schema/text/json.js";
import { byteLength, printable } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Notifier } from "../../services/Notifier.js";
import type { Machine } from "../../services/Platform.js";
import { waitingNotice } from "../waiting-notice.js";

/** How long git may take to say what became of missing files, out of the hook's two seconds. */
const tracingMs = 800;

/** Gives the person the notices that they have not had in this conversation. These have a log of their own, which a compaction does not reset. */
const tellOnce = Effect.fnUntraced(function* (event: HookEvent, notices: ReadonlyArray<string>) {
  if (notices.length === 0) return;
  const log = yield* openSentLog({ ...event, subagent: "person" });
  yield* Effect.forEach(yield* claimUnsent(log, [...new Set(notices)]), (yield* Notifier).notice);
});

const maxTranscriptBytes = 16 * 2 ** 20;

/** The part of the agent's transcript that its model still sees. Undefined where that cannot be known. */
const readLiveTranscript = (
  fs: FileSystem,
  { contract: { visibleTranscript }, transcript, subagent }: HookEvent,
): Effect.Effect<string | undefined> =>
  visibleTranscript === undefined || transcript === "" || subagent !== ""
    ? Effect.succeed(undefined)
    : Effect.match(readBytes(fs, transcript, maxTranscriptBytes), {
        onFailure: () => undefined,
        onSuccess: (bytes) => bytes && visibleTranscript(decodeLossily(bytes)),
      });

const replyTo = Effect.fnUntraced(function* (
  event: HookEvent,
): Effect.fn.Return<Reply, RecallError, Reading | FileSystem | Machine> {
  const { cap, tools } = event.contract;
  const { notice, isSilent } = yield* Notifier;
  const log = yield* openSentLog(event, event.contract.resendAfter);
  const to = { cap, agent: recipientOf(event), root: yield* worktreeOf(event.workingIn) };
  switch (event.kind) {
    case "prompt": {
      yield* recordCall(event.agent);
      const transcript = readLiveTranscript(yield* FileSystem, event);
      const { block } = yield* recallForTurn(log, event.text, {
        ...to,
        promptId: event.promptId,
        alreadyIn: event.bridged,
        transcript,
      });
      if (!isSilent) {
        if (block === "") yield* tellOnce(event, yield* emptyPoolHints);
        yield* notice(yield* waitingNotice(":memory"));
      }
      return { context: block };
    }
    case "request":
      return { context: event.text };
    case "action": {
      const blocks: Array<string> = [];
      for (const action of event.actions) {
        const used = blocks.reduce((sum, block) => sum + byteLength(block) + 2, 0);
        const { block } = yield* recallForToolCall(
          log,
          action,
          cap.bytes === undefined ? to : { ...to, cap: { ...cap, bytes: cap.bytes - used } },
        );
        if (block !== "") blocks.push(block);
      }
      if (!isSilent) yield* tellOnce(event, (yield* Effect.forEach(event.actions, otherRepositoryNotices)).flat());
      return { context: blocks.join("\n\n") };
    }
    case "task": {
      if (tools?.hasUnmarkedSubagents) yield* log.record({ kind: "delegate" });
      const task = textOf(event.input.prompt);
      const block = task === "" ? "" : yield* recallForSubagent(log, task, to);
      return block === "" ? {} : { taskInput: { ...event.input, prompt: `${task}\n\n${block}` } };
    }
    case "return":
      return yield* Effect.as(log.record({ kind: "return" }), {});
    case "resume":
      // With no transcript to check against, nothing is sure to remain.
      return yield* Effect.as(
        (yield* modifiedAt(yield* FileSystem, event.transcript)) === undefined
          ? log.forget
          : log.record({ kind: "resume" }),
        {},
      );
    case "compact":
      yield* forgetSent(log);
      return event.name === startEvent ? { context: yield* recallAfterCompaction(log, to) } : {};
    default:
      return {};
  }
});

/** Runs `replyTo`, and adds the notices that it gives to its reply. */
const replyWithNotices = Effect.fnUntraced(function* (event: HookEvent) {
  const { hidesNotices, hidesToolNotices } = event.contract;
  const notices: Array<string> = [];
  const reply = yield* Effect.provideService(replyTo(event), Notifier, {
    notice: (text) => Effect.sync(() => void notices.push(text)),
    warn: () => Effect.void,
    isSilent: hidesNotices || (hidesToolNotices && event.kind === "action") || event.subagent !== "",
  });
  return { ...reply, notice: printable(notices.filter(Boolean).join("\n")) };
});

const recipientOf = ({ agent, cwd, kind, subagentType }: HookEvent): Recipient => {
  const { notes = noNotes, hasOwnMemory } = agentNamed(agent) ?? {};
  const loadsNotes = !notes.subagentsWithout?.includes(subagentType);
  return { notes: loadsNotes ? notes : noNotes, startedIn: cwd, hasProjectPool: hasOwnMemory && kind === "prompt" };
};

/** The events that only recall. The hook's process and the MCP server both answer them with this. */
export const recallFor = (event: HookEvent): Effect.Effect<Reply, RecallError, Reading | FileSystem | Machine> =>
  replyWithNotices(event).pipe(
    Effect.provideServiceEffect(
      TraceDeadline,
      Effect.map(Clock.currentTimeMillis, (now) => now + tracingMs),
    ),
  );
