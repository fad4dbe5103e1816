import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { lostLineNote } from "../../rules/proposals/notes-files.js";
import type { Wording } from "../../rules/reports.js";
import { memoryItem, proposalsReport, says } from "../../rules/reports.js";
import { oneLine } from "../../rules/text/text.js";
import type { MemoryError } from "../../schema/errors.js";
import { notesOf } from "../../schema/memory.js";
import type { Proposed } from "../../schema/proposals.js";
import type { Report } from "../../schema/report.js";
import type { Proposing } from "../../services/capabilities.js";
import type { ProposedFromFiles } from "../propose.js";
import { discardProposals, propose, proposeFromFiles } from "../propose.js";
import { wording } from "../short-ids.js";
import { command, flag, repeated } from "./command.js";
import type { ChatCommand } from "./shared.js";

const filesReport = ({ files, lost, warnings }: ProposedFromFiles, { shortId, spelling }: Wording): Report => ({
  ...says(
    ...(files.length > 0 ? [oneLine(`Read ${files.join(", ")}.`)] : []),
    ...lost.map((memory) => ({ ...memoryItem(memory, shortId), notes: [lostLineNote(notesOf(memory)?.file ?? "")] })),
    ...(lost.length > 0 ? [`If you moved those notes here on purpose, run: ${spelling} confirm --notes`] : []),
  ),
  warnings,
});

const noNotes = "Git tracks no AGENTS.md, CLAUDE.md, GEMINI.md or rule file here. Name any other notes with --from.";

type ProposeResult = { readonly _tag: "Discarded" } | ({ readonly _tag: "Proposed" } & (Proposed | ProposedFromFiles));

export const proposeCommand: ChatCommand = command({
  name: "propose",
  args: "",
  summary: "Find facts worth saving in the latest conversation, or in notes",
  example: "propose --notes",
  options: {
    notes: flag("Read the tracked AGENTS.md, CLAUDE.md and rule files"),
    from: repeated("PATH", "Notes, a folder of them, a transcript, or - (repeatable)"),
    discard: flag("Drop the current list"),
  },
  run: ({ option }): Effect.Effect<ProposeResult, MemoryError, Proposing> =>
    Effect.gen(function* () {
      const readsFiles = option("notes") || option("from") !== undefined;
      if (option("discard") && readsFiles) return yield* usage("Give --discard without --from and --notes.");
      if (option("discard")) return yield* Effect.as(discardProposals, { _tag: "Discarded" } as const);
      const proposed = yield* readsFiles ? proposeFromFiles(option("from") ?? [], option("notes")) : propose();
      return { _tag: "Proposed", ...proposed } as const;
    }),
  json: (result) => ({
    proposals: result._tag === "Proposed" ? result.proposals : [],
    ...("files" in result && result.files.length + result.lost.length > 0
      ? { files: result.files, stale: result.lost.map(({ id }) => id) }
      : {}),
  }),
  report: (result, { option }) =>
    Effect.map(wording, (words) => {
      if (result._tag === "Discarded") return says("Discarded the proposal list.");
      const list = proposalsReport(result, words);
      if (!("files" in result)) return list;
      return [
        filesReport(result, words),
        option("notes") && result.files.length + result.proposals.length === 0 ? says(noNotes) : list,
      ];
    }),
});
