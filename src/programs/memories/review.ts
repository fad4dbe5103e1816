import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { MemoryError } from "../../schema/errors.js";
import { cuesOf, withCues } from "../../schema/memory/cues.js";
import { pathsOf } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import type { Outcome } from "../../schema/outcomes.js";
import { changesOnlyCues, draftOfSuggestion } from "../../schema/proposals/drafts.js";
import { staleLineNote } from "../../schema/proposals/notes-files.js";
import type { Draft } from "../../schema/proposals/proposals.js";
import { oneLine, shellWord } from "../../schema/text/text.js";
import type { Proposing } from "../../services/capabilities.js";
import { Proposals } from "../../services/Proposals.js";
import { UseLog } from "../../services/UseLog.js";
import { saveDraft } from "../proposals/accept.js";
import { editCues } from "../proposals/edit-cues.js";
import { conflictsIn } from "../team/plan.js";
import { confirmMemory } from "./confirm.js";
import { deleteMemory } from "./delete.js";
import { editMemory } from "./edit.js";
import { displayOptions, poolContents, visibleMemories } from "./pools.js";
import { findGone, findRewritten, longUnused, similarPairs, unusedDays } from "./review-findings.js";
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
  readonly kind: "suggestion" | "cues" | "notes" | "conflict" | "similar" | "gone" | "unused";
  readonly about: string;
  readonly memories: ReadonlyArray<Memory>;
  readonly suggestion?: Draft;
  /** The texts of the suggestions that a choice takes out of the inbox, besides `suggestion`. */
  readonly settles?: ReadonlyArray<string>;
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

/** One question for all the suggested cues, which shows each memory as it would be. */
const ofCues = (drafts: ReadonlyArray<Draft>, memories: ReadonlyArray<Memory>): Question => {
  const settles = drafts.map(({ content }) => content);
  const drop = Effect.flatMap(Proposals, ({ modify }) =>
    modify(() => Effect.succeed({ result: undefined, settled: settles })),
  );
  return {
    kind: "cues",
    about: "The agent suggests these cues.",
    memories: drafts.flatMap((draft) =>
      memories.filter(({ id }) => id === draft.replaces).map((old) => withCues(old, cuesOf(draft))),
    ),
    settles,
    choices: [
      {
        key: "y",
        label: "take them all",
        command: "propose, then accept N-M",
        run: Effect.zipRight(editCues(drafts), drop),
      },
      { key: "n", label: "drop them", command: "propose, then propose --discard", run: drop },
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
  const suggested = (yield* (yield* Proposals).suggestions).flatMap(
    (suggestion) => draftOfSuggestion(suggestion, memories) ?? [],
  );
  const [facts, cues] = Arr.partition(suggested, changesOnlyCues);
  return [
    ...facts.map(ofSuggestion),
    ...(cues.length > 0 ? [ofCues(cues, memories)] : []),
    ...(yield* findRewritten(memories)).map(
      ({ memory, rewrite }): Question => ({
        kind: "notes",
        about: staleLineNote(memory),
        memories: [memory],
        ...(rewrite && { suggestion: rewrite }),
        choices: [
          ...(rewrite
            ? [
                {
                  key: "y",
                  label: "take the new line",
                  command: "propose --notes, then accept N",
                  run: saveDraft(rewrite),
                },
              ]
            : []),
          keeping("keep it as it is", [memory]),
          deleting("d", "delete it", memory),
        ],
      }),
    ),
    ...conflicts.map(ofPair("conflict", "Two people changed one memory.")),
    ...similarPairs(visible)
      .filter((pair) => pair.some((memory) => poolKindOf(memory) !== "global"))
      .filter((pair) => !conflicts.some((rivals) => rivals.every((memory) => pair.includes(memory))))
      .map(ofPair("similar", "These may repeat or contradict each other. The second is newer.")),
    ...(yield* findGone(memories)).map(
      ({ memory, files, globs }): Question => ({
        kind: "gone",
        about: oneLine(`No file matches these: ${[...files, ...globs].join(", ")}`),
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
          `This has not been sent for ${unusedDays} days. The log starts on ${log[0]?.time.slice(0, 10)}.`,
        ),
        memories: [memory],
        choices: [deleting("d", "delete it", memory), keeping("keep it", [memory])],
      }),
    ),
  ];
}).pipe(Effect.withSpan("openQuestions"));

/** Runs a choice, and returns its outcome with an effect that undoes it. */
export const choose = Effect.fn("choose")(function* (
  { suggestion, settles = [], memories: asked }: Question,
  { run }: Choice,
) {
  const proposals = yield* Proposals;
  const before = yield* poolContents;
  const waiting = (yield* proposals.suggestions).filter(({ content }) =>
    [suggestion?.content, ...settles].includes(oneLine(content)),
  );
  const outcome = yield* run;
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
    if (waiting.length > 0) yield* proposals.suggest(waiting);
  });
  return { outcome, undo };
});
