import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { GitUnavailable, ReadError } from "../../schema/errors.js";
import { textKey } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { measure, pack, recallNotice, toRecalled } from "../../schema/recall/block.js";
import type { Cap, Choices, Line, LogEntry, RecallRequest } from "../../schema/recall/recall.js";
import { isStillSent, lineHash, textHash } from "../../schema/recall/replay.js";
import type { Sent, SentLog } from "../../schema/recall/sent.js";
import { hashOf } from "../../schema/text/hash.js";
import { counted } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { linesWithWarnings } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import { readPools } from "../../services/Pools.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { UseLog } from "../../services/UseLog.js";
import { poolContents, poolOf, visiblePools } from "../memories/pools.js";
import { changedSinceSent, withdrawalsOf } from "./withdrawals.js";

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

export interface DeliveryOptions extends Pick<LogEntry, "event" | "file"> {
  readonly request: RecallRequest;
  readonly cap: Cap;
  readonly turnLimit?: number;
  /** The block goes into a system prompt, which lasts one turn. */
  readonly forTurn?: boolean;
  /** Lines that stand in this text are counted as sent, and left out. */
  readonly alreadyIn?: string;
}

const findWithdrawals = Effect.fnUntraced(function* (
  sent: Sent,
  sources: ReadonlyArray<string>,
  { memories }: Choices,
) {
  const changed = changedSinceSent(sent, sources, memories);
  if (changed.length === 0) return [];
  const useLog = yield* UseLog;
  const pools = yield* visiblePools;
  // What is missing from a damaged store was not deleted.
  if ((yield* readPools([yield* poolOf("project"), yield* poolOf("global")])).warnings.length > 0) return [];
  // Once the person has stopped following, nothing from the team's files is quoted.
  const log = pools.some(({ kind }) => kind === "team") ? yield* useLog.read("project") : yield* useLog.read("global");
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
  { request, cap, turnLimit, forTurn, alreadyIn = "", ...trigger }: DeliveryOptions,
): Effect.Effect<Delivery, ReadError, Reading> =>
  Effect.gen(function* () {
    const identity = yield* RepoIdentity;
    const project = hashOf((yield* identity.project).file, 8);
    const checkout = hashOf(project + request.root, 8);
    const poolOfLine = ({ memory }: Line): string => (poolKindOf(memory) === "team" ? checkout : project);
    const withdrawals = yield* findWithdrawals(sent, [project, checkout], request);
    const corrections = yield* linesOf(
      request,
      withdrawals
        .flatMap(({ corrected }) => corrected ?? [])
        .filter(({ id }) => offered.every(({ memory }) => memory.id !== id)),
    );
    const unsent = [...pack(corrections, request.budget), ...offered].filter(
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
        key: textKey(line.memory),
        pool: poolOfLine(line),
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
