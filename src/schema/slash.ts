import { binaryName } from "./agents.js";
import type { MemoryError } from "./errors.js";
import type { Memory } from "./memory.js";
import type { AcceptOutcome, Converted, Logged, Outcome, SharedMemories, TeamStatus } from "./outcomes.js";
import type { Proposed } from "./proposals.js";

export type SlashOutcome =
  | Outcome
  | SharedMemories
  | Converted
  | { readonly _tag: "Logged"; readonly entries: ReadonlyArray<Logged> }
  | ({ readonly _tag: "Team" } & TeamStatus)
  | { readonly _tag: "Listed"; readonly memories: ReadonlyArray<Memory> }
  | ({ readonly _tag: "Proposed" } & Proposed)
  | { readonly _tag: "Reviewed"; readonly outcomes: ReadonlyArray<AcceptOutcome> }
  | { readonly _tag: "Discarded" }
  | { readonly _tag: "Refused"; readonly error: MemoryError }
  | { readonly _tag: "NotACommand" };

export type SlashResult = SlashOutcome & {
  /** False when the command was refused, in whole or in part. */
  readonly ok: boolean;
  readonly text: string;
  readonly markdown: string;
};

export interface RegistryCommand<Shown> {
  readonly name: string;
  readonly description: string;
  readonly handler: (args: ReadonlyArray<string>, messages?: ReadonlyArray<unknown>) => Promise<Shown>;
}

export type NanocoderCommand = RegistryCommand<string>;

/** Nanocoder's functions that build the elements shown in its chat. */
export interface MessageMakers<Shown> {
  readonly infoMsg: (text: string, name: string) => Shown;
  readonly errorMsg: (text: string, name: string) => Shown;
  /** Shows a change that was made. The default is `infoMsg`. */
  readonly successMsg?: ((text: string, name: string) => Shown) | undefined;
}

const commandStart = /^\s*([/:])(remember|memory)(?=\s|$)/i;

/** "/memory" or ":memory", as the line spells it. Undefined when the line is not one of our commands. */
export const commandPrefixOf = (line: string): string | undefined => commandStart.exec(line)?.[1]?.concat("memory");

export const isRememberLine = (line: string): boolean => commandStart.exec(line)?.[2]?.toLowerCase() === "remember";

export const notSaved = (reason: string): string => `Memory not saved. ${reason}`;

/** An agent's chat cannot start following, so there the way out is the terminal. */
export const teamOnCommand = (commandPrefix: string): string =>
  `${commandPrefix === ":memory" ? binaryName : commandPrefix} team on`;
