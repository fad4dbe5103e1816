import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { statementKey, textKey } from "../../schema/memory/markdown.js";
import { closestTo } from "../../schema/memory/similar.js";
import type { Memory } from "../../schema/memory.js";
import { plainLine } from "../../schema/recall/block.js";
import type { Line } from "../../schema/recall/recall.js";
import { maxQuoteLength, type SentLine, textHash } from "../../schema/recall/sent.js";
import { oneLine, truncate } from "../../schema/text/text.js";
import { Pools, readPools } from "../../services/Pools.js";
import { poolContents, poolOf, visiblePools } from "../memories/pools.js";

// A conversation cannot unread a memory. When one is edited or deleted, the next block says that it no longer holds.

const maxAtOnce = 10;

export interface Withdrawal {
  /** The hashes of the sent lines that it takes back. */
  readonly hashes: ReadonlyArray<string>;
  readonly line: Line;
  /** The memory as it is now, if it was edited. */
  readonly corrected: Memory | undefined;
}

/** The sent lines whose text no memory has any longer. A rule that only moved has a new id, and still holds. */
const changedSinceSent = (lines: ReadonlyArray<SentLine>, live: ReadonlyArray<Memory>): ReadonlyArray<SentLine> => {
  if (lines.length === 0) return [];
  const byId = new Map(live.map((memory) => [memory.id, memory]));
  const stillSays = (memory: Memory | undefined, line: SentLine): boolean =>
    memory !== undefined &&
    (textHash(memory) === line.textHash ||
      (memory.id !== line.id && statementKey(textKey(memory)) === statementKey(line.textKey)));
  // Looking up the id first spares most lines the search through every memory.
  return lines.filter((line) => !stillSays(byId.get(line.id), line) && !live.some((memory) => stillSays(memory, line)));
};

const withdrawalLine = (oldText: string | undefined, wasEdited: boolean): Line =>
  plainLine(
    oldText
      ? `[WITHDRAWN: this earlier memory was ${wasEdited ? "edited" : "deleted"} and no longer holds.] ${truncate(oneLine(oldText), maxQuoteLength)}`
      : "[WITHDRAWN: a memory that you were given earlier was removed and no longer holds. Verify before relying on one.]",
  );

/** What to take back: each of these sent lines whose memory has been edited or deleted since. */
export const findWithdrawals = Effect.fnUntraced(function* (
  sent: ReadonlyArray<SentLine>,
  live: ReadonlyArray<Memory>,
) {
  const changed = changedSinceSent(sent, live);
  if (changed.length === 0) return [];
  const { useLog } = yield* Pools;
  // What is missing from a damaged store was not deleted.
  if ((yield* readPools([yield* poolOf("project"), yield* poolOf("global")])).warnings.length > 0) return [];

  // The old text comes from the trash, so a purged memory cannot be quoted. A team memory's old text comes from the
  // use log, and only while the person follows the team.
  const isFollowed = (yield* visiblePools).some(({ kind }) => kind === "team");
  const logged = (yield* useLog.read(isFollowed ? "project" : "global")).flatMap(({ given }) => given);
  const trash = (yield* poolContents).flatMap((contents) => contents.trash);

  // One text may have been sent as two lines, with and without a stale warning.
  const linesByText = Object.values(Arr.groupBy(changed, (line) => `#${line.id} ${line.textHash}`));
  const withdrawals = linesByText.flatMap((lines): ReadonlyArray<Withdrawal> => {
    const [{ id, textHash: sentHash }] = lines;
    const trashed = trash.findLast(({ memory }) => memory.id === id && textHash(memory) === sentHash);
    const quoted = logged.findLast((one) => one.id === id && one.text === sentHash && one.content);
    const oldText = trashed?.memory.content ?? quoted?.content;
    // In Markdown an edit changes the id, so the new version is known by its file and its words.
    const neighbours = quoted ? live.filter(({ file }) => file === quoted.file) : [];
    const corrected = live.find((memory) => memory.id === id) ?? closestTo(neighbours, oldText ?? "");
    // An evicted memory only made room, and is still true.
    if (trashed?.reason === "evicted" && corrected === undefined) return [];
    return [
      { hashes: lines.map(({ hash }) => hash), line: withdrawalLine(oldText, corrected !== undefined), corrected },
    ];
  });
  return withdrawals.slice(0, maxAtOnce);
});
