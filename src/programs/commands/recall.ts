import * as Effect from "effect/Effect";
import { type BadUsage, usage } from "../../schema/errors.js";
import { pathsOf } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { isAgentNotes } from "../../schema/memory/markdown.js";
import type { Candidate, Explanation, Verdict } from "../../schema/recall/recall.js";
import { parseSetting } from "../../schema/settings.js";
import { textOf } from "../../schema/text/json.js";
import { findSecret } from "../../schema/text/secrets.js";
import { counted, oneLine, truncate } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { displayOptions } from "../memories/pools.js";
import { emptyPoolHints } from "../memories/status.js";
import { explainHold, type Holder } from "../recall/hold.js";
import { explainRecall, recall } from "../recall/recall.js";
import { explainAction, recallForAction } from "../recall/recall-action.js";
import { unfollowedHints } from "../recall/team-news.js";
import { type Command, command, flag, repeated, takes, valued } from "./command.js";
import { type Item, joinReports, memoryItem, okReport, type Report } from "./reports.js";

const shownDropped = 15;

const reasons = ({ keywords, limit, budget }: Explanation): Readonly<Record<Verdict, string>> => ({
  pinned: "kept: pinned",
  kept: "kept",
  coverage: `dropped: coverage, it matches under 10% of the ${keywords.length} keywords`,
  "single-hit": `dropped: single hit, it has only one of the ${keywords.length} keywords`,
  weak: "dropped: weak, the score is too low for a prompt of this length",
  outranked: "dropped: outranked, the score is too low to follow the better matches",
  scoped: "dropped: scoped, its file applies only to work on the files that its paths match",
  repeat: "dropped: repeat, another memory says the same",
  limit: `dropped: limit, only the best ${limit} are considered`,
  budget: `dropped: budget, it does not fit in what is left of ${budget} tokens`,
});

const turnedOff = okReport("Semantic memory is turned off, so nothing is recalled.");

const candidateRows = (
  { candidates, memories, keywords }: Explanation,
  shortId: ShortId,
  because: Readonly<Record<Verdict, string>>,
  separator: string,
): ReadonlyArray<string | Item> => {
  const itemOf = ({ memory, matched, score, verdict }: Candidate): Item => ({
    ...memoryItem(memory, shortId),
    notes: [
      ...(matched.length > 0 ? [oneLine(`score ${score.toFixed(2)}, matched: ${matched.join(separator)}`)] : []),
      because[verdict],
      ...(verdict === "weak" && pathsOf(memory).length > 0 && keywords.length === 0
        ? [oneLine(`Its paths do not match: ${pathsOf(memory).join(", ")}`)]
        : []),
      ...(isAgentNotes(textOf(memory.file))
        ? [oneLine(`An agent that loads ${memory.file} itself is not sent it.`)]
        : []),
    ],
  });
  const dropped = candidates.filter(({ memory }) => !memories.includes(memory));
  return [
    ...candidates.filter(({ memory }) => memories.includes(memory)).map(itemOf),
    ...dropped.slice(0, shownDropped).map(itemOf),
    ...(dropped.length > shownDropped
      ? [`${dropped.length - shownDropped} more were dropped. --json lists them all.`]
      : []),
  ];
};

const explanationReport = (explanation: Explanation, prompt: string, shortId: ShortId): Report => {
  const { enabled, matching, budget, tokens, keywords, candidates, memories, adaptiveWouldAdd } = explanation;
  if (!enabled) return turnedOff;
  const listed = findSecret(prompt)
    ? "(hidden: the prompt seems to hold a credential)"
    : truncate(keywords.join(" "), 600);
  return okReport(
    `Keywords (${keywords.length}): ${listed || "none, only common words"}`,
    `Recalled ${counted(memories.length)} in ${tokens} of ${budget} tokens, with ${matching} matching.`,
    ...candidateRows(explanation, shortId, reasons(explanation), " "),
    ...(candidates.length === 0 ? ["No memory shares a keyword with the prompt."] : []),
    ...(memories.length === 0
      ? ["To have a memory recalled for such prompts, give it their words: nanocoder-memory edit --when WORDS ID"]
      : []),
    ...(adaptiveWouldAdd.length === 0
      ? []
      : [
          `Adaptive matching would also recall: ${adaptiveWouldAdd.map(({ id }) => shortId(id)).join(", ")}`,
          "Switch to it with: nanocoder-memory config matching adaptive",
        ]),
  );
};

const actionReport = (explanation: Explanation, shortId: ShortId): Report => {
  const { enabled, budget, tokens, candidates, memories } = explanation;
  if (!enabled) return turnedOff;
  const because = {
    ...reasons(explanation),
    weak: "dropped: weak, too little ties it to this action",
    limit: "dropped: limit, an action gets only the best few, and the next action may get this one",
  };
  return okReport(
    `Recalled ${counted(memories.length)} in ${tokens} of ${budget} tokens.`,
    ...candidateRows(explanation, shortId, because, "; "),
    ...(candidates.length === 0
      ? [
          "No memory has a glob, a file name or a word in common with it. Files outside the project, and commands that only look around, bring nothing.",
        ]
      : []),
    ...(memories.length === 0
      ? [
          "To have a memory sent for a file, give it a glob: nanocoder-memory edit --path GLOB ID",
          "To have it hold a command: nanocoder-memory edit --before COMMAND ID",
        ]
      : []),
  );
};

const holdReport = (holders: ReadonlyArray<Holder>, shortId: ShortId): Report =>
  okReport(
    ...(holders.length > 0 ? [`This command would be held once, for ${counted(holders.length)}:`] : []),
    ...holders.map(({ memory, command, isBan }) => ({
      ...memoryItem(memory, shortId),
      notes: [oneLine(`${isBan ? "it forbids" : "before"}: ${command}`)],
    })),
  );

const numberFor = (name: "budget" | "limit", given: string | undefined): Effect.Effect<number | undefined, BadUsage> =>
  given === undefined ? Effect.succeed(undefined) : Effect.as(parseSetting(name, given), Number(given));

export const recallCommand: Command<unknown, Reading> = command({
  name: "recall",
  args: takes("[PROMPT...]", 0),
  summary: "Show what your agent is sent for a prompt, a file or a command",
  note: 'A PROMPT of "-" reads standard input.',
  example: 'recall --explain "fix the auth redirect"',
  options: {
    file: repeated("PATH", "What reading this file would bring (repeatable)"),
    command: valued("TEXT", "What running this command would bring"),
    explain: flag("Say why each memory was kept or dropped"),
    budget: valued("N", "Token budget for this call (40-4000)"),
    limit: valued("N", "The most memories to send in this call (1-50)"),
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const notifier = yield* Notifier;
      const input = yield* Input;
      const options = {
        budget: yield* numberFor("budget", option("budget")),
        limit: yield* numberFor("limit", option("limit")),
      };
      const action = { files: option("file"), command: option("command") };
      const isAction = (action.files ?? action.command) !== undefined;
      if (!isAction && words.length === 0)
        return yield* usage("recall takes PROMPT..., --file PATH or --command TEXT.");
      const prompt = yield* input.text(words, false);
      yield* notifier.warn(yield* emptyPoolHints);
      if (option("explain")) {
        const found = yield* isAction ? explainAction(action, { ...options, prompt }) : explainRecall(prompt, options);
        const { shortId } = yield* displayOptions;
        yield* notifier.warn(yield* unfollowedHints);
        const holds = action.command && found.enabled ? yield* explainHold(action) : [];
        const report = isAction ? actionReport(found, shortId) : explanationReport(found, prompt, shortId);
        return {
          found: isAction ? { ...found, holds } : found,
          report: joinReports([holdReport(holds, shortId), report]),
        };
      }
      const found = yield* isAction ? recallForAction(action, { ...options, prompt }) : recall(prompt, options);
      return { found, report: { ...okReport(...[found.block].filter(Boolean)), isVerbatim: true } };
    }),
  json: ({ found }) => found,
  report: ({ report }) => Effect.succeed(report),
});
