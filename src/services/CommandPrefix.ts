import * as Context from "effect/Context";
import { binaryName } from "../schema/agents/setup.js";

/** What the person types before a subcommand where they are: the binary's name, "/memory" or ":memory". */
export class CommandPrefix extends Context.Reference<CommandPrefix>()("nanocoder-memory/CommandPrefix", {
  defaultValue: (): string => binaryName,
}) {}
