import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { GitUnavailable, ReadError } from "../../schema/errors.js";
import type { Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { measure, pack, recallNotice, toRecalled } from "../../schema/recall/block.js";
import type { Cap, Line, LogEntry } from "../../schema/recall/recall.js";
import { isStillSent, lineHash, textHash } from "../../schema/recall/replay.js";
import type { Sent, SentLog } from "../../schema/recall/sent.js";
import { isSafeToSend } from "../../schema/team/team-file.js";
import { hashOf } from "../../schema/text/hash.js";
import { counted } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import { linesWithWarnings, Notes } from "../../services/Notes.js";
import { Notifier } from "../../services/Notifier.js";
import { isOwnPool, readPools } from "../../services/Pools.js";
import { checkoutRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { UseLog } from "../../services/UseLog.js";
import { poolContents, visibleMemories, visiblePools } from "../memories/pools.js";
import type { ActionServices } from "./recall-action.js";
import { changedSinceSent, withdrawalsOf } from "./withdrawals.js";

export interface Delivery {
  /** The `## Project Context` block, or "" when there is nothing to say. */
  readonly block: string;

  /** How many memories the block holds, besides withdrawals. */
  readonly memoryCount: number;
}

export const noDelivery: Delivery = { block: "", memoryCount: 0 };

export type DeliveryServices = ActionServices | UseLog | Notes;

/** The lines of memories that are sent without being ranked, less those that must not be sent. */
export const linesOf = (
  memories: ReadonlyArray<Memory>,
): Effect.Effect<ReadonlyArray<Line>, GitUnavailable, Citations | Notes> =>
  Effect.gen(function* () {
    const notes = yield* Notes;
    const isLoaded = yield* notes.notToSend(memories);
    return yield* linesWithWarnings(
      memories.filter((memory) => isSafeToSend(memory) && !isLoaded(memory)),
      yield* Citations,
      notes,
    );
  });

export interface DeliveryOptions extends Pick<LogEntry, "event" | "file"> {
  readonly budget: number;
  readonly cap: Cap;
  readonly turnLimit?: number;
  /** The block goes into a system prompt, which lasts one turn. */
  readonly forTurn?: boolean;
  /** Lines that stand in this text are counted as sent, and left out. */
  readonly alreadyIn?: string;
}

const findWithdrawals = Effect.fnUntraced(function* (sent: Sent, sources: ReadonlyArray<string>) {
  if (sent.lines.size === 0) return [];
  const { memories } = yield* visibleMemories;
  const changed = changedSinceSent(sent, sources, memories);
  if (changed.length === 0) return [];
  const pools = yield* visiblePools;
  // What is missing from a damaged store was not deleted.
  if ((yield* readPools(pools.filter(isOwnPool))).warnings.length > 0) return [];
  // Once the person has stopped following, nothing from the team's file is quoted.
  const log = pools.every(isOwnPool) ? [] : yield* (yield* UseLog).read("project");
  const trash = (yield* poolContents).flatMap(({ trash }) => trash);
  return withdrawalsOf(
    changed,
    memories,
    trash,
    log.flatMap(({ given }) => given),
  );
});

/** Sends a conversation the offered lines that it lacks, after withdrawing any sent memory that was edited or deleted. */
export const deliver = (
  log: SentLog,
  sent: Sent,
  offered: ReadonlyArray<Line>,
  { budget, cap, turnLimit, forTurn, alreadyIn = "", ...trigger }: DeliveryOptions,
): Effect.Effect<Delivery, ReadError, DeliveryServices> =>
  Effect.gen(function* () {
    const identity = yield* RepoIdentity;
    const project = hashOf((yield* identity.project).file, 8);
    const checkout = hashOf(project + (yield* checkoutRoot(identity)), 8);
    const sourceOf = ({ memory }: Line): string => (poolKindOf(memory) === "team" ? checkout : project);
    const withdrawals = yield* findWithdrawals(sent, [project, checkout]);
    const corrections = yield* linesOf(
      withdrawals
        .flatMap(({ corrected }) => corrected ?? [])
        .filter(({ id }) => offered.every(({ memory }) => memory.id !== id)),
    );
    const unsent = [...pack(corrections, budget), ...offered].filter(
      (line) => !isStillSent(sent, lineHash(line), log.resendAfter),
    );
    const fitting = pack([...withdrawals.map(({ line }) => line), ...unsent], cap.tokens ?? Infinity, cap.bytes);
    if (fitting.length === 0) return noDelivery;

    const due = withdrawals.filter(({ line }) => fitting.includes(line));
    const lines = unsent.filter((line) => fitting.includes(line));
    const won = yield* log.claim({
      withdraws: due.flatMap(({ prints }) => prints),
      lines: lines.map((line, at) => ({
        print: lineHash(line),
        id: line.memory.id,
        text: textHash(line.memory),
        pool: sourceOf(line),
        // A correction does not count against the turn's total. The other lines add up to the size of their block.
        tokens: corrections.includes(line)
          ? 0
          : measure(lines.slice(0, at + 1)).tokens - measure(lines.slice(0, at)).tokens,
      })),
      turnLimit,
      forTurn,
    });
    const isAbsent = ({ text }: Line): boolean => !alreadyIn.includes(text);
    const withdrawn = Arr.dedupeWith(
      due
        .filter(({ prints }) => prints.some((print) => won.has(print)))
        .map(({ line }) => line)
        .filter(isAbsent),
      (a, b) => a.text === b.text,
    );
    const fresh = lines.filter((line) => won.has(lineHash(line)) && isAbsent(line));
    if (withdrawn.length + fresh.length === 0) return noDelivery;

    const notice =
      fresh.length > 0
        ? recallNotice(fresh.length)
        : `Withdrawing ${counted(withdrawn.length, "project memory", "project memories")}...`;
    yield* (yield* Notifier).notice(notice);
    yield* (yield* UseLog).add(
      { ...log.who, ...trigger },
      fresh.map(({ memory }) => memory),
    );
    return { block: toRecalled([...withdrawn, ...fresh]).block, memoryCount: fresh.length };
  });

/** Gives the notices that this log has not seen yet, and records them, so that the person is told each once. */
export const claimUnsent = (log: SentLog, texts: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(
    log.claim({
      withdraws: [],
      lines: texts.map((text) => ({ print: hashOf(text), id: "", text: "", pool: "", tokens: 0 })),
    }),
    (won) => texts.filter((text) => won.has(hashOf(text))),
  );
