import * as Arr from "effect/Array";
import { statementKey, textKey } from "../../schema/memory/markdown.js";
import type { Memory, TrashEntry } from "../../schema/memory/memory.js";
import { closestTo } from "../../schema/memory/similar.js";
import { plainLine } from "../../schema/recall/block.js";
import type { Line, LogEntry } from "../../schema/recall/recall.js";
import { maxQuoteLength, type Sent, type SentLine, textHash } from "../../schema/recall/sent.js";
import { oneLine, truncate } from "../../schema/text/text.js";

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
