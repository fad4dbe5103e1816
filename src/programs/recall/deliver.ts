import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { GitUnavailable, ReadError } from "../../schema/errors.js";
import { textKey } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import type { Memory } from "../../schema/memory.js";
import type { LogEntry } from "../../schema/outcomes.js";
import { leftOutLines, measure, pack, recallNotice, toRecalled, withdrawalNotice } from "../../schema/recall/block.js";
import type { Cap, Choices, Line, RecallRequest } from "../../schema/recall/recall.js";
import { type Claim, isWithin, lineHash, type Sent, type SentLog, textHash } from "../../schema/recall/sent.js";
import { hashOf } from "../../schema/text/hash.js";
import type { Reading } from "../../services/capabilities.js";
import { linesWithWarnings } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import { Pools } from "../../services/Pools.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { findWithdrawals, type Withdrawal } from "./withdrawals.js";

export interface Delivery {
  /** The `## Project Context` block, or "" when there is nothing to say. */
  readonly block: string;
  /** How many memories the block holds, besides withdrawals. */
  readonly memoryCount: number;
}

export const noDelivery: Delivery = { block: "", memoryCount: 0 };

/** The lines of memories that are sent without being ranked, less those that the agent has. */
export const linesOf = (
  { root, has }: Choices,
  memories: ReadonlyArray<Memory>,
): Effect.Effect<ReadonlyArray<Line>, GitUnavailable, Reading> =>
  linesWithWarnings(
    root,
    memories.filter((memory) => !has(memory)),
  );

/** The hashes by which a conversation's log names this project, and this checkout of it. */
const poolHashes = Effect.fnUntraced(function* (root: string) {
  const identity = yield* RepoIdentity;
  const project = hashOf((yield* identity.project).file, 8);
  return { project, checkout: hashOf(project + root, 8) };
});

/** Records lines as sent, and gives the hashes of those that no other hook has sent. Only `counted` lines use up the turn's total. */
export const claimLines = Effect.fnUntraced(function* (
  log: SentLog,
  root: string,
  lines: ReadonlyArray<Line>,
  { counted = [], ...claim }: Partial<Omit<Claim, "lines">> & { readonly counted?: ReadonlyArray<Line> } = {},
) {
  const { project, checkout } = yield* poolHashes(root);
  // Each line counts for what it adds to the block, so that together they count for the block's size.
  const tokensAt = (at: number): number =>
    at < 0 ? 0 : measure(counted.slice(0, at + 1)).tokens - measure(counted.slice(0, at)).tokens;
  return yield* log.claim({
    kind: "claim",
    withdraws: [],
    ...claim,
    lines: lines.map((line) => ({
      hash: lineHash(line),
      id: line.memory.id,
      textHash: textHash(line.memory),
      textKey: textKey(line.memory),
      pool: poolKindOf(line.memory) === "team" ? checkout : project,
      tokens: tokensAt(counted.indexOf(line)),
    })),
  });
});

export interface DeliveryOptions
  extends Pick<LogEntry, "event" | "file">,
    Pick<Claim, "turnLimit" | "forTurn" | "repeatsOld"> {
  readonly request: Choices & Pick<RecallRequest, "budget">;
  readonly cap: Cap;
  /** Lines that stand in this text are counted as sent, and left out. */
  readonly alreadyIn?: string | undefined;
  /** More memories that are for these files, and did not fit. */
  readonly leftOut?: ReadonlyArray<Memory> | undefined;
}

/** What a delivery has to say, in the order of the block. */
interface Draft {
  readonly withdrawals: ReadonlyArray<Withdrawal>;
  /** The new versions of withdrawn memories. They do not use up the turn's total. */
  readonly corrections: ReadonlyArray<Line>;
  readonly offered: ReadonlyArray<Line>;
}

/** Adds withdrawals and corrections to the offered lines, and drops the lines that the conversation has. */
const draftFor = Effect.fnUntraced(function* (
  log: SentLog,
  sent: Sent,
  offered: ReadonlyArray<Line>,
  { request, repeatsOld }: DeliveryOptions,
) {
  const poolsHere = Object.values(yield* poolHashes(request.root));
  const sentFromHere = [...sent.lines.values()].filter(({ pool }) => poolsHere.includes(pool));
  const withdrawals = yield* findWithdrawals(sentFromHere, request.memories);
  const isOffered = ({ id }: Memory): boolean => offered.some(({ memory }) => memory.id === id);
  const corrected = withdrawals.flatMap(({ corrected }) => corrected ?? []).filter((memory) => !isOffered(memory));
  const corrections = pack(yield* linesOf(request, corrected), request.budget);
  // With `repeatsOld` the ranker has chosen what to repeat, and the claim drops any line that was sent lately.
  const isUnsent = (line: Line): boolean =>
    repeatsOld || !isWithin(sent, sent.lines.get(lineHash(line)), log.resendAfter);
  return { withdrawals, corrections: corrections.filter(isUnsent), offered: offered.filter(isUnsent) } satisfies Draft;
});

/** Keeps what fits in the agent's cap, with room to spare for the line that says what is left out. */
const fitToCap = ({ withdrawals, corrections, offered }: Draft, { cap, leftOut = [] }: DeliveryOptions): Draft => {
  const spare = measure(leftOutLines(leftOut));
  const fitting = pack(
    [...withdrawals.map(({ line }) => line), ...corrections, ...offered],
    (cap.tokens ?? Infinity) - spare.tokens,
    (cap.bytes ?? Infinity) - spare.bytes,
  );
  const fits = (line: Line): boolean => fitting.includes(line);
  return {
    withdrawals: withdrawals.filter(({ line }) => fits(line)),
    corrections: corrections.filter(fits),
    offered: offered.filter(fits),
  };
};

/** Records a draft as sent, and gives the lines that are ours to send. Another hook may have claimed some of them first. */
const claimDraft = Effect.fnUntraced(function* (
  log: SentLog,
  { withdrawals, corrections, offered }: Draft,
  { request, turnLimit, forTurn, repeatsOld, alreadyIn = "" }: DeliveryOptions,
) {
  const lines = [...corrections, ...offered];
  if (lines.length + withdrawals.length === 0) return { withdrawn: [], fresh: [] };
  const withdraws = withdrawals.flatMap(({ hashes }) => hashes);
  const won = yield* claimLines(log, request.root, lines, {
    withdraws,
    counted: offered,
    turnLimit,
    forTurn,
    repeatsOld,
  });
  const isNew = ({ text }: Line): boolean => !alreadyIn.includes(text);
  const withdrawn = withdrawals.filter(({ hashes }) => hashes.some((hash) => won.has(hash))).map(({ line }) => line);
  return {
    withdrawn: Arr.dedupeWith(withdrawn.filter(isNew), (a, b) => a.text === b.text),
    fresh: lines.filter((line) => won.has(lineHash(line)) && isNew(line)),
  };
});

/** Sends a conversation the offered lines that it lacks, after withdrawing any sent memory that was edited or deleted. */
export const deliver = Effect.fnUntraced(function* (
  log: SentLog,
  sent: Sent,
  offered: ReadonlyArray<Line>,
  options: DeliveryOptions,
): Effect.fn.Return<Delivery, ReadError, Reading> {
  const notifier = yield* Notifier;
  const { useLog } = yield* Pools;
  const { cap, event, file } = options;

  const draft = yield* draftFor(log, sent, offered, options);
  const fitted = fitToCap(draft, options);
  const { withdrawn, fresh } = yield* claimDraft(log, fitted, options);
  if (withdrawn.length + fresh.length === 0) return noDelivery;

  // The lines that the cap pushed out are reported only if room was kept for saying so.
  const pushedOut = draft.offered.filter((line) => !fitted.offered.includes(line)).map(({ memory }) => memory);
  const leftOut = options.leftOut?.length ? [...pushedOut, ...options.leftOut] : [];
  const more = leftOut.length > 0 ? ` ${leftOut.length} more did not fit.` : "";
  yield* notifier.notice(fresh.length > 0 ? recallNotice(fresh.length) + more : withdrawalNotice(withdrawn.length));
  yield* useLog.add(
    { ...log.who, event, file, ...(leftOut.length > 0 && { leftOut: leftOut.map(({ id }) => id) }) },
    fresh.map(({ memory }) => memory),
  );
  const lines = pack([...withdrawn, ...fresh, ...leftOutLines(leftOut)], cap.tokens ?? Infinity, cap.bytes);
  return { block: toRecalled(lines).block, memoryCount: fresh.length };
});

/** Gives the notices that this log has not seen yet, and records them, so that the person is told each once. */
export const claimUnsent = (log: SentLog, texts: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>> => {
  const lines = texts.map((text) => ({ hash: hashOf(text), id: "", textHash: "", textKey: "", pool: "", tokens: 0 }));
  return Effect.map(log.claim({ kind: "claim", withdraws: [], lines }), (won) =>
    texts.filter((text) => won.has(hashOf(text))),
  );
};
