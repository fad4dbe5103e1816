import * as Effect from "effect/Effect";
import * as Runtime from "effect/Runtime";
import { toMarkdown, toPlainText } from "../rules/layout.js";
import { parsePin, parseProposalNumbers } from "../rules/options.js";
import { earlierPoolWarning } from "../rules/pools.js";
import {
  discardedReport,
  joinReports,
  listReport,
  notSaved,
  proposalsReport,
  refusal,
  reportOf,
} from "../rules/reports.js";
import { isRememberLine, parseSlash, type SlashCommand, slashDescriptions, spellingOf } from "../rules/slash.js";
import type { MemoryError } from "../schema/errors.js";
import type { Outcome } from "../schema/outcomes.js";
import type { Report } from "../schema/report.js";
import type { NanocoderCommand, SlashOutcome, SlashResult } from "../schema/slash.js";
import type { Proposing } from "../services/capabilities.js";
import { Spelling } from "../services/Spelling.js";
import { acceptEach } from "./accept.js";
import { confirmMemory } from "./confirm.js";
import { clearMemories, deleteMemory } from "./delete.js";
import { editMemory } from "./edit.js";
import { listMemories } from "./list.js";
import { discardProposals, propose } from "./propose.js";
import { remember } from "./remember.js";
import { restoreMemory } from "./restore.js";
import { wording } from "./short-ids.js";
import { earlierPools } from "./status.js";

type Answer = readonly [SlashOutcome, Report];

const answer = (outcome: Outcome): Effect.Effect<Answer, never, Proposing> =>
  Effect.map(wording, (words) => [outcome, reportOf(outcome, words)]);

const dispatch = (
  { name, options, words }: SlashCommand,
  messages: ReadonlyArray<unknown> | undefined,
): Effect.Effect<Answer, MemoryError, Proposing> =>
  Effect.gen(function* () {
    const category = options.get("category");
    const allowSecret = options.has("allow-secret");
    const purge = options.has("purge");
    switch (name) {
      case "remember":
        return yield* answer(yield* remember(words.join(" "), { category, allowSecret, pin: options.has("pin") }));
      case "list": {
        const filter = {
          category,
          search: words.join(" "),
          stale: options.has("stale"),
          deleted: options.has("deleted"),
        };
        const memories = yield* listMemories(filter);
        const report = listReport(memories, options.size + words.length > 0, (yield* wording).shortId);
        return [
          { _tag: "Listed", memories },
          { ...report, warnings: (yield* earlierPools).map(earlierPoolWarning) },
        ];
      }
      case "delete":
        return yield* answer(yield* deleteMemory(words, { purge }));
      case "clear":
        return yield* answer(yield* clearMemories({ purge }));
      case "restore":
        return yield* answer(yield* restoreMemory(words));
      case "edit": {
        const [id = "", ...text] = words;
        const pin = yield* parsePin(options.has("pin"), options.has("unpin"));
        return yield* answer(yield* editMemory(id, { text: text.join(" ") || undefined, category, pin, allowSecret }));
      }
      case "confirm":
        return yield* answer(yield* confirmMemory(words));
      case "propose": {
        if (options.has("discard"))
          return yield* Effect.as(discardProposals, [{ _tag: "Discarded" }, discardedReport] as const);
        const proposed = yield* propose(messages);
        return [{ _tag: "Proposed", ...proposed }, proposalsReport(proposed, yield* Spelling)];
      }
      case "accept": {
        const outcomes = yield* acceptEach(yield* parseProposalNumbers(words));
        const [only] = outcomes;
        return only && outcomes.length === 1
          ? yield* answer(only)
          : [
              { _tag: "Reviewed", outcomes },
              joinReports((yield* Effect.forEach(outcomes, answer)).map(([, report]) => report)),
            ];
      }
    }
  });

/** Runs a `/remember` or `/memory` line. Never fails: an error comes back as `Refused`, ready to show. */
export const runSlashCommand = (
  line: string,
  messages?: ReadonlyArray<unknown>,
): Effect.Effect<SlashResult, never, Proposing> => {
  const spelling = spellingOf(line);
  if (spelling === undefined) return Effect.succeed({ _tag: "NotACommand", ok: false, text: "", markdown: "" });
  return Effect.flatMap(parseSlash(line), (command) => dispatch(command, messages)).pipe(
    Effect.provideService(Spelling, spelling),
    Effect.catchAll((error) =>
      Effect.succeed<Answer>([
        { _tag: "Refused", error },
        refusal(isRememberLine(line) ? notSaved(error.message) : error.message),
      ]),
    ),
    Effect.map(([outcome, report]) => ({
      ...outcome,
      ok: report.ok,
      text: toPlainText(report),
      markdown: toMarkdown(report),
    })),
  );
};

/** `/remember` and `/memory` in the shape of Nanocoder's command registry. They run on the layer that provides this. */
export const nanocoderCommands: Effect.Effect<ReadonlyArray<NanocoderCommand>, never, Proposing> = Effect.map(
  Effect.runtime<Proposing>(),
  (runtime) =>
    slashDescriptions.map(({ name, description }) => ({
      name,
      description,
      handler: async (args, messages) =>
        (await Runtime.runPromise(runtime, runSlashCommand(`/${name} ${args.join(" ")}`, messages))).text,
    })),
);
