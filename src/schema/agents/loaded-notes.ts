/** When an agent's rule file applies, by its front matter. With "unscoped" it says nothing, and agents differ. */
export type RuleTrigger = "always" | "paths" | "unscoped" | "manual";

/** A notes file that an agent loads by its name. */
export interface NamedNotes {
  /** In each folder, only the first of these that exists is loaded. */
  readonly names: ReadonlyArray<string>;
  /**
   * "start" is the folder that the agent started in, and "upward" each from there to the root. "anywhere" adds any other
   * folder, once the agent works in it.
   */
  readonly where: "root" | "start" | "upward" | "anywhere";
  /** How many steps of `@path` imports it follows. */
  readonly importHops?: number;
}

/** The notes that an agent is known to load by itself. What it only may load is left out, so that we send it. */
export interface LoadedNotes {
  readonly files: ReadonlyArray<NamedNotes>;
  /** Its folder of rule files, in the root. */
  readonly rules?: { readonly folder: string; readonly ending: string; readonly triggers: ReadonlyArray<RuleTrigger> };
  /** A plain shell command that loads a nested or scoped file, as reading or editing with its own tools does. */
  readonly loadingCommand?: RegExp;
  /** The kinds of subagent that load no notes. */
  readonly subagentsWithout?: ReadonlyArray<string>;
  /** It cuts its notes off after this many bytes in all. */
  readonly maxBytes?: number;
}

export const everyTrigger: ReadonlyArray<RuleTrigger> = ["always", "paths", "unscoped"];

/** The agent that a recall is for, and the folder that it started in. */
export interface Recipient {
  readonly notes: LoadedNotes;
  readonly startedIn: string;
  /** It has just recalled from the project's pool by itself. */
  readonly hasProjectPool?: boolean;
}

export const noNotes: LoadedNotes = { files: [] };
