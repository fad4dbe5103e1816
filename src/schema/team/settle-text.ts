import * as Either from "effect/Either";
import type { FileUnreadable } from "../errors.js";
import { type LineRole, rolesOf } from "./conflict-markers.js";
import { mergeEntries, restamped, type SharedEntry } from "./entries.js";
import { type SharedLine, splitLines } from "./read-lines.js";
import { stampOf } from "./revisions.js";
import { mergedEntries, readTeamFile } from "./team-file.js";
import { patchSharedLines } from "./write-lines.js";

/** Drops each line of a conflict that one side left as it was in the base, and the other side changed or removed. */
const withoutSuperseded = (text: string, gitBase: string): { readonly text: string; readonly base: string } => {
  const written = splitLines(text);
  const trimmed = written.map((line) => line.trim());
  const roles = rolesOf(trimmed);
  const linesIn = (role: LineRole): ReadonlySet<string> => new Set(trimmed.filter((_, at) => roles[at] === role));
  const base = gitBase === "" ? linesIn("base") : new Set(splitLines(gitBase).map((line) => line.trim()));
  const [ours, theirs] = [linesIn("ours"), linesIn("theirs")];
  const isSuperseded = (line: string, role: LineRole | undefined): boolean =>
    base.has(line) && ((role === "ours" && !theirs.has(line)) || (role === "theirs" && !ours.has(line)));
  return {
    text: written.filter((line, at) => !isSuperseded(line.trim(), roles[at])).join(""),
    base: [...base].join("\n"),
  };
};

/** A line that has gone back from the base, as in a revert, is a change of the base, and so not older than it. */
const afterBase = (line: SharedLine, base: SharedEntry | undefined): SharedEntry =>
  restamped(
    base?.revision.slice(0, -1).includes(stampOf(restamped(line))) ? { ...line, revision: base.revision } : line,
  );

/**
 * Settles git's conflicts in the team's file, and gives ids to hand-written lines. `gitBase` is the version that both
 * sides started from, or "" if git has none.
 */
export const settledText = (path: string, original: string, gitBase: string): Either.Either<string, FileUnreadable> =>
  Either.gen(function* () {
    const { text, base } = withoutSuperseded(original, gitBase);
    const file = yield* readTeamFile(path, text);
    const baseEntries = (yield* readTeamFile(path, base)).entries;
    const entries = mergeEntries(file.lines.map((line) => afterBase(line, baseEntries.get(line.id))));
    const merged = file.markers.length > 0 ? mergedEntries({ ...file, entries }) : [];
    const handWritten = file.lines.flatMap(({ id, isHandWritten }) => (isHandWritten && entries.get(id)) || []);
    return patchSharedLines(text, file, [...new Set([...merged, ...handWritten])]);
  });
