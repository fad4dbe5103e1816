import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import { problemText, sourceOf } from "../../schema/memory/markdown.js";
import type { Memory, Staleness } from "../../schema/memory.js";
import type { ProblemInFile } from "../../schema/outcomes.js";
import { textOf } from "../../schema/text/json.js";
import { compareText } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { findGoneFiles, findGoneGlobs, goneGlobMessage } from "../memories/review-findings.js";
import { teamStatus } from "./follow.js";

export interface Checked {
  readonly ok: boolean;
  readonly files: number;
  readonly memories: number;
  readonly problems: ReadonlyArray<ProblemInFile>;
  /** What is not sent, and is no fault of the files. */
  readonly leftOut: ReadonlyArray<ProblemInFile>;
}

const goneFileProblems = ({ memory, staleness }: { readonly memory: Memory; readonly staleness: Staleness }) =>
  staleness.deleted.map((path): ProblemInFile => {
    const to = staleness.moved?.find(({ from }) => from === path)?.to;
    const message = `The checked file ${path} is gone.${to ? ` Git saw a rename, so it may now be ${to}` : ""}`;
    return { file: textOf(memory.file), line: sourceOf(memory)?.checkedLine ?? 0, kind: "checked", message };
  });

/** Finds the faults in the team's Markdown, whether or not the person follows it. */
export const checkTeam: Effect.Effect<Checked, ReadError, Reading> = Effect.gen(function* () {
  const { files, memories, problems: found } = yield* teamStatus;
  const [faults, leftOut] = Arr.partition(found, ({ kind }) => kind === "left-out");
  const globs = (yield* findGoneGlobs(memories)).flatMap(
    (gone): ReadonlyArray<ProblemInFile> =>
      gone.place ? [{ ...gone.place, kind: "glob", message: goneGlobMessage(gone) }] : [],
  );
  const all = [...faults, ...globs, ...(yield* findGoneFiles(memories)).flatMap(goneFileProblems)];
  const problems = [...new Map(all.map((problem) => [problemText(problem), problem])).values()].sort(
    (a, b) => compareText(a.file, b.file) || a.line - b.line,
  );
  return { ok: problems.length === 0, files: files.length, memories: memories.length, problems, leftOut };
}).pipe(Effect.withSpan("checkTeam"));
