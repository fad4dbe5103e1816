import * as Effect from "effect/Effect";
import { lineOf, measure, pack, recallNotice, toRecalled } from "../rules/recall/block.js";
import { isStillHeld, printOf, textDigest } from "../rules/recall/sent.js";
import { outdatedIn, withdrawalsOf } from "../rules/recall/withdrawals.js";
import { digest } from "../rules/text/digest.js";
import { counted } from "../rules/text/text.js";
import type { ReadError } from "../schema/errors.js";
import type { Cap, Line, LogEntry } from "../schema/recall.js";
import type { Sent } from "../schema/sent.js";
import { GlobalStore } from "../services/GlobalStore.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { Notifier } from "../services/Notifier.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { SentLog } from "../services/SentLog.js";
import { UseLog } from "../services/UseLog.js";
import type { Acting } from "./recall-action.js";
export interface Delivery {
  /** The `## Project Context` block, or "" when there is nothing to say. */
  readonly block: string;
  readonly notice: string;
}

export const noDelivery: Delivery = { block: "", notice: "" };

export type Conversing = Acting | RepoIdentity | SentLog | UseLog;

export interface Occasion extends Pick<LogEntry, "event" | "file"> {
  readonly budget: number;
  readonly cap: Cap;
  readonly turnLimit?: number;
  /** Lines that stand in this text are counted as sent, and left out. */
  readonly alreadyIn?: string;
}

const findWithdrawals = Effect.fnUntraced(function* (sent: Sent, pool: string) {
  const store = yield* MemoryStore;
  if (sent.given.size === 0) return [];
  const global = yield* GlobalStore;
  const { memories, warnings } = yield* global.beside(yield* store.read);
  // What is missing from a damaged store was not deleted.
  const outdated = warnings.length > 0 ? [] : outdatedIn(sent, pool, memories);
  if (outdated.length === 0) return [];
  const trashes = yield* Effect.allSuccesses([store.deleted, global.deleted]);
  return withdrawalsOf(outdated, memories, trashes.flat());
});

/** Hands the conversation those of the lines that it lacks, after word of any that it holds and that no longer stand. */
export const deliver = (
  sent: Sent,
  offered: ReadonlyArray<Line>,
  { budget, cap, turnLimit, alreadyIn = "", ...occasion }: Occasion,
): Effect.Effect<Delivery, ReadError, Conversing> =>
  Effect.gen(function* () {
    const log = yield* SentLog;
    const pool = digest((yield* (yield* RepoIdentity).project).file, 8);
    const withdrawals = yield* findWithdrawals(sent, pool);
    const corrections = withdrawals.flatMap(({ corrected }) =>
      corrected && offered.every(({ memory }) => memory.id !== corrected.id) ? [lineOf(corrected)] : [],
    );
    const lacking = [...pack(corrections, budget), ...offered].filter(
      (line) => !isStillHeld(sent, printOf(line), log.resendAfter),
    );
    const fitting = pack([...withdrawals.map(({ line }) => line), ...lacking], cap.tokens ?? Infinity, cap.bytes);
    if (fitting.length === 0) return noDelivery;

    const due = withdrawals.filter(({ line }) => fitting.includes(line));
    const lines = lacking.filter((line) => fitting.includes(line));
    const won = yield* log.claim({
      withdraws: due.flatMap(({ prints }) => prints),
      lines: lines.map((line, at) => ({
        ...{ print: printOf(line), id: line.memory.id, text: textDigest(line.memory), pool },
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
    const given = lines.filter((line) => won.has(printOf(line)) && isAbsent(line));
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
export const untold = (log: SentLog["Type"], texts: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(
    log.claim({
      withdraws: [],
      lines: texts.map((text) => ({ print: digest(text), id: "", text: "", pool: "", tokens: 0 })),
    }),
    (won) => texts.filter((text) => won.has(digest(text))),
  );
