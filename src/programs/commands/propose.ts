import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { proposalsReport, says } from "../../rules/reports.js";
import { textOfFile } from "../../rules/text/encoding.js";
import { Input } from "../../services/Input.js";
import { Spelling } from "../../services/Spelling.js";
import { discardProposals, propose, proposeFromNotes } from "../propose.js";
import { command, flag, valued } from "./command.js";
import type { ChatCommand } from "./shared.js";

const proposeFrom = Effect.fnUntraced(function* (from: string) {
  const input = yield* Input;
  return yield* /\.(?:md|markdown|mdc|mdx)$/i.test(from)
    ? proposeFromNotes(yield* textOfFile(from, yield* input.bytes(from)))
    : propose(yield* input.transcript(from));
});

export const proposeCommand: ChatCommand = command({
  name: "propose",
  args: "",
  summary: "Find facts worth saving in the latest conversation, or a file",
  example: "propose --from AGENTS.md",
  options: {
    from: valued("FILE", "A transcript, Markdown notes, or - for standard input"),
    discard: flag("Drop the current list"),
  },
  run: ({ option }) =>
    Effect.gen(function* () {
      const from = option("from");
      if (option("discard") && from !== undefined) return yield* usage("Give --from or --discard, not both.");
      if (option("discard")) return yield* Effect.as(discardProposals, { _tag: "Discarded" } as const);
      return { _tag: "Proposed", ...(yield* from === undefined ? propose() : proposeFrom(from)) } as const;
    }),
  json: (result) => ({ proposals: result._tag === "Proposed" ? result.proposals : [] }),
  report: (result) =>
    Effect.map(Spelling, (spelling) =>
      result._tag === "Proposed" ? proposalsReport(result, spelling) : says("Discarded the proposal list."),
    ),
});
