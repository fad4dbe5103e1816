import * as Effect from "effect/Effect";
import { admission } from "../rules/admission.js";
import { lineOf, pack } from "../rules/block.js";
import { matchPrompt } from "../rules/matching.js";
import { addToIndex, emptyIndex, type MemoryIndex } from "../rules/memory-index.js";
import { mightMatch } from "../rules/prefilter.js";
import { isPinned, limits, type Memory } from "../schema/memory.js";
import type { Candidate, Line } from "../schema/recall.js";
import { Citations } from "../services/Citations.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { Notifier } from "../services/Notifier.js";
import { Recall } from "../services/Recall.js";

interface Prepared {
  readonly index: MemoryIndex;
  readonly pins: ReadonlyArray<Memory>;
  readonly lines: Map<Memory, Line>;
}

export const makeKeywordRecall: Effect.Effect<Recall["Type"], never, MemoryStore | Citations | Notifier> = Effect.gen(
  function* () {
    const store = yield* MemoryStore;
    const citations = yield* Citations;
    const notifier = yield* Notifier;
    // Keyed by the store's snapshot, so it cannot outlive the bytes that it was made from.
    const prepared = new WeakMap<ReadonlyArray<Memory>, Prepared>();
    let hasRecalled = false;

    const prepare = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>, prompt: string) {
      // Most processes recall once, so the first index is made for its prompt alone, and is not kept.
      const isWanted = hasRecalled ? undefined : mightMatch(prompt);
      const index = emptyIndex();
      for (let from = 0; from < memories.length; from += limits.memories) {
        // Lets timers fire, so that a huge store cannot hold up a host past its deadline.
        if (from > 0) yield* Effect.async<void>((resume) => void setImmediate(() => resume(Effect.void)));
        addToIndex(index, memories.slice(from, from + limits.memories), isWanted);
      }
      const made: Prepared = { index, pins: memories.filter(isPinned), lines: new Map() };
      if (isWanted === undefined) prepared.set(memories, made);
      hasRecalled = true;
      return made;
    });

    return Recall.of({
      select: Effect.fnUntraced(function* ({ prompt, budget, limit, matching, maxBytes }) {
        const { memories, warnings } = yield* store.read;
        if (warnings.length > 0) yield* notifier.warn(warnings);
        const { index, pins, lines } = prepared.get(memories) ?? (yield* prepare(memories, prompt));
        const found = matchPrompt(index, prompt, matching);

        let room = limit;
        const candidates: Array<{ -readonly [Key in keyof Candidate]: Candidate[Key] }> = pins.map((memory) => ({
          memory,
          matched: [],
          score: 0,
          verdict: "pinned",
        }));
        for (const [rank, match] of found.matches.entries()) {
          const { memory, matched, score } = match;
          if (isPinned(memory)) continue;
          const verdict = admission[matching](match, found, rank);
          candidates.push({ memory, matched, score, verdict: verdict === "kept" && room-- <= 0 ? "limit" : verdict });
        }

        const wanted = candidates.filter(({ verdict }) => verdict === "pinned" || verdict === "kept");
        const offered: Array<Line> = [];
        for (const { memory } of wanted) {
          const drift = memory.git === undefined ? undefined : yield* citations.drift(memory);
          const line = drift ? lineOf(memory, drift) : (lines.get(memory) ?? lineOf(memory));
          if (!drift) lines.set(memory, line);
          offered.push(line);
        }
        const packed = pack(offered, budget, maxBytes);
        for (const candidate of wanted) {
          if (!packed.some((line) => line.memory === candidate.memory)) candidate.verdict = "budget";
        }
        return { keywords: found.keywords, candidates, lines: packed };
      }),
    });
  },
);
