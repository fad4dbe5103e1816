import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { binaryName } from "../../schema/agents.js";
import { cueNotes } from "../../schema/memory/cues.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { fileAndLine, sourceOf } from "../../schema/memory/markdown.js";
import { displayOptions } from "../memories/pools.js";
import { openQuestions, type Question } from "../proposals/review.js";
import { type Command, command, noArgs } from "./command.js";
import { proposalItem } from "./proposals.js";
import { type Item, memoryItem, okReport } from "./reports.js";

export const questionRows = (
  { about, memories, suggestion }: Question,
  shortId: ShortId,
): ReadonlyArray<string | Item> => [
  "",
  about,
  ...(suggestion ? [{ ...proposalItem({ ...suggestion, number: 0 }, shortId), label: "new" }] : []),
  ...memories.map((memory) => ({
    ...memoryItem(memory, shortId),
    notes: [...Arr.fromNullable(sourceOf(memory)).map(fileAndLine), ...cueNotes(memory)],
  })),
];

export const nothingToReview = "Nothing needs a decision.";

export const reviewCommand: Command = command({
  name: "review",
  args: noArgs,
  summary: "Decide on suggestions, duplicates and files that are gone",
  example: "review",
  options: {},
  run: () => openQuestions,
  json: (questions) =>
    questions.map(({ choices, ...question }) => ({
      ...question,
      choices: choices.map(({ label, command }) => ({ label, command: command && `${binaryName} ${command}` })),
    })),
  report: (questions) =>
    Effect.map(displayOptions, ({ shortId }) => {
      const rows = questions.flatMap((question) => [
        ...questionRows(question, shortId),
        ...question.choices.map(
          ({ label, command }) =>
            `  To ${label}: ${command ? `${binaryName} ${command}` : "change that line, or run review in a terminal"}`,
        ),
      ]);
      return okReport(...(rows.length > 0 ? rows.slice(1) : [nothingToReview]));
    }),
});
