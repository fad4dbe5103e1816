import type { PromptScores } from "./recall.js";
/** A line that a conversation was given. It holds no text. */
export interface SentLine {
  /** Changes with an edit, and when a warning about a cited file comes or goes. */
  readonly print: string;
  readonly id: string;
  /** A digest of the content. */
  readonly text: string;
  /** A digest that names the project, since a conversation may move between them. */
  readonly pool: string;
}

/** Asks for lines. Of two claims to one line, the first in the file has it. */
export interface Claim {
  readonly kind: "claim";
  readonly lines: ReadonlyArray<SentLine & { readonly tokens: number }>;
  /** The prints of lines that no longer hold. */
  readonly withdraws: ReadonlyArray<string>;
  /** For an action: the most tokens that the turn's actions may have between them. */
  readonly turnLimit?: number;
}

export type SessionEvent =
  /** Two marks with one `id` are one prompt, seen by two hooks. */
  | { readonly kind: "prompt"; readonly id: string }
  /** These enclose a subagent that the host does not tell from its parent. */
  | { readonly kind: "delegate" | "return" }
  /** The conversation turns out not to hold these lines of earlier turns. */
  | { readonly kind: "lost"; readonly prints: ReadonlyArray<string> }
  | { readonly kind: "resume" };

export interface Sent {
  /** By print, with the turn in which it was sent. */
  readonly given: ReadonlyMap<string, SentLine & { readonly turn: number }>;
  readonly turn: number;
  /** The tokens that this turn's actions were given. */
  readonly spent: number;
}

/** What is kept of a turn's prompt. */
export interface TurnNote {
  readonly leanings: PromptScores;
  /** The ids of the memories that the prompt called for, and that were held back as sent already. */
  readonly wanted: ReadonlyArray<string>;
}
