import * as Effect from "effect/Effect";
import { memoryItem, proposalItem, says } from "../../rules/reports.js";
import { cueNotes } from "../../rules/store/cues.js";
import type { ShortId } from "../../rules/store/ids.js";
import { binaryName } from "../../schema/agents.js";
import type { Item } from "../../schema/report.js";
import type { Question } from "../review.js";
import { openQuestions } from "../review.js";
import { wording } from "../short-ids.js";
import type { Command } from "./command.js";
import { command } from "./command.js";

export const questionRows = (
  { about, memories, suggestion }: Question,
  shortId: ShortId,
): ReadonlyArray<string | Item> => [
  "",
  about,
  ...(suggestion ? [{ ...proposalItem({ ...suggestion, number: 0 }, shortId), label: "new" }] : []),
  ...memories.map((memory) => ({ ...memoryItem(memory, shortId), notes: cueNotes(memory) })),
];

export const nothingToReview = "Nothing needs a decision.";

export const reviewCommand: Command = command({
  name: "review",
  args: "",
  summary: "Decide on suggestions, conflicts, duplicates and dead memories",
  example: "review",
  options: {},
  run: () => openQuestions,
  json: (questions) =>
    questions.map(({ choices, ...question }) => ({
      ...question,
      choices: choices.map(({ label, command }) => ({ label, command: `${binaryName} ${command}` })),
    })),
  report: (questions) =>
    Effect.map(wording, ({ shortId }) => {
      const rows = questions.flatMap((question) => [
        ...questionRows(question, shortId),
        ...question.choices.map(({ label, command }) => `  To ${label}: ${binaryName} ${command}`),
      ]);
      return says(...(rows.length > 0 ? rows.slice(1) : [nothingToReview]));
    }),
});
