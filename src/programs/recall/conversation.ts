import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { Recipient } from "../../schema/agents.js";
import type { ReadError } from "../../schema/errors.js";
import { isPinned, pathsOf } from "../../schema/memory/details.js";
import { matchingGlob } from "../../schema/memory/globs.js";
import { isScoped } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory.js";
import { blockHeading, lineOf, measure, pack, plainLine, toRecalled } from "../../schema/recall/block.js";
import {
  type Action,
  type ActionRequest,
  actionBudgets,
  type Cap,
  type Choices,
  type Line,
  promptScoresOf,
  type RecallRequest,
  turnTotal,
} from "../../schema/recall/recall.js";
import { lineHash, type Sent, type SentLog, sentLately, sentWithin } from "../../schema/recall/sent.js";
import { withoutOurBlock } from "../../schema/recall/typed-text.js";
import { textOf } from "../../schema/text/json.js";
import { oneLine } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { linesWithWarnings, Markdown } from "../../services/Markdown.js";
import { Pools } from "../../services/Pools.js";
import { Recall } from "../../services/Recall.js";
import { knownMemories } from "../memories/pools.js";
import { readSettings } from "../memories/settings.js";
import { heldCommands } from "./command-cues.js";
import { claimLines, type Delivery, deliver, linesOf, noDelivery } from "./deliver.js";
import { type Audience, type RecallError, recallRequest } from "./recall.js";
import { readAction, selectForAction } from "./recall-action.js";
import { tellTeamNews } from "./team-news.js";

const keptAtEachEnd = 50_000;

/** Cuts the middle out of a huge paste, since hooks have a deadline and the question is at one of its ends. */
const shortened = (prompt: string): string =>
  prompt.length <= 2 * keptAtEachEnd ? prompt : `${prompt.slice(0, keptAtEachEnd)} ${prompt.slice(-keptAtEachEnd)}`;

/** The agent that a block goes to: where it works, which notes it loads, and how much it accepts. */
export interface Listening extends Pick<Audience, "root" | "agent"> {
  readonly cap?: Cap;
  /** The agent's own record of the conversation, if there is one. It is read only to check what the model has been sent. */
  readonly transcript?: Effect.Effect<string | undefined>;
}

/** A recall request whose budget is cut to what the agent accepts. */
export const requestWithin = Effect.fnUntraced(function* (
  prompt: string,
  { cap = {}, ...audience }: Listening & Audience,
) {
  const request = yield* recallRequest(shortened(prompt), {}, audience);
  return { ...request, budget: Math.min(request.budget, cap.tokens ?? Infinity), maxBytes: cap.bytes };
});

export interface TurnOptions extends Listening {
  readonly promptId?: string;
  /** Text that reaches the model anyway, whose lines need not be sent. */
  readonly alreadyIn?: string;
  /** The block goes into a system prompt, so it counts as sent for this turn only. */
  readonly forTurn?: boolean;
}

/** The start of a line, up to the first character that a transcript might escape. */
const plainPrefix = ({ memory }: Line): string =>
  /^[\p{L}\p{N} .,:;/()`_-]{0,60}/u.exec(oneLine(memory.content))?.[0] ?? "";

const recordsWithBlocks = (transcript: string): string =>
  transcript
    .split("\n")
    .filter((record) => record.includes(blockHeading))
    .join("\n");

/** Marks as sent what a forked conversation has from its parent. No event names the parent, so we read the fork's transcript once it exists. */
export const inheritAfterFork = Effect.fnUntraced(function* (
  log: SentLog,
  { root, memories }: Choices,
  transcript: Listening["transcript"],
) {
  const text = (yield* log.read).isNewFork && transcript ? yield* transcript : undefined;
  if (!text) return;
  const { useLog } = yield* Pools;
  const blocks = recordsWithBlocks(text);
  const quoted = (yield* useLog.read("project")).flatMap(({ given }) =>
    given.flatMap(({ id, content }) => (content ? [{ ...plainLine(content).memory, id }] : [])),
  );
  const countIn = (part: string): number => blocks.split(JSON.stringify(part).slice(1, -1)).length - 1;
  // A withdrawal quotes its line, so a line that was sent and withdrawn appears twice. Only a further copy still stands.
  const isThere = (memory: Memory): boolean => {
    const line = lineOf(memory).text.slice(2);
    return countIn(` ${line}`) > 2 * countIn(`no longer holds.] ${line}`);
  };
  const known = Arr.dedupeWith(
    [...memories, ...(yield* knownMemories), ...quoted].filter(isThere),
    (a, b) => a.content === b.content,
  );
  yield* claimLines(log, root, yield* linesWithWarnings(root, known));
  yield* log.record({ kind: "inherited" });
});

/** Notes the sent lines that the transcript lacks. A rewind, or another hook that blocks a prompt, drops them with no signal. */
const markLost = Effect.fnUntraced(function* (
  log: SentLog,
  alreadySent: ReadonlyArray<Line>,
  transcript: TurnOptions["transcript"],
) {
  const text = alreadySent.length === 0 || transcript === undefined ? undefined : yield* transcript;
  if (text === undefined) return;
  const blocks = recordsWithBlocks(text);
  const lost = alreadySent.filter((line) => blocks === "" || !blocks.includes(plainPrefix(line)));
  if (lost.length > 0) yield* log.record({ kind: "lost", hashes: lost.map(lineHash) });
});

/**
 * Opens a turn: `recall` without what this conversation has been sent. Those memories still take their room in the
 * budget, or else a repeated prompt would bring ever weaker matches.
 */
export const recallForTurn = Effect.fn("recallForTurn")(function* (
  log: SentLog,
  prompt: string,
  { promptId = "", alreadyIn = "", forTurn, ...to }: TurnOptions = {},
): Effect.fn.Return<Delivery, RecallError, Reading> {
  const ranker = yield* Recall;
  const { lines, holds, turn, wasCompacted, isNewFork, filesRead } = yield* log.read;
  const request = yield* requestWithin(prompt, { ...to, filesRead });
  if (!request.enabled) return noDelivery;
  yield* tellTeamNews(request.root);
  yield* inheritAfterFork(log, request, to.transcript);
  const selection = yield* ranker.select(request);
  // A conversation that has been sent nothing needs no file.
  const hasLog = lines.size + holds.size + turn > 0 || wasCompacted || isNewFork;
  if (hasLog || selection.candidates.length > 0) yield* log.record({ kind: "prompt", id: promptId });
  const sent = yield* log.read;
  const alreadySent = selection.lines.filter((line) => (sent.lines.get(lineHash(line))?.turn ?? sent.turn) < sent.turn);
  const isSent = sentWithin(sent, log.resendAfter);
  yield* markLost(log, alreadySent, to.transcript);
  yield* log.noteTurn({
    promptScores: promptScoresOf(selection),
    wanted: alreadySent.map(({ memory }) => memory.id),
  });
  return yield* deliver(log, yield* log.read, selection.lines, {
    event: "prompt",
    request,
    cap: to.cap ?? {},
    alreadyIn,
    forTurn,
    leftOut: selection.leftOut?.filter((memory) => !isSent(memory)),
  });
});

/** The pins that a prompt would get. After a compaction they cannot wait for one. */
const pinLines = (request: RecallRequest): Effect.Effect<ReadonlyArray<Line>, ReadError, Reading> =>
  Effect.map(
    linesOf(
      request,
      request.memories.filter((memory) => isPinned(memory) && !isScoped(memory)),
    ),
    (lines) => pack(lines, request.budget),
  );

/** Reading a file can make an agent load more notes, such as a nested AGENTS.md. Records such files, and gives all of them so far. */
const noteFilesRead = Effect.fnUntraced(function* (
  log: SentLog,
  { filesRead }: Sent,
  agent: Recipient | undefined,
  { command, searched }: Action,
  { root, files }: Pick<ActionRequest, "root" | "files">,
) {
  const markdown = yield* Markdown;
  const isRead = command === undefined ? searched === undefined : agent?.notes.loadingCommand?.test(command);
  if (agent === undefined || !isRead || files.length === 0) return filesRead;
  const all = [...filesRead, ...files];
  const [before, after] = yield* Effect.forEach([filesRead, all], (read) => markdown.loadedBy(agent, root, read));
  if (before?.files.size === after?.files.size) return filesRead;
  return yield* Effect.as(log.record({ kind: "read", files }), all);
});

/** The nested or scoped notes files that hold commands, and that apply to one of these files. */
export const notesThatHoldAt = (memories: ReadonlyArray<Memory>, files: ReadonlyArray<string>): ReadonlyArray<string> =>
  Arr.dedupe(
    memories
      .filter(
        (memory) =>
          isScoped(memory) &&
          files.some((file) => matchingGlob(pathsOf(memory), file)) &&
          heldCommands(memory).length > 0,
      )
      .map(({ file }) => textOf(file)),
  );

/** The memories for an action, within what is left of the turn's total, and without those already sent. */
export const recallForToolCall = Effect.fn("recallForToolCall")(function* (
  log: SentLog,
  action: Action,
  { cap = {}, agent, transcript }: Listening = {},
): Effect.fn.Return<Delivery, RecallError, Reading> {
  if (!(yield* readSettings).enabled.value) return noDelivery;

  // 1. Find the files that the action touched, and the memories of their worktree.
  const located = yield* readAction(action);
  const sentAtStart = yield* log.read;
  const filesRead = yield* noteFilesRead(log, sentAtStart, agent, action, located);
  const request = yield* requestWithin("", { cap, agent, root: located.root, filesRead });
  yield* tellTeamNews(request.root);

  // 2. Bring the log up to date: what a fork inherited, and which notes may now hold commands.
  if (sentAtStart.isNewFork) yield* inheritAfterFork(log, request, transcript);
  const sent = sentAtStart.isNewFork ? yield* log.read : sentAtStart;
  const touched = Arr.difference(
    notesThatHoldAt(request.memories, [...located.files, ...located.folders]),
    sent.notesTouched,
  );
  if (touched.length > 0) yield* log.record({ kind: "touched", files: touched });

  // 3. Rank the memories that the conversation lacks. After a compaction, the pins go first.
  const isSent = sentWithin(sent, log.resendAfter);
  const isSentLately = sentLately(sent, log);
  const pins = sent.wasCompacted ? (yield* pinLines(request)).filter(({ memory }) => !isSent(memory)) : [];
  const { lines, hasMatch, leftOut } = yield* selectForAction({
    ...request,
    ...located,
    promptScores: (yield* log.turn).promptScores,
    spent: sent.spent,
    maxTokens: Math.min(actionBudgets * request.budget, cap.tokens ?? Infinity) - measure(pins).tokens,
    has: (memory) => request.has(memory) || isSentLately(memory) || pins.some((pin) => pin.memory === memory),
    hadLongAgo: isSent,
  });

  // 4. Record them as sent, and make the block.
  return yield* deliver(log, sent, [...pins, ...lines], {
    event: action.command !== undefined ? "command" : action.edit !== undefined ? "edit" : "read",
    file: located.files[0],
    request,
    cap,
    leftOut,
    repeatsOld: true,
    // The claim checks the turn's total again, since parallel hooks all saw the same `spent`. A block with a match
    // or a pin has no limit, but still passes a number: only a claim with a `turnLimit` adds to `spent`.
    turnLimit: hasMatch || pins.length > 0 ? Number.MAX_SAFE_INTEGER : turnTotal(request.budget),
  });
});

/** After a compaction or a clear the conversation no longer holds what it was sent. */
export const forgetSent = (log: SentLog): Effect.Effect<void> =>
  Effect.flatMap(log.read, ({ lines }) =>
    Effect.zipRight(log.forget, lines.size > 0 ? log.record({ kind: "compact" }) : Effect.void),
  );

/** A subagent starts with nothing, so its task gets every memory that it calls for. */
export const recallForSubagent = Effect.fn("recallForSubagent")(function* (
  log: SentLog,
  task: string,
  to: Listening,
): Effect.fn.Return<string, RecallError, Reading> {
  const pools = yield* Pools;
  const ranker = yield* Recall;
  const request = yield* requestWithin(withoutOurBlock(task), to);
  if (!request.enabled) return "";
  const { lines } = yield* ranker.select(request);
  // A second hook may have added them already.
  const { block, memories } = toRecalled(lines.filter(({ text }) => !task.includes(text)));
  yield* pools.useLog.add({ ...log.who, event: "subagent" }, memories);
  return block;
});

/**
 * A compaction can follow the prompt's hook in the same turn, and drop memories that the hook left out as already sent.
 * This sends them again. They do not count as sent, since the compaction may also have come between turns.
 */
export const recallAfterCompaction = Effect.fn("recallAfterCompaction")(function* (
  log: SentLog,
  to: Listening,
): Effect.fn.Return<string, RecallError, Reading> {
  const pools = yield* Pools;
  const { wanted } = yield* log.turn;
  const request = yield* requestWithin("", to);
  const { budget, maxBytes, memories } = request;
  const lines = yield* linesOf(
    request,
    memories.filter(({ id }) => wanted.includes(id)),
  );
  const recalled = toRecalled(pack(lines, budget, maxBytes));
  yield* pools.useLog.add({ ...log.who, event: "compaction" }, recalled.memories);
  return recalled.block;
});
