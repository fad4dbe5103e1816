import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import type { Standalone } from "../../layers/hosts/standalone.js";
import { readTranscript } from "../../layers/transcripts.js";
import { discardProposals, propose, proposeFromNotes } from "../../programs/propose.js";
import { textOfFile } from "../../rules/encoding.js";
import { discardedReport, proposalsReport } from "../../rules/reports.js";
import { BadUsage, type MemoryError } from "../../schema/errors.js";
import type { Proposed } from "../../schema/proposals.js";
import { type CliCommand, defineCommand } from "../command.js";
import { bytesFrom, streamFrom } from "../input.js";
import { flag, valued } from "../options.js";
import { show } from "../output.js";
import { binaryName } from "../version.js";

const proposeFrom = (from: string): Effect.Effect<Proposed, MemoryError, Standalone> =>
  Effect.gen(function* () {
    if (/\.(?:md|markdown|mdc|mdx)$/i.test(from))
      return yield* proposeFromNotes(yield* textOfFile(from, yield* bytesFrom(from)));
    return yield* propose(yield* readTranscript(from === "-" ? "standard input" : from, streamFrom(from)));
  });

export const proposeCommand: CliCommand = defineCommand(
  {
    name: "propose",
    args: "",
    summary: "Find facts worth saving in the latest conversation, or a file",
    example: "propose --from AGENTS.md",
  },
  Options.all({ from: valued("from"), discard: flag("discard"), json: flag("json") }),
  ({ from, discard, json }) =>
    Effect.gen(function* () {
      if (discard && from !== undefined) return yield* new BadUsage({ message: "Give --from or --discard, not both." });
      if (discard) return yield* Effect.zipRight(discardProposals, show(json, { proposals: [] }, discardedReport));
      const proposed = yield* from === undefined ? propose() : proposeFrom(from);
      yield* show(json, proposed, proposalsReport(proposed, binaryName));
    }),
);
