import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { MemoryError } from "../../schema/errors.js";
import { redundantCopies, staleLineNote, withWholeRules } from "../../schema/memory/copies.js";
import { cuesOf, withCues } from "../../schema/memory/cues.js";
import { pathsOf } from "../../schema/memory/details.js";
import { changesOnlyCues, draftOfSuggestion } from "../../schema/memory/drafts.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { canWrite, fileAndLine, isInTeamFolder, sourceOf } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import type { Memory, Staleness } from "../../schema/memory.js";
import type { Outcome } from "../../schema/outcomes.js";
import type { Draft } from "../../schema/proposals.js";
import { textOf } from "../../schema/text/json.js";
import { counted, escapeRegExp, oneLine, shellWord } from "../../schema/text/text.js";
import type { Proposing } from "../../services/capabilities.js";
import { Pools } from "../../services/Pools.js";
import { Proposals } from "../../services/Proposals.js";
import { deleteMemory } from "../memories/delete.js";
import { confirmMemory, editMemory } from "../memories/edit.js";
import {
  applyToPool,
  displayOptions,
  memoriesIn,
  poolContents,
  staleCopies,
  visibleMemories,
} from "../memories/pools.js";
import {
  findGoneFiles,
  findGoneGlobs,
  type GoneGlob,
  goneGlobMessage,
  longUnused,
  similarPairs,
  unusedDays,
} from "../memories/review-findings.js";
import { editCues, saveDraft, settle } from "./save-drafts.js";

export interface Choice {
  /** The key that picks it on a terminal. */
  readonly key: string;
  readonly label: string;
  /** The command that does the same, without the binary's name. Undefined where it takes an editor. */
  readonly command: string | undefined;
  readonly run: Effect.Effect<Outcome | undefined, MemoryError, Proposing>;
}

/** Something that only the person can decide. */
export interface Question {
  readonly kind: "suggestion" | "cues" | "notes" | "copies" | "similar" | "gone" | "unused";
  readonly about: string;
  readonly memories: ReadonlyArray<Memory>;
  readonly suggestion?: Draft;
  /** The texts of the suggestions that a choice takes out of the inbox, besides `suggestion`. */
  readonly settles?: ReadonlyArray<string>;
  readonly choices: ReadonlyArray<Choice>;
}

const suggestionQuestion = (suggestion: Draft): Question => {
  const save = Effect.zipLeft(saveDraft(suggestion), settle([suggestion.content]));
  return {
    kind: "suggestion",
    about: "The agent suggests this.",
    memories: [],
    suggestion,
    choices: [
      { key: "y", label: "save it", command: "propose, then accept N", run: save },
      {
        key: "n",
        label: "drop it",
        command: "propose, then propose --discard",
        run: settle([suggestion.content], true),
      },
    ],
  };
};

/** One question for all the suggested cues, which shows each memory as it would be. */
const cuesQuestion = (drafts: ReadonlyArray<Draft>, memories: ReadonlyArray<Memory>): Question => {
  const settles = drafts.map(({ content }) => content);
  const drop = settle(settles);
  const take = Effect.zipRight(editCues(drafts), drop);
  return {
    kind: "cues",
    about: "The agent suggests these cues.",
    memories: drafts.flatMap((draft) =>
      memories.filter(({ id }) => id === draft.replaces).map((old) => withCues(old, cuesOf(draft))),
    ),
    settles,
    choices: [
      { key: "y", label: "take them all", command: "propose, then accept N-M", run: take },
      { key: "n", label: "drop them", command: "propose, then propose --discard", run: drop },
    ],
  };
};

const deleteChoice = (
  key: string,
  label: string,
  memories: ReadonlyArray<Memory>,
  shortId: ShortId,
): ReadonlyArray<Choice> => {
  const ids = memories.map(({ id }) => id);
  return memories.every(canWrite)
    ? [{ key, label, command: `delete ${ids.map(shortId).join(" ")}`, run: deleteMemory(ids) }]
    : [];
};

/** Only a store can note that a memory was kept. */
const keepChoice = (label: string, memories: ReadonlyArray<Memory>, shortId: ShortId): ReadonlyArray<Choice> => {
  const ids = memories.filter((memory) => !sourceOf(memory)).map(({ id }) => id);
  return ids.length === 0
    ? []
    : [{ key: "k", label, command: `confirm ${ids.map(shortId).join(" ")}`, run: confirmMemory(ids) }];
};

/** Replaces one of the globs that stand on a line of the team's Markdown, or in the list under that line. */
const replaceGlobAt = (text: string, line: number, from: string, to: string): string => {
  const start = text.split("\n", line - 1).join("\n").length;
  const before = text.slice(0, start);
  const whole = new RegExp(`(?<=[\\s,:"'[])${escapeRegExp(from)}(?=[\\s,;"'\\]]|-->|$)`);
  return before + text.slice(start).replace(whole, () => to);
};

const goneGlobQuestion = (gone: GoneGlob, shortId: ShortId): Question => {
  const { glob, renamedTo, memories, place } = gone;
  const [first] = memories;
  const withGlobs = (key: string, label: string, paths: ReadonlyArray<string>): Choice => ({
    key,
    label,
    command: `edit ${(paths.length > 0 ? paths : [""]).map((one) => `--path=${shellWord(one)}`).join(" ")} ${shortId(first.id)}`,
    run: editMemory(first.id, { paths }),
  });
  const renaming = (to: string): Choice => {
    const paths = pathsOf(first).map((one) => (one === glob ? to : one));
    const choice = withGlobs("r", `use ${to}`, paths);
    if (place === undefined || !isInTeamFolder(place.file)) return choice;
    const rename = Effect.flatMap(Pools, ({ team }) =>
      team.editFile(place.file, (text) => replaceGlobAt(text, place.line, glob, to)),
    );
    return {
      ...choice,
      command: memories.length === 1 ? choice.command : undefined,
      run: Effect.as(rename, undefined),
    };
  };
  const others = [
    ...deleteChoice("d", "delete it", memories, shortId),
    withGlobs("g", "drop that glob", Arr.difference(pathsOf(first), [glob])),
  ];
  return {
    kind: "gone",
    about: `${place ? `${fileAndLine(place)}: ` : ""}${goneGlobMessage(gone)}`,
    memories,
    choices: canWrite(first)
      ? [...(renamedTo ? [renaming(renamedTo)] : []), ...(memories.length === 1 ? others : [])]
      : [],
  };
};

const goneFilesQuestion = (memory: Memory, staleness: Staleness, shortId: ShortId): Question => {
  const { deleted, moved = [] } = staleness;
  const followed = moved.reduce((text, { from, to }) => text.replaceAll(from, to), memory.content);
  const renaming: Choice = {
    key: "r",
    label: `use ${moved.map(({ to }) => to).join(", ")}`,
    command: `edit ${shortId(memory.id)} ${shellWord(followed)}`,
    run: editMemory(memory.id, { text: followed }),
  };
  const renames = moved.map(({ from, to }) => `${from} is now ${to}`);
  return {
    kind: "gone",
    about: oneLine([`No file matches these: ${deleted.join(", ")}`, ...renames].join(". ")),
    memories: [memory],
    choices: [
      ...(moved.length > 0 && canWrite(memory) ? [renaming] : []),
      ...deleteChoice("d", "delete it", [memory], shortId),
    ],
  };
};

/** What needs a decision, the most pressing first. It changes nothing. */
export const openQuestions: Effect.Effect<ReadonlyArray<Question>, MemoryError, Proposing> = Effect.gen(function* () {
  const { useLog } = yield* Pools;
  const proposals = yield* Proposals;
  const { shortId } = yield* displayOptions;
  const { memories: visible } = yield* visibleMemories;
  const memories = visible.filter((memory) => poolKindOf(memory) !== "global");
  const own = memories.filter((memory) => poolKindOf(memory) === "project");
  const copies = redundantCopies(own, yield* memoriesIn(({ kind }) => kind === "team"));
  const log = yield* useLog.read("project");
  const suggested = (yield* proposals.suggestions).flatMap(
    (suggestion) => draftOfSuggestion(suggestion, memories) ?? [],
  );
  const [texts, cues] = Arr.partition(suggested, changesOnlyCues);
  const keepOrDelete = (kind: Question["kind"], about: string, memory: Memory): Question => ({
    kind,
    about,
    memories: [memory],
    choices: [...deleteChoice("d", "delete it", [memory], shortId), ...keepChoice("keep it", [memory], shortId)],
  });
  const copiesQuestion: Question = {
    kind: "copies",
    about: `The checkout holds ${counted(copies.length)} of which you have a copy that adds nothing.`,
    memories: copies,
    choices: deleteChoice("y", "drop your copies", copies, shortId),
  };
  const pairQuestion = ([first, second]: readonly [Memory, Memory]): Question => ({
    kind: "similar",
    about: `These may repeat or contradict each other.${(sourceOf(first) ?? sourceOf(second)) ? "" : " The second is newer."}`,
    memories: [first, second],
    choices: [
      ...deleteChoice("1", "keep the first", [second], shortId),
      ...deleteChoice("2", "keep the second", [first], shortId),
      ...keepChoice("keep both", [first, second], shortId),
    ],
  });
  const unused = oneLine(
    `This has not been sent for ${unusedDays} days. The log starts on ${log[0]?.time.slice(0, 10)}.`,
  );
  return [
    ...texts.map(suggestionQuestion),
    ...(cues.length > 0 ? [cuesQuestion(cues, memories)] : []),
    ...(copies.length > 0 ? [copiesQuestion] : []),
    ...(yield* staleCopies(own)).map((memory) => keepOrDelete("notes", staleLineNote(memory), memory)),
    ...similarPairs(withWholeRules(visible).filter((memory) => !copies.includes(memory)))
      .filter((pair) => pair.some((memory) => poolKindOf(memory) !== "global"))
      .map(pairQuestion),
    ...(yield* findGoneGlobs(memories))
      .filter(({ isElsewhere }) => !isElsewhere)
      .map((gone) => goneGlobQuestion(gone, shortId)),
    ...(yield* findGoneFiles(memories))
      .filter(({ staleness: { deleted, elsewhere = [] } }) => deleted.length > elsewhere.length)
      .map(({ memory, staleness }) => goneFilesQuestion(memory, staleness, shortId)),
    ...longUnused(memories, log, yield* Clock.currentTimeMillis).map((memory) =>
      keepOrDelete("unused", unused, memory),
    ),
  ];
}).pipe(Effect.withSpan("openQuestions"));

/** Runs a choice, and returns its outcome with an effect that undoes it. */
export const choose = Effect.fn("choose")(function* (
  { suggestion, settles = [], memories: asked }: Question,
  { run }: Choice,
) {
  const proposals = yield* Proposals;
  const { team } = yield* Pools;
  const before = (yield* poolContents).filter(({ pool }) => pool.kind !== "team");
  const teamFiles = [...new Set(asked.map(({ file }) => textOf(file)).filter(isInTeamFolder))];
  const readTeamFiles = Effect.forEach(teamFiles, (file) => team.editFile(file, (text) => text));
  const textsBefore = yield* readTeamFiles;
  const waiting = (yield* proposals.suggestions).filter(({ content }) =>
    [suggestion?.content, ...settles].includes(oneLine(content)),
  );
  const outcome = yield* run;
  const textsAfter = yield* readTeamFiles;
  const saved = outcome?._tag === "Saved" ? outcome : undefined;
  const undo = Effect.gen(function* () {
    for (const { pool, live } of before) {
      const hasSaved = saved !== undefined && pool.kind === poolKindOf(saved.memory);
      const touched = asked.filter((memory) => poolKindOf(memory) === pool.kind).map(({ id }) => id);
      if (hasSaved) touched.push(suggestion?.replaces ?? "", ...saved.evicted.map(({ id }) => id));
      const put = live.filter(({ id }) => touched.includes(id));
      const remove = hasSaved ? [saved.memory] : [];
      if (put.length + remove.length > 0)
        yield* applyToPool(pool, { put, remove, removedAs: "undone", replacedAs: "undone" });
    }
    // A file that somebody has changed since is left as it is.
    for (const [at, file] of teamFiles.entries())
      yield* team.editFile(file, (text) => (text === textsAfter[at] ? (textsBefore[at] ?? text) : text));
    if (waiting.length > 0) yield* proposals.suggest(waiting);
  });
  return { outcome, undo };
});
