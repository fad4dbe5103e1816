import type { MemoryError } from "./errors.js";
import type { Memory } from "./memory.js";
import type { AcceptOutcome, Outcome } from "./outcomes.js";
import type { Proposed } from "./proposals.js";

export type SlashOutcome =
  | Outcome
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

export interface NanocoderCommand {
  readonly name: string;
  readonly description: string;
  /** Resolves to the plain text to show. */
  readonly handler: (args: ReadonlyArray<string>, messages?: ReadonlyArray<unknown>) => Promise<string>;
}
