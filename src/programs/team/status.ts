import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type Agent, binaryName } from "../../schema/agents.js";
import type { ReadError, WriteError } from "../../schema/errors.js";
import { pathsOf } from "../../schema/memory/details.js";
import { examplePath } from "../../schema/memory/globs.js";
import { isScoped, problemText, sourceOf, teamFolder, textKey } from "../../schema/memory/markdown.js";
import type { Memory, Staleness } from "../../schema/memory.js";
import type { ProblemInFile, TeamStatus } from "../../schema/outcomes.js";
import { lineOf, measure } from "../../schema/recall/block.js";
import { actionBudgets } from "../../schema/recall/recall.js";
import { textOf } from "../../schema/text/json.js";
import { compareText, counted, oneLine } from "../../schema/text/text.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import { Markdown } from "../../services/Markdown.js";
import { Pools } from "../../services/Pools.js";
import { projectRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { findGoneFiles, findGoneGlobs, goneGlobMessage } from "../memories/review-findings.js";
import { readSettings } from "../memories/settings.js";

/** A memory that no event has room for is left out too. */
const tooLong = (memory: Memory, budget: number): ReadonlyArray<ProblemInFile> => {
  const source = sourceOf(memory);
  const room = actionBudgets * budget;
  const { tokens } = memory.content.length > room / 2 ? measure([lineOf(memory)]) : { tokens: 0 };
  const message = `It needs ${tokens} tokens, and one event brings at most ${room}. Split it, or raise the budget.`;
  return source && tokens > room ? [{ file: source.file, line: source.line, kind: "left-out", message }] : [];
};

export const teamStatus: Effect.Effect<TeamStatus, ReadError, Reading> = Effect.gen(function* () {
  const { team } = yield* Pools;
  const markdown = yield* Markdown;
  const identity = yield* RepoIdentity;
  const { root } = yield* identity.project;
  const { budget } = yield* readSettings;
  const { memories, files, unread, ...read } = yield* markdown.readTeam(root);
  const problems = [...read.problems, ...memories.flatMap((memory) => tooLong(memory, budget.value))];
  const byFile = Arr.groupBy(memories, ({ file }) => `#${file}`);
  return {
    isFollowed: yield* team.isFollowed,
    file: `${root}/${teamFolder}`,
    files: [...files.keys()].map((file) => ({ file, count: byFile[`#${file}`]?.length ?? 0 })),
    memories,
    problems,
    unread,
    warnings: problems.map(problemText),
  };
});

export const unreadHints = ({ unread }: TeamStatus): ReadonlyArray<string> =>
  unread.map(({ file, linkedFrom, add }) =>
    oneLine(`${linkedFrom} links to ${file}, which is not read. To add it, put this line there: ${add}`),
  );

/** Starts or stops following the team's memories in this project. It changes no file of the checkout. */
export const followTeam = (isOn = true): Effect.Effect<TeamStatus, WriteError, Writing> =>
  Effect.flatMap(Pools, ({ team }) => team.setFollowed(isOn)).pipe(
    Effect.zipRight(teamStatus),
    Effect.withSpan("followTeam"),
  );

/** How many of the team's memories an agent loads by itself, if it comes to read their files, and how many it does not. */
export const coverageOf = Effect.fnUntraced(function* ({ notes }: Agent, { memories }: TeamStatus) {
  const markdown = yield* Markdown;
  const everyFile = memories.filter(isScoped).flatMap((memory) => pathsOf(memory).slice(0, 1).map(examplePath));
  const loaded = yield* markdown.loadedBy({ notes, startedIn: "." }, yield* projectRoot, [...new Set(everyFile)]);
  const missing = new Set(memories.filter((memory) => !loaded.has(memory)).map(textKey)).size;
  return { loaded: memories.filter(loaded.has).length, missing };
});

/** For somebody who does not follow: how many of the repository's rules each of these agents is missing. */
export const missingRulesHints = Effect.fnUntraced(function* (agents: ReadonlyArray<Agent>, status: TeamStatus) {
  const hints: Array<string> = [];
  for (const agent of status.isFollowed ? [] : agents) {
    const { missing } = yield* coverageOf(agent, status);
    if (missing > 0)
      hints.push(
        `${agent.title} is missing ${counted(missing, "rule", "rules")} of this repository's notes. To send ${missing === 1 ? "it" : "them"} when needed, run: ${binaryName} team on`,
      );
  }
  return hints;
});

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
