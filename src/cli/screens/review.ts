import * as Effect from "effect/Effect";
import { outcomeReport } from "../../programs/commands/memories.js";
import { okReport } from "../../programs/commands/reports.js";
import { nothingToReview, questionRows } from "../../programs/commands/review.js";
import { displayOptions, visibleMemories } from "../../programs/memories/pools.js";
import { choose, openQuestions, type Question } from "../../programs/proposals/review.js";
import type { MemoryError, ReadError } from "../../schema/errors.js";
import type { Writing } from "../../services/capabilities.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import type { Pools } from "../../services/Pools.js";
import { openKeyboard, print, type Screen, show } from "./terminal.js";

/** Whether a question's memories are unchanged. An earlier step or another process may have edited them. */
const isStillCurrent = ({ memories }: Question): Effect.Effect<boolean, ReadError, MemoryStore | Pools> =>
  Effect.map(visibleMemories, (now) =>
    memories.every(({ id, content }) => now.memories.some((memory) => memory.id === id && memory.content === content)),
  );

/** Each decision takes one key. Nothing is preselected, and "u" undoes the steps one by one. */
export const reviewScreen: Screen = Effect.gen(function* () {
  const questions = yield* openQuestions;
  if (questions.length === 0) return yield* print(nothingToReview);
  const { shortId } = yield* displayOptions;
  const nextKey = yield* openKeyboard;
  const steps: Array<{ readonly at: number; readonly undo: Effect.Effect<void, MemoryError, Writing> }> = [];
  for (let at = 0; at < questions.length || steps.length > 0; at++) {
    const question = questions[at];
    if (question && !(yield* isStillCurrent(question))) continue;
    const offered = [
      ...(question ? [...question.choices, { key: "s", label: "skip" }] : []),
      ...(steps.length > 0 ? [{ key: "u", label: "undo" }] : []),
      { key: "q", label: "quit" },
    ];
    const rows = question ? questionRows(question, shortId) : ["", "That was all."];
    yield* show(okReport(...rows, offered.map(({ key, label }) => `${key} = ${label}`).join(", ")));
    const key = yield* Effect.repeat(nextKey, {
      until: (name) => name === "escape" || offered.some(({ key }) => key === name),
    });
    if (key === "q" || key === "escape") return;
    const choice = question?.choices.find((one) => one.key === key);
    const last = key === "u" ? steps.pop() : undefined;
    if (last) {
      yield* Effect.zipRight(last.undo, print("Undone."));
      at = last.at - 1;
    } else if (question && choice && !(yield* isStillCurrent(question))) {
      yield* print("That memory has changed since it was shown, so nothing was done. Run review again to see it.");
    } else if (question && choice) {
      const { outcome, undo } = yield* choose(question, choice);
      steps.push({ at, undo });
      if (outcome) yield* show(yield* outcomeReport(outcome));
    }
  }
}).pipe(Effect.scoped);
