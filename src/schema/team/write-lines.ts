import * as Arr from "effect/Array";
import { compareText } from "../text/text.js";
import { extrasOf, type SharedEntry } from "./entries.js";
import { type BadLine, type SharedLines, sharedHeader, splitLines } from "./read-lines.js";
import { writeRevisions } from "./revisions.js";

const formatEntry = ({ id, content, labels, extras, revision, labelRevision }: SharedEntry): string =>
  JSON.stringify({
    id,
    ...(content === undefined ? { deleted: true } : { content, ...labels, ...extrasOf({ ...extras }) }),
    rev: writeRevisions(revision, labelRevision),
  });

const lineEndingOf = (text: string): string => (/^[^\n]*\r\n/.test(text) ? "\r\n" : "\n");

const byId = (a: SharedEntry, b: SharedEntry): number => compareText(a.id, b.id);

/**
 * The whole file anew, in the line endings of `text`. It is sorted by id: ids are random, so two people's additions seldom
 * conflict. A bad line keeps its line number.
 */
export const writeSharedLines = (
  text: string,
  entries: ReadonlyArray<SharedEntry>,
  bad: ReadonlyArray<BadLine>,
): string => {
  const good = [JSON.stringify(sharedHeader), ...entries.toSorted(byId).map(formatEntry)];
  const lines: Array<string> = [];
  let taken = 0;
  for (const { number, text } of bad) {
    while (taken < good.length && (lines.length < number - 1 || taken === 0)) lines.push(good[taken++] ?? "");
    lines.push(text);
  }
  return [...lines, ...good.slice(taken), ""].join(lineEndingOf(text));
};

/** Replaces the lines of these entries, adds those that are new in the order of ids, and drops conflict markers. No other byte changes. */
export const patchSharedLines = (
  text: string,
  { lines, markers }: SharedLines,
  entries: ReadonlyArray<SharedEntry>,
): string => {
  if (text.trim() === "") return entries.length === 0 ? text : writeSharedLines(text, entries, []);
  const ending = lineEndingOf(text);
  const written = [...splitLines(text)];
  const waiting = new Map(entries.map((entry) => [entry.id, formatEntry(entry)]));
  const replaced = new Set(waiting.keys());
  for (const number of markers) written[number - 1] = "";
  for (const { id, number } of lines.filter(({ id }) => replaced.has(id))) {
    written[number - 1] = waiting.has(id) ? waiting.get(id) + ending : "";
    waiting.delete(id);
  }
  const added = entries.filter(({ id }) => waiting.has(id)).sort(byId);
  const takeAdded = (count: number): string =>
    added
      .splice(0, count)
      .map(({ id }) => waiting.get(id) + ending)
      .join("");
  for (const { id, number } of lines.filter(({ isHandWritten }) => !isHandWritten)) {
    written[number - 1] = takeAdded(Arr.takeWhile(added, (entry) => entry.id < id).length) + written[number - 1];
  }
  const patched = written.join("");
  return added.length === 0 ? patched : patched.replace(/(?<![\r\n])$/, ending) + takeAdded(added.length);
};
