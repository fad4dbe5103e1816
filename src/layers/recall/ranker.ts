import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { isPinned, pathsOf } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import { actionText, roomForAction } from "../../schema/recall/action.js";
import { lineOf, pack } from "../../schema/recall/block.js";
import { type KeywordMemo, keywordsOf } from "../../schema/recall/keywords.js";
import type { Candidate, Line } from "../../schema/recall/recall.js";
import { isSafeToSend } from "../../schema/team/team-file.js";
import { Citations } from "../../services/Citations.js";
import { linesWithWarnings, Notes } from "../../services/Notes.js";
import { Notifier } from "../../services/Notifier.js";
import { Pools, readPools } from "../../services/Pools.js";
import { Recall } from "../../services/Recall.js";
import { rankForAction } from "./action-ranking.js";
import { addToIndex, emptyIndex, type MemoryIndex } from "./memory-index.js";
import { holdsAny, missingPrefixes, searchPrefixes } from "./prefilter.js";
import { admission, matchPrompt } from "./prompt-ranking.js";

interface IndexedPool {
  readonly index: MemoryIndex;
  readonly pins: ReadonlyArray<Memory>;
  readonly lines: Map<Memory, Line>;
}

/** A longer prompt matches most memories, so the prefilter would save nothing. */
const maxPrefilteredLength = 500;
const batchLength = 200_000;

const indexOf = Effect.fnUntraced(function* (
  memories: ReadonlyArray<Memory>,
  memo: KeywordMemo,
  isWanted?: (text: string) => boolean,
) {
  const index = emptyIndex();
  let from = 0;
  let length = 0;
  for (const [at, { content }] of memories.entries()) {
    length += content.length;
    if (length < batchLength) continue;
    addToIndex(index, memories.slice(from, at), memo, isWanted);
    [from, length] = [at, 0];
    // Lets timers fire, so that a huge store cannot hold up a host past its deadline.
    yield* Effect.async<void>((resume) => void setImmediate(() => resume(Effect.void)));
  }
  addToIndex(index, memories.slice(from), memo, isWanted);
  return index;
});

/** An index of only the memories that could match this prompt. */
const indexForPrompt = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>, prompt: string) {
  const memo: KeywordMemo = new Map();
  const keywords = keywordsOf(prompt, memo);
  const prefixes = searchPrefixes(keywords);
  const index = yield* indexOf(memories, memo, holdsAny(prefixes));
  const missed = missingPrefixes(index, keywords, prefixes);
  return missed.length === 0 ? index : yield* indexOf(memories, memo, holdsAny([...prefixes, ...missed]));
});

export const makeKeywordRecall = Effect.gen(function* () {
  const pools = yield* Pools;
  const citations = yield* Citations;
  const notes = yield* Notes;
  const notifier = yield* Notifier;
  // Keyed by the list of memories, so a change to any pool makes a new index.
  const indexes = new WeakMap<ReadonlyArray<Memory>, IndexedPool>();
  let hasRecalled = false;

  const buildIndex = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>, prompt: string) {
    // Most processes recall once, so the first index is made for its prompt alone, and is not kept.
    const isForPrompt = !hasRecalled && prompt.length <= maxPrefilteredLength;
    hasRecalled = true;
    const index = yield* isForPrompt ? indexForPrompt(memories, prompt) : indexOf(memories, new Map());
    const made: IndexedPool = { index, pins: memories.filter(isPinned), lines: new Map() };
    if (!isForPrompt) indexes.set(memories, made);
    return made;
  });

  const currentIndex = Effect.fnUntraced(function* (text: string) {
    const { memories, warnings } = yield* Effect.flatMap(pools.visible, readPools);
    if (warnings.length > 0) yield* notifier.warn(warnings);
    return indexes.get(memories) ?? (yield* buildIndex(memories, text));
  });

  /** Makes the lines of the kept candidates, and drops those for which there is no room. */
  const fitToBudget = Effect.fnUntraced(function* (
    { lines }: IndexedPool,
    found: ReadonlyArray<Candidate>,
    budget: number | ((line: Line) => number),
    maxBytes?: number,
  ) {
    const isWanted = ({ verdict }: Candidate): boolean => verdict === "pinned" || verdict === "kept";
    const ranked = found.filter((one) => !isWanted(one) || isSafeToSend(one.memory));
    const plainLine = (memory: Memory): Line => {
      const line = lines.get(memory) ?? lineOf(memory);
      lines.set(memory, line);
      return line;
    };
    const offered = yield* linesWithWarnings(
      ranked.filter(isWanted).map(({ memory }) => memory),
      citations,
      notes,
      plainLine,
    );
    const packed = pack(offered, budget, maxBytes);
    const candidates = ranked.map(
      (one): Candidate =>
        isWanted(one) && !packed.some(({ memory }) => memory === one.memory) ? { ...one, verdict: "budget" } : one,
    );
    return { candidates, lines: packed };
  });

  return Recall.of({
    select: Effect.fnUntraced(function* ({ prompt, budget, limit, matching, maxBytes }) {
      const indexed = yield* currentIndex(prompt);
      const found = matchPrompt(indexed.index, prompt, matching);
      let room = limit;
      const isLoaded = yield* notes.notToSend(indexed.index.memories);
      const ranked = indexed.pins
        .filter((memory) => !isLoaded(memory))
        .map((memory): Candidate => {
          const { matched = [], score = 0 } = found.matches.find((match) => match.memory === memory) ?? {};
          return { memory, matched, score, verdict: "pinned" };
        });
      const [matches, loaded] = Arr.partition(found.matches, ({ memory }) => isLoaded(memory));
      for (const [rank, match] of matches.entries()) {
        const { memory, matched, score } = match;
        if (isPinned(memory)) continue;
        const verdict = admission[matching](match, found, rank);
        ranked.push({ memory, matched, score, verdict: verdict === "kept" && room-- <= 0 ? "limit" : verdict });
      }
      // Their scores still help to rank the turn's actions.
      for (const { memory, matched, score } of loaded) ranked.push({ memory, matched, score, verdict: "outranked" });
      return {
        keywords: found.keywords,
        weight: found.weight,
        ...(yield* fitToBudget(indexed, ranked, budget, maxBytes)),
      };
    }),

    selectForAction: Effect.fnUntraced(function* (request) {
      const indexed = yield* currentIndex(actionText(request));
      const hasBrackets = indexed.index.memories.some((memory) => pathsOf(memory).some((glob) => glob.includes("[")));
      const bracketedNames = hasBrackets ? yield* citations.bracketedNames(request.files) : [];
      const isLoaded = yield* notes.notToSend(indexed.index.memories);
      const isHeld = (memory: Memory): boolean => request.isHeld(memory) || isLoaded(memory);
      const { candidates, reserved } = rankForAction(indexed.index, { ...request, isHeld }, bracketedNames);
      const room = ({ memory }: Line): number => roomForAction(request, reserved.has(memory));
      return { keywords: [], ...(yield* fitToBudget(indexed, candidates, room, request.maxBytes)) };
    }),
  });
});

/** Ranks by shared keywords, from an index that lasts while the store is unchanged. */
export const layerKeywords: Layer.Layer<Recall, never, Pools | Citations | Notes | Notifier> = Layer.effect(
  Recall,
  makeKeywordRecall,
);
