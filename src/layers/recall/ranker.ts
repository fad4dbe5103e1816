import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { hasCues, isPinned, pathsOf } from "../../schema/memory/details.js";
import { matchingGlob } from "../../schema/memory/globs.js";
import { type KeywordMemo, keywordsOf } from "../../schema/memory/keywords.js";
import { isScoped, sourceOf } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory.js";
import { lineOf, pack, shortenedTo } from "../../schema/recall/block.js";
import { actionText, type Candidate, type Line, type RecallRequest } from "../../schema/recall/recall.js";
import { Citations } from "../../services/Citations.js";
import { linesWithWarnings, type Markdown } from "../../services/Markdown.js";
import { Recall } from "../../services/Recall.js";
import { rankForAction } from "./action-ranking.js";
import { addToIndex, emptyIndex, type MemoryIndex } from "./memory-index.js";
import { holdsAny, missingPrefixes, searchPrefixes } from "./prefilter.js";
import { admission, makeAdmitter, matchPrompt } from "./prompt-ranking.js";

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

const leftOutOf = (candidates: ReadonlyArray<Candidate>, among: ReadonlySet<Memory>): ReadonlyArray<Memory> =>
  candidates.flatMap(({ memory, verdict }) =>
    among.has(memory) && (verdict === "limit" || verdict === "budget") ? [memory] : [],
  );

const make = Effect.gen(function* () {
  const context = yield* Effect.context<Citations | Markdown>();
  const citations = yield* Citations;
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

  const indexFor = (memories: ReadonlyArray<Memory>, text: string): Effect.Effect<IndexedPool> =>
    Effect.orElse(Effect.fromNullable(indexes.get(memories)), () => buildIndex(memories, text));

  /** Makes the lines of the kept candidates, and drops those for which there is no room. */
  const fitToBudget = Effect.fnUntraced(function* (
    { lines }: IndexedPool,
    { root, maxBytes }: Pick<RecallRequest, "root" | "maxBytes">,
    ranked: ReadonlyArray<Candidate>,
    budget: number | ((line: Line) => number),
    shorten: (line: Line) => Line,
  ) {
    const isWanted = ({ verdict }: Candidate): boolean => verdict === "pinned" || verdict === "kept";

    const plainLine = (memory: Memory): Line => {
      const line = lines.get(memory) ?? lineOf(memory);
      lines.set(memory, line);
      return line;
    };
    const wanted = ranked.filter(isWanted).map(({ memory }) => memory);
    const offered = yield* Effect.provide(linesWithWarnings(root, wanted, plainLine), context);
    const packed = pack(offered.map(shorten), budget, maxBytes);
    const candidates = ranked.map(
      (one): Candidate =>
        isWanted(one) && !packed.some(({ memory }) => memory === one.memory) ? { ...one, verdict: "budget" } : one,
    );
    return { candidates, lines: packed };
  });

  return Recall.of({
    select: Effect.fnUntraced(function* (request) {
      const { prompt, mentioned, memories, has, budget, limit, matching } = request;
      const indexed = yield* indexFor(memories, prompt);
      const found = matchPrompt(indexed.index, prompt, matching);
      const admit = makeAdmitter(limit);
      const ranked = indexed.pins
        .filter((memory) => !isScoped(memory) && !has(memory))
        .map((memory): Candidate => {
          const { matched = [], score = 0 } = found.matches.find((match) => match.memory === memory) ?? {};
          return { memory, matched, score, verdict: admit(memory, "pinned") };
        });
      const scoreOf = new Map(found.matches.map(({ memory, score }) => [memory, score]));
      const forFiles = new Set(
        mentioned.length === 0
          ? []
          : memories.filter(
              (memory) =>
                !has(memory) &&
                !(isPinned(memory) && !isScoped(memory)) &&
                mentioned.some((file) => matchingGlob(pathsOf(memory), file)),
            ),
      );
      for (const memory of [...forFiles].sort((a, b) => (scoreOf.get(b) ?? 0) - (scoreOf.get(a) ?? 0)))
        ranked.push({ memory, matched: mentioned, score: scoreOf.get(memory) ?? 0, verdict: admit(memory, "kept") });
      let rank = 0;
      // Those that are passed over stay in the list, since their scores help to rank the turn's actions.
      for (const match of found.matches.filter(({ memory }) => !forFiles.has(memory))) {
        const { memory, matched, score } = match;
        if (isScoped(memory) || has(memory))
          ranked.push({ memory, matched, score, verdict: isScoped(memory) ? "scoped" : "repeat" });
        else if (isPinned(memory)) rank++;
        else ranked.push({ memory, matched, score, verdict: admit(memory, admission[matching](match, found, rank++)) });
      }
      // As in Nanocoder, a prompt skips a plain stored memory that is too long.
      const fitted = yield* fitToBudget(indexed, request, ranked, budget, (line) =>
        hasCues(line.memory) || sourceOf(line.memory) ? shortenedTo(line, budget, request.maxBytes) : line,
      );
      return {
        keywords: found.keywords,
        weight: found.weight,
        ...fitted,
        leftOut: leftOutOf(fitted.candidates, forFiles),
      };
    }),
    selectForAction: Effect.fnUntraced(function* (request) {
      const { memories, root, files, budget, maxTokens = budget } = request;
      const indexed = yield* indexFor(memories, actionText(request));
      const hasBrackets = memories.some((memory) => pathsOf(memory).some((glob) => glob.includes("[")));
      const bracketedNames = hasBrackets ? yield* citations.bracketedNames(root, files) : [];
      const { candidates, roomFor, matches } = rankForAction(indexed.index, request, bracketedNames);
      const fitted = yield* fitToBudget(
        indexed,
        request,
        candidates,
        ({ memory }) => roomFor(memory),
        (line) => shortenedTo(line, Math.max(budget, maxTokens), request.maxBytes),
      );
      const hasMatch = fitted.lines.some(({ memory }) => matches.has(memory));
      return { keywords: [], ...fitted, hasMatch, leftOut: leftOutOf(fitted.candidates, matches) };
    }),
  });
});

/** Ranks by shared keywords, from an index that lasts while the store is unchanged. */
export const layerKeywords: Layer.Layer<Recall, never, Citations | Markdown> = Layer.effect(Recall, make);
