import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { HookEvent, Reply } from "../../layers/agents/formats/description.js";
import { startEvent } from "../../layers/agents/formats/hook-events.js";
import { isOldSetup } from "../../layers/agents/hook-entries.js";
import { recordCall } from "../../layers/agents/hook-status.js";
import { agentNamed, placeOf } from "../../layers/agents/known/index.js";
import { modifiedAt, readBytes, readTextOrEmpty } from "../../layers/platform/files.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { emptyPoolHints } from "../../programs/memories/status.js";
import {
  forgetSent,
  inheritAfterFork,
  recallAfterCompaction,
  recallForSubagent,
  recallForToolCall,
  recallForTurn,
} from "../../programs/recall/conversation.js";
import { claimUnsent } from "../../programs/recall/deliver.js";
import { holdCommand } from "../../programs/recall/hold.js";
import { choicesFor, type RecallError } from "../../programs/recall/recall.js";
import { folderAfter, otherRepositoryNotices, worktreeOf } from "../../programs/recall/recall-action.js";
import { noNotes, oldSetupMessage, type Recipient, setupScopes } from "../../schema/agents.js";
import { decodeLossily } from "../../schema/files.js";
import type { SentLog } from "../../schema/recall/sent.js";
import { agentRequests } from "../../schema/requests.js";
import { textOf } from "../../schema/text/json.js";
import { printable } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Notifier } from "../../services/Notifier.js";
import type { Machine, Platform } from "../../services/Platform.js";
import { inviteQuestions, waitingNotice } from "../inbox.js";
import type { HookRequest } from "./socket.js";

const maxTranscriptBytes = 16 * 2 ** 20;

/** The agent's transcript, as far as `pick` can make something of it. A subagent's events name their parent's. */
const fromTranscript = <A>(
  fs: FileSystem,
  { transcript, subagent }: HookEvent,
  pick: ((text: string) => A) | undefined,
): Effect.Effect<A | undefined> =>
  pick === undefined || transcript === "" || subagent !== ""
    ? Effect.succeed(undefined)
    : Effect.match(readBytes(fs, transcript, maxTranscriptBytes), {
        onFailure: () => undefined,
        onSuccess: (bytes) => bytes && pick(decodeLossily(bytes)),
      });

/**
 * Gives a test for whether the model made a held call in the same reply as this call, which is then no retry. If the agent
 * names its replies, `earlier` is the id of a reply. Otherwise it is the id of a call, which we look up in the transcript.
 */
const sameReplyTest =
  (fs: FileSystem, event: HookEvent, call: string, reply: string) =>
  (earlier: string): Effect.Effect<boolean> => {
    const { replyOfCall } = event.contract;
    if (reply !== "" || call === "" || earlier === call || replyOfCall === undefined)
      return Effect.succeed(reply !== "" && earlier === reply);
    const inOneReply = (text: string): boolean =>
      replyOfCall(text, call) !== undefined && replyOfCall(text, call) === replyOfCall(text, earlier);
    return Effect.map(fromTranscript(fs, event, inOneReply), Boolean);
  };

/** Runs the program for an event's kind. `HookPayload` describes the kinds. */
const replyTo = Effect.fnUntraced(function* (
  event: HookEvent,
  log: SentLog,
): Effect.fn.Return<Reply, RecallError, Reading | FileSystem | Machine> {
  const { cap, tools } = event.contract;
  const { notice, isSilent } = yield* Notifier;

  const fs = yield* FileSystem;
  const transcript = fromTranscript(fs, event, event.contract.visibleTranscript);
  const listener = { cap, transcript, agent: recipientOf(event), root: yield* worktreeOf(event.workingIn) };
  switch (event.kind) {
    case "prompt": {
      yield* recordCall(event.agent);

      const { block } = yield* recallForTurn(log, event.text, {
        ...listener,
        promptId: event.promptId,
        alreadyIn: event.bridged,
      });
      if (!isSilent) {
        if (block === "") yield* tellOnce(event, yield* emptyPoolHints);
        yield* notice(yield* waitingNotice(":memory"));
        yield* notice(yield* oldSetupNotice(event));
      }
      return { context: block };
    }
    case "request":
      if (event.text.includes(agentRequests.suggest.text)) yield* inviteQuestions;
      return { context: event.text };
    case "action": {
      const { block } = yield* recallForToolCall(log, event.action, listener);
      if (!isSilent) yield* tellOnce(event, yield* otherRepositoryNotices(event.action));
      const workingIn = event.contract.keepsShellFolder ? yield* folderAfter(event.action) : undefined;
      return { context: block, ...(workingIn && { workingIn }) };
    }
    case "attempt": {
      const { action, call, reply } = event;
      const { block } = yield* holdCommand(log, action, {
        ...listener,
        call: reply || call,
        isSameReply: sameReplyTest(fs, event, call, reply),
      });
      return { hold: block };
    }
    case "fork":
      yield* log.record({ kind: "fork" });
      return yield* Effect.as(inheritAfterFork(log, yield* choicesFor(listener), transcript), {});
    case "task": {
      if (tools?.hasUnmarkedSubagents) yield* log.record({ kind: "delegate" });
      const task = textOf(event.input.prompt);
      const block = task === "" ? "" : yield* recallForSubagent(log, task, listener);
      return block === "" ? {} : { taskInput: { ...event.input, prompt: `${task}\n\n${block}` } };
    }
    case "return":
      return yield* Effect.as(log.record({ kind: "return" }), {});
    case "resume":
      // With no transcript to check against, nothing is sure to remain.
      return yield* Effect.as(
        (yield* modifiedAt(fs, event.transcript)) === undefined ? log.forget : log.record({ kind: "resume" }),
        {},
      );
    case "compact":
      yield* forgetSent(log);
      return event.name === startEvent ? { context: yield* recallAfterCompaction(log, listener) } : {};
    default:
      return {};
  }
});

const recipientOf = ({ agent, cwd, kind, subagentType }: HookEvent): Recipient => {
  const { notes = noNotes, hasOwnMemory } = agentNamed(agent) ?? {};
  const loadsNotes = !notes.subagentsWithout?.includes(subagentType);
  return { notes: loadsNotes ? notes : noNotes, startedIn: cwd, hasProjectPool: hasOwnMemory && kind === "prompt" };
};

/** Answers an event that only recalls, with the notices for the person. The hook and the server both use this. */
export const recallFor = Effect.fnUntraced(function* (
  event: HookEvent,
  { attempt, abandoned }: Pick<HookRequest, "attempt" | "abandoned"> = { attempt: "", abandoned: [] },
): Effect.fn.Return<Reply, RecallError, Reading | Platform> {
  const { hidesNotices, hidesToolNotices, resendAfter } = event.contract;
  const log = yield* openSentLog(event, { resendAfter, attempt });
  if (abandoned.length > 0) yield* log.record({ kind: "abandon", attempts: abandoned });
  const notices: Array<string> = [];
  const reply = yield* replyTo(event, log).pipe(
    Effect.provideService(Notifier, {
      notice: (text) => Effect.sync(() => void notices.push(text)),
      warn: () => Effect.void,
      isSilent: Boolean(hidesNotices || (hidesToolNotices && event.kind === "action") || event.subagent !== ""),
    }),
    Effect.onInterrupt(() => log.record({ kind: "abandon", attempts: [attempt] })),
  );
  return { ...reply, notice: printable(notices.filter(Boolean).join("\n")) };
});

/** Shows each notice once in a conversation. They are logged under a made-up subagent, whose log a compaction does not reset. */
const tellOnce = Effect.fnUntraced(function* (event: HookEvent, notices: ReadonlyArray<string>) {
  if (notices.length === 0) return;
  const { notice } = yield* Notifier;
  const log = yield* openSentLog({ ...event, subagent: "person" });
  yield* Effect.forEach(yield* claimUnsent(log, [...new Set(notices)]), notice);
});

/** Says once for each project and agent that `setup` has newer hooks to write. */
const oldSetupNotice = Effect.fnUntraced(function* ({ agent: name }: HookEvent) {
  const fs = yield* FileSystem;
  const agent = agentNamed(name);
  if (agent === undefined) return "";
  const place = yield* placeOf(agent.variable);
  const old = yield* Effect.filter(setupScopes, (scope) =>
    Effect.exists(agent.registrations(place, scope), ({ part, file }) =>
      part === "hook" ? Effect.map(readTextOrEmpty(fs, file), isOldSetup) : Effect.succeed(false),
    ),
  );
  if (old.length === 0) return "";
  const log = yield* openSentLog({ agent: "setup", session: place.root, subagent: "" });
  return (yield* claimUnsent(
    log,
    old.map((scope) => oldSetupMessage(name, scope)),
  )).join("\n");
});
