import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import { lineOf, measure, pack, recallNotice, toRecalled } from "../../schema/recall/block.js";
import type { Cap, Line, LogEntry } from "../../schema/recall/recall.js";
import { isStillSent, lineHash, textHash } from "../../schema/recall/replay.js";
import type { Sent } from "../../schema/recall/sent.js";
import { hashOf } from "../../schema/text/hash.js";
import { counted } from "../../schema/text/text.js";
import { Notifier } from "../../services/Notifier.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { SentLog } from "../../services/SentLog.js";
import { UseLog } from "../../services/UseLog.js";
import { poolContents, visibleMemories } from "../memories/pools.js";
import type { ActionServices } from "./recall-action.js";
import { changedSinceSent, withdrawalsOf } from "./withdrawals.js";

export interface Delivery {
  /** The `## Project Context` block, or "" when there is nothing to say. */
  readonly block: string;
  readonly notice: string;
}

export const noDelivery: Delivery = { block: "", notice: "" };

export type DeliveryServices = ActionServices | RepoIdentity | SentLog | UseLog;

export interface DeliveryOptions extends Pick<LogEntry, "event" | "file"> {
  readonly budget: number;
  readonly cap: Cap;
  readonly turnLimit?: number;
  /** Lines that stand in this text are counted as sent, and left out. */
  readonly alreadyIn?: string;
}

const findWithdrawals = Effect.fnUntraced(function* (sent: Sent, pool: string) {
  if (sent.given.size === 0) return [];
  const { memories, warnings } = yield* visibleMemories;
  // What is missing from a damaged store was not deleted.
  const outdated = warnings.length > 0 ? [] : changedSinceSent(sent, pool, memories);
  if (outdated.length === 0) return [];
  return withdrawalsOf(
    outdated,
    memories,
    (yield* poolContents).flatMap(({ trash }) => trash),
  );
});

/** Hands the conversation those of the lines that it lacks, after word of any that it holds and that no longer stand. */
export const deliver = (
  sent: Sent,
  offered: ReadonlyArray<Line>,
  { budget, cap, turnLimit, alreadyIn = "", ...occasion }: DeliveryOptions,
): Effect.Effect<Delivery, ReadError, DeliveryServices> =>
  Effect.gen(function* () {
    const log = yield* SentLog;
    const pool = hashOf((yield* (yield* RepoIdentity).project).file, 8);
    const withdrawals = yield* findWithdrawals(sent, pool);
    const corrections = withdrawals.flatMap(({ corrected }) =>
      corrected && offered.every(({ memory }) => memory.id !== corrected.id) ? [lineOf(corrected)] : [],
    );
    const lacking = [...pack(corrections, budget), ...offered].filter(
      (line) => !isStillSent(sent, lineHash(line), log.resendAfter),
    );
    const fitting = pack([...withdrawals.map(({ line }) => line), ...lacking], cap.tokens ?? Infinity, cap.bytes);
    if (fitting.length === 0) return noDelivery;

    const due = withdrawals.filter(({ line }) => fitting.includes(line));
    const lines = lacking.filter((line) => fitting.includes(line));
    const won = yield* log.claim({
      withdraws: due.flatMap(({ prints }) => prints),
      lines: lines.map((line, at) => ({
        ...{ print: lineHash(line), id: line.memory.id, text: textHash(line.memory), pool },
        // A correction is owed however much the turn has had. The others add up to the size of their block.
        tokens: corrections.includes(line)
          ? 0
          : measure(lines.slice(0, at + 1)).tokens - measure(lines.slice(0, at)).tokens,
      })),
      ...(turnLimit === undefined ? {} : { turnLimit }),
    });
    const isAbsent = ({ text }: Line): boolean => !alreadyIn.includes(text);
    const withdrawn = due
      .filter(({ prints }) => prints.some((print) => won.has(print)))
      .map(({ line }) => line)
      .filter(isAbsent);
    const given = lines.filter((line) => won.has(lineHash(line)) && isAbsent(line));
    if (withdrawn.length + given.length === 0) return noDelivery;

    const notice =
      given.length > 0
        ? recallNotice(given.length)
        : `Withdrawing ${counted(withdrawn.length, "project memory", "project memories")}...`;
    yield* (yield* Notifier).notice(notice);
    yield* (yield* UseLog).add(
      { ...log.who, ...occasion },
      given.map(({ memory }) => memory),
    );
    return { block: toRecalled([...withdrawn, ...given]).block, notice };
  });

/** Those of the texts that are new to a log of what the person has been told. */
export const claimUnsent = (log: SentLog["Type"], texts: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(
    log.claim({
      withdraws: [],
      lines: texts.map((text) => ({ print: hashOf(text), id: "", text: "", pool: "", tokens: 0 })),
    }),
    (won) => texts.filter((text) => won.has(hashOf(text))),
  );
