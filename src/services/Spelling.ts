import * as Context from "effect/Context";
import { binaryName } from "../schema/agents.js";

/** What the person types before a subcommand where they are: the binary's name, "/memory" or ":memory". */
export class Spelling extends Context.Reference<Spelling>()("nanocoder-memory/Spelling", {
  defaultValue: (): string => binaryName,
}) {}
