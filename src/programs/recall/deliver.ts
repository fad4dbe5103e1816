import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { GitUnavailable, ReadError } from "../../schema/errors.js";
import { statementKey, textKey } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { closestTo } from "../../schema/memory/similar.js";
import type { Memory, TrashEntry } from "../../schema/memory.js";
import type { LogEntry } from "../../schema/outcomes.js";
import {
  leftOutLine,
  measure,
  pack,
  plainLine,
  recallNotice,
  toRecalled,
  withdrawalNotice,
} from "../../schema/recall/block.js";
import type { Cap, Choices, Line, RecallRequest } from "../../schema/recall/recall.js";
import {
  type Claim,
  isWithin,
  lineHash,
  maxQuoteLength,
  type Sent,
  type SentLine,
  type SentLog,
  textHash,
} from "../../schema/recall/sent.js";
import { hashOf } from "../../schema/text/hash.js";
import { oneLine, truncate } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { linesWithWarnings } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import { Pools, readPools } from "../../services/Pools.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { poolContents, poolOf, visiblePools } from "../memories/pools.js";

const maxAtOnce = 10;

export interface Withdrawal {
  readonly hashes: ReadonlyArray<string>;
  readonly line: Line;
  /** The memory as it is now, if it was edited. */
  readonly corrected: Memory | undefined;
}

/** The sent lines whose text no memory has any longer. */
export const changedSinceSent = (
  { lines }: Sent,
  pools: ReadonlyArray<string>,
  live: ReadonlyArray<Memory>,
): ReadonlyArray<SentLine> => {
  if (lines.size === 0) return [];
  const byId = new Map(live.map((memory) => [memory.id, memory]));
  const hasText = (memory: Memory | undefined, line: SentLine): boolean =>
    memory !== undefined && textHash(memory) === line.textHash;
  // A rule that only moved still holds.
  const stillSays = (memory: Memory, line: SentLine): boolean =>
    hasText(memory, line) || (memory.id !== line.id && statementKey(textKey(memory)) === statementKey(line.textKey));
  return [...lines.values()].filter(
    (one) =>
      pools.includes(one.pool) && !hasText(byId.get(one.id), one) && !live.some((memory) => stillSays(memory, one)),
  );
};

/** The old text comes from the trash, or for the team from the log, so what was purged cannot be quoted. An evicted memory is still true. */
export const withdrawalsOf = (
  changed: ReadonlyArray<SentLine>,
  live: ReadonlyArray<Memory>,
  trash: ReadonlyArray<TrashEntry>,
  logged: LogEntry["given"],
): ReadonlyArray<Withdrawal> =>
  Object.values(Arr.groupBy(changed, ({ id, textHash: text }) => `#${id} ${text}`))
    .flatMap((versions): ReadonlyArray<Withdrawal> => {
      const [{ id, textHash: text }] = versions;
      const old = trash.findLast(({ memory }) => memory.id === id && textHash(memory) === text);
      const quoted = logged.findLast((one) => one.id === id && one.text === text && one.content);
      const oldText = old?.memory.content ?? quoted?.content;
      // In Markdown an edit changes the id, so the new version is known by its file and its words.
      const neighbours = quoted ? live.filter(({ file }) => file === quoted.file) : [];
      const corrected = live.find((memory) => memory.id === id) ?? closestTo(neighbours, oldText ?? "");
      if (old?.reason === "evicted" && corrected === undefined) return [];
      const content = oldText
        ? `[WITHDRAWN: this earlier memory was ${corrected ? "edited" : "deleted"} and no longer holds.] ${truncate(oneLine(oldText), maxQuoteLength)}`
        : "[WITHDRAWN: a memory that you were given earlier was removed and no longer holds. Verify before relying on one.]";
      return [
        {
          hashes: versions.map(({ hash }) => hash),
          line: plainLine(content),
          corrected,
        },
      ];
    })
    .slice(0, maxAtOnce);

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
  const tokensOf = (at: number): number =>
    at < 0 ? 0 : measure(counted.slice(0, at + 1)).tokens - measure(counted.slice(0, at)).tokens;
  return yield* log.claim({
    kind: "claim",
    withdraws: [],
    ...claim,
    lines: lines.map((line) => ({
      ...{ hash: lineHash(line), id: line.memory.id, textHash: textHash(line.memory), textKey: textKey(line.memory) },
      pool: poolKindOf(line.memory) === "team" ? checkout : project,
      tokens: tokensOf(counted.indexOf(line)),
    })),
  });
});

/** What to take back: each sent memory that has been edited or deleted since. */
const findWithdrawals = Effect.fnUntraced(function* (sent: Sent, { root, memories }: Choices) {
  const changed = changedSinceSent(sent, Object.values(yield* poolHashes(root)), memories);
  if (changed.length === 0) return [];
  const { useLog } = yield* Pools;
  // What is missing from a damaged store was not deleted.
  if ((yield* readPools([yield* poolOf("project"), yield* poolOf("global")])).warnings.length > 0) return [];
  // Once the person has stopped following, nothing from the team's files is quoted.
  const isFollowed = (yield* visiblePools).some(({ kind }) => kind === "team");
  const logged = (yield* useLog.read(isFollowed ? "project" : "global")).flatMap(({ given }) => given);
  const trash = (yield* poolContents).flatMap((contents) => contents.trash);
  return withdrawalsOf(changed, memories, trash, logged);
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

/** Sends a conversation the offered lines that it lacks, after withdrawing any sent memory that was edited or deleted. */
export const deliver = Effect.fnUntraced(function* (
  log: SentLog,
  sent: Sent,
  offered: ReadonlyArray<Line>,
  { request, cap, alreadyIn = "", leftOut: unselected = [], event, file, ...claim }: DeliveryOptions,
): Effect.fn.Return<Delivery, ReadError, Reading> {
  const notifier = yield* Notifier;
  const { useLog } = yield* Pools;

  // 1. Gather what there is to say: withdrawals, the new versions of what they withdraw, and the offered lines.
  const withdrawals = yield* findWithdrawals(sent, request);
  const isOffered = ({ id }: Memory): boolean => offered.some(({ memory }) => memory.id === id);
  const corrected = withdrawals.flatMap(({ corrected }) => corrected ?? []).filter((memory) => !isOffered(memory));
  const corrections = pack(yield* linesOf(request, corrected), request.budget);
  const isUnsent = (line: Line): boolean =>
    claim.repeatsOld || !isWithin(sent, sent.lines.get(lineHash(line)), log.resendAfter);
  const all = [...withdrawals.map(({ line }) => line), ...[...corrections, ...offered].filter(isUnsent)];

  // 2. Keep what the agent has room for, beside the line that says what is left.
  const signSize = measure(unselected.length > 0 ? [leftOutLine(unselected)] : []);
  const fitting = new Set(
    pack(all, (cap.tokens ?? Infinity) - signSize.tokens, (cap.bytes ?? Infinity) - signSize.bytes),
  );
  const pushedOut = offered.filter((line) => isUnsent(line) && !fitting.has(line)).map(({ memory }) => memory);
  const leftOut = unselected.length > 0 ? [...pushedOut, ...unselected] : [];
  if (fitting.size === 0) return noDelivery;
  const due = withdrawals.filter(({ line }) => fitting.has(line));
  const lines = [...corrections, ...offered].filter((line) => fitting.has(line));

  // 3. Claim it in the log, since another hook may be answering the same conversation.
  const counted = lines.filter((line) => !corrections.includes(line));
  const won = yield* claimLines(log, request.root, lines, {
    ...claim,
    counted,
    withdraws: due.flatMap(({ hashes }) => hashes),
  });
  const isNew = ({ text }: Line): boolean => !alreadyIn.includes(text);
  const wonWithdrawals = due.filter(({ hashes }) => hashes.some((hash) => won.has(hash))).map(({ line }) => line);
  const withdrawn = Arr.dedupeWith(wonWithdrawals.filter(isNew), (a, b) => a.text === b.text);
  const fresh = lines.filter((line) => won.has(lineHash(line)) && isNew(line));
  if (withdrawn.length + fresh.length === 0) return noDelivery;

  // 4. Tell the person, and make the block.
  const more = leftOut.length > 0 ? ` ${leftOut.length} more did not fit.` : "";
  yield* notifier.notice(fresh.length > 0 ? recallNotice(fresh.length) + more : withdrawalNotice(withdrawn.length));
  yield* useLog.add(
    { ...log.who, event, file, ...(leftOut.length > 0 && { leftOut: leftOut.map(({ id }) => id) }) },
    fresh.map(({ memory }) => memory),
  );
  const sign = leftOut.length > 0 ? [leftOutLine(leftOut)] : [];
  const { block } = toRecalled(pack([...withdrawn, ...fresh, ...sign], cap.tokens ?? Infinity, cap.bytes));
  return { block, memoryCount: fresh.length };
});

/** Gives the notices that this log has not seen yet, and records them, so that the person is told each once. */
export const claimUnsent = (log: SentLog, texts: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>> => {
  const lines = texts.map((text) => ({ hash: hashOf(text), id: "", textHash: "", textKey: "", pool: "", tokens: 0 }));
  return Effect.map(log.claim({ kind: "claim", withdraws: [], lines }), (won) =>
    texts.filter((text) => won.has(hashOf(text))),
  );
};
