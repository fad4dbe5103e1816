import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { MemoryError } from "../../schema/errors.js";
import { detailsOf, isPinned, lastTouched, pathsOf } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { findSimilar, withoutNotesPrefix } from "../../schema/memory/similar.js";
import { toMillis, writtenAt } from "../../schema/memory/versions.js";
import type { Outcome } from "../../schema/outcomes.js";
import { draftOfSuggestion } from "../../schema/proposals/drafts.js";
import type { Draft } from "../../schema/proposals/proposals.js";
import { type KeywordMemo, termsOf } from "../../schema/recall/keywords.js";
import type { LogEntry } from "../../schema/recall/recall.js";
import { oneLine, shellWord } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Proposing } from "../../services/capabilities.js";
import { Proposals } from "../../services/Proposals.js";
import { UseLog } from "../../services/UseLog.js";
import { saveDraft } from "../proposals/accept.js";
import { conflictsIn } from "../team/plan.js";
import { confirmMemory } from "./confirm.js";
import { deleteMemory } from "./delete.js";
import { editMemory } from "./edit.js";
import { lastUses } from "./list.js";
import { displayOptions, poolContents, visibleMemories } from "./pools.js";
import { applyToPool } from "./update.js";

export interface Choice {
  /** The key that picks it on a terminal. */
  readonly key: string;
  readonly label: string;
  /** The command that does the same, without the binary's name. */
  readonly command: string;
  readonly run: Effect.Effect<Outcome | undefined, MemoryError, Proposing>;
}

/** Something that only the person can decide. */
export interface Question {
  readonly kind: "suggestion" | "conflict" | "similar" | "gone" | "unused";
  readonly about: string;
  readonly memories: ReadonlyArray<Memory>;
  readonly suggestion?: Draft;
  readonly choices: ReadonlyArray<Choice>;
}

const ofSuggestion = (suggestion: Draft): Question => {
  const drop = Effect.flatMap(Proposals, ({ modify }) =>
    modify(() => Effect.succeed({ result: undefined, settled: [suggestion.content] })),
  );
  const accept = saveDraft(suggestion);
  return {
    kind: "suggestion",
    about: "The agent suggests this.",
    memories: [],
    suggestion,
    choices: [
      { key: "y", label: "save it", command: "propose, then accept N", run: Effect.zipLeft(accept, drop) },
      { key: "n", label: "drop it", command: "propose, then propose --discard", run: drop },
    ],
  };
};

const choicesWith = (shortId: ShortId) => ({
  deleting: (key: string, label: string, { id }: Memory): Choice => ({
    key,
    label,
    command: `delete ${shortId(id)}`,
    run: deleteMemory(id),
  }),
  keeping: (label: string, memories: ReadonlyArray<Memory>): Choice => {
    const ids = memories.map(({ id }) => id);
    return { key: "k", label, command: `confirm ${ids.map(shortId).join(" ")}`, run: confirmMemory(ids) };
  },
  narrowing: ({ id }: Memory, paths: ReadonlyArray<string>): Choice => ({
    key: "g",
    label: "drop those globs",
    command: `edit ${(paths.length > 0 ? paths : [""]).map((glob) => `--path=${shellWord(glob)}`).join(" ")} ${shortId(id)}`,
    run: editMemory(id, { paths }),
  }),
});

const unusedDays = 90;

/** Limits the questions, since a short use log makes many memories look unused. */
const maxUnused = 10;
const maxCompared = 8;

/** The memories that have gone longest without being sent, edited or confirmed. An empty log gives none. */
const longUnused = (
  memories: ReadonlyArray<Memory>,
  log: ReadonlyArray<LogEntry>,
  now: number,
): ReadonlyArray<Memory> => {
  const uses = lastUses(log);
  const activeAt = (memory: Memory): number =>
    Math.max(toMillis(lastTouched(memory)), toMillis(uses.get(memory.id) ?? ""));
  return (
    memories
      // That one person has not used a team memory says little.
      .filter((memory) => poolKindOf(memory) === "project")
      .filter((memory) => log.length > 0 && !isPinned(memory) && now - activeAt(memory) > unusedDays * 86_400_000)
      .sort((a, b) => activeAt(a) - activeAt(b))
      .slice(0, maxUnused)
  );
};

/** Likely duplicates and contradictions, the older first. Confirming the older after the newer was written settles one. */
const similarPairs = (memories: ReadonlyArray<Memory>): ReadonlyArray<readonly [Memory, Memory]> => {
  const memo: KeywordMemo = new Map();
  const holders = new Map<string, Array<Memory>>();
  return memories
    .toSorted((a, b) => toMillis(writtenAt(a)) - toMillis(writtenAt(b)))
    .flatMap((newer) => {
      const shared = new Map<Memory, number>();
      for (const term of termsOf(withoutNotesPrefix(newer.content).slice(0, 300), memo)) {
        const earlier = holders.get(term) ?? [];
        for (const older of earlier.slice(-limits.memories)) shared.set(older, (shared.get(older) ?? 0) + 1);
        earlier.push(newer);
        holders.set(term, earlier);
      }
      const closest = [...shared]
        .sort((a, b) => b[1] - a[1])
        .slice(0, maxCompared)
        .map(([older]) => older);
      const open = closest.filter(
        (older) => detailsOf(older).updatedAt === undefined || lastTouched(older) <= writtenAt(newer),
      );
      return findSimilar(open, newer, memo).map((older) => [older, newer] as const);
    });
};

/** The files and globs of each memory that are gone, and not merely on another branch. */
const findGone = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>) {
  const citations = yield* Citations;
  const unmatched = yield* citations.deadGlobs([...new Set(memories.flatMap(pathsOf))]);
  const dead = new Set(Arr.difference(unmatched, yield* citations.onOtherBranches(unmatched)));
  const found = yield* Effect.forEach(memories, (memory) =>
    Effect.map(citations.staleness(memory), (staleness) => ({
      memory,
      files: Arr.difference(staleness?.deleted ?? [], staleness?.elsewhere ?? []),
      globs: pathsOf(memory).filter((glob) => dead.has(glob)),
    })),
  );
  return found.filter(({ files, globs }) => files.length + globs.length > 0);
});

/** What needs a decision, the most pressing first. It changes nothing. */
export const openQuestions: Effect.Effect<ReadonlyArray<Question>, MemoryError, Proposing> = Effect.gen(function* () {
  const { memories: visible } = yield* visibleMemories;
  const memories = visible.filter((memory) => poolKindOf(memory) !== "global");
  const { deleting, keeping, narrowing } = choicesWith((yield* displayOptions).shortId);
  const ofPair =
    (kind: Question["kind"], about: string) =>
    ([first, second]: readonly [Memory, Memory]): Question => ({
      kind,
      about,
      memories: [first, second],
      choices: [
        deleting("1", "keep the first", second),
        deleting("2", "keep the second", first),
        keeping("keep both", [first, second]),
      ],
    });
  const conflicts = conflictsIn(memories);
  const log = yield* (yield* UseLog).read("project");
  return [
    ...(yield* (yield* Proposals).suggestions)
      .flatMap((suggestion) => draftOfSuggestion(suggestion, memories) ?? [])
      .map(ofSuggestion),
    ...conflicts.map(ofPair("conflict", "Two people changed one memory.")),
    ...similarPairs(visible)
      .filter((pair) => pair.some((memory) => poolKindOf(memory) !== "global"))
      .filter((pair) => !conflicts.some((rivals) => rivals.every((memory) => pair.includes(memory))))
      .map(ofPair("similar", "These may repeat or contradict each other. The second is newer.")),
    ...(yield* findGone(memories)).map(
      ({ memory, files, globs }): Question => ({
        kind: "gone",
        about: oneLine(`What this is about is gone: ${[...files, ...globs].join(", ")}`),
        memories: [memory],
        choices: [
          deleting("d", "delete it", memory),
          ...(globs.length > 0 ? [narrowing(memory, Arr.difference(pathsOf(memory), globs))] : []),
        ],
      }),
    ),
    ...longUnused(memories, log, yield* Clock.currentTimeMillis).map(
      (memory): Question => ({
        kind: "unused",
        about: oneLine(
          `No use of this is on record for ${unusedDays} days. The record starts on ${log[0]?.time.slice(0, 10)}.`,
        ),
        memories: [memory],
        choices: [deleting("d", "delete it", memory), keeping("keep it", [memory])],
      }),
    ),
  ];
}).pipe(Effect.withSpan("openQuestions"));

/** Runs a choice, and returns its outcome with an effect that undoes it. */
export const choose = Effect.fn("choose")(function* ({ suggestion, memories: asked }: Question, { run }: Choice) {
  const proposals = yield* Proposals;
  const before = yield* poolContents;
  const waiting = (yield* proposals.suggestions).filter(({ content }) => oneLine(content) === suggestion?.content);
  const outcome = yield* run;
  const saved = outcome?._tag === "Saved" ? outcome : undefined;
  const undo = Effect.gen(function* () {
    for (const { pool, live } of before) {
      const isProject = pool.kind === "project";
      const touched = asked.filter((memory) => poolKindOf(memory) === pool.kind).map(({ id }) => id);
      if (isProject && saved) touched.push(suggestion?.replaces ?? "", ...saved.evicted.map(({ id }) => id));
      const put = live.filter(({ id }) => touched.includes(id));
      const remove = isProject && saved ? [saved.memory] : [];
      if (put.length + remove.length > 0)
        yield* applyToPool(pool, { put, remove, removedAs: "undone", replacedAs: "undone" });
    }
    if (waiting.length > 0) yield* proposals.suggest(waiting);
  });
  return { outcome, undo };
});
