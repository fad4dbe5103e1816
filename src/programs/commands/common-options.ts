import * as Effect from "effect/Effect";
import { categories } from "../../schema/memory.js";
import type { Outcome } from "../../schema/outcomes.js";
import type { SlashOutcome } from "../../schema/slash.js";
import type { Proposing } from "../../services/capabilities.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import type { Pools } from "../../services/Pools.js";
import { displayOptions } from "../memories/pools.js";
import { type Command, type CommandOption, flag, repeated, valued } from "./command.js";
import { type Report, reportOf } from "./reports.js";

export const category: CommandOption<string | undefined> = valued("NAME", categories.join(" "), {
  short: "c",
  choices: categories,
});
export const pin: CommandOption<boolean> = flag("Send it in every conversation, whatever the work");
export const pathOption: CommandOption<ReadonlyArray<string> | undefined> = repeated(
  "GLOB",
  "Send it when the agent touches these files (repeatable)",
  { mayBeEmpty: true },
);

export const whenOption: CommandOption<ReadonlyArray<string> | undefined> = repeated(
  "WORDS",
  "More keywords. In edit, they replace the old ones",
  { mayBeEmpty: true },
);

export const globalOption: CommandOption<boolean> = flag("Your global memories, which every project recalls");
export const privateOption: CommandOption<boolean> = flag("Keep it out of share and export");
export const allowSecret: CommandOption<boolean> = flag("Store text that looks like a credential");
export const purge: CommandOption<boolean> = flag("Remove the text from every file, the trash included");

export const outcomeReport = (outcome: Outcome): Effect.Effect<Report, never, MemoryStore | Pools> =>
  Effect.map(displayOptions, (display) => reportOf(outcome, display));

export type ChatCommand = Command<SlashOutcome, Proposing>;

export const beforeOption: CommandOption<ReadonlyArray<string> | undefined> = repeated(
  "COMMAND",
  "Hold this command once, to send it first (repeatable)",
  { mayBeEmpty: true },
);
