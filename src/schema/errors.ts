import * as Data from "effect/Data";
import * as Either from "effect/Either";
import { distance } from "fastest-levenshtein";
import { categories, limits } from "./memory.js";

/** The call itself is malformed: no text, no id, an unknown option. */
export class BadUsage extends Data.TaggedError("BadUsage")<{ readonly message: string }> {}

export class UnknownCategory extends Data.TaggedError("UnknownCategory")<{
  readonly category: string;
  readonly nearest: string;
}> {
  override get message(): string {
    const [typed, nearest] = [this.category.toLowerCase(), this.nearest.toLowerCase()];
    const isSlip = distance(typed, nearest) <= nearest.length / 3 || nearest.includes(typed) || typed.includes(nearest);
    return `Unknown category "${this.category}". ${isSlip ? `Did you mean ${this.nearest}? ` : ""}The categories are ${categories.join(", ")}.`;
  }
}

export class TooLarge extends Data.TaggedError("TooLarge")<{ readonly what: "content" | "prompt" }> {
  override get message(): string {
    return this.what === "content"
      ? "A memory holds at most 16,000 characters. Save it as several shorter facts."
      : "The prompt is over 4 MB. Recall on a shorter part of it.";
  }
}

export class SecretRefused extends Data.TaggedError("SecretRefused")<{
  readonly kind: string;
  readonly isForTeam?: boolean;
}> {
  override get message(): string {
    if (this.isForTeam)
      return `The text seems to hold ${this.kind}, and the team's memories are for everybody to read. Say where it is kept instead.`;
    return `The text seems to hold ${this.kind}, and memories are sent to your model. Say where it is kept instead, or add --allow-secret.`;
  }
}

export class MemoryDisabled extends Data.TaggedError("MemoryDisabled") {
  override get message(): string {
    return "Semantic memory is turned off. Turn it on with: nanocoder-memory config enabled true";
  }
}

export class TooManyPins extends Data.TaggedError("TooManyPins") {
  override get message(): string {
    return `At most ${limits.pins} memories can be pinned. Unpin one with: nanocoder-memory edit --unpin ID`;
  }
}

export class HostUnsupported extends Data.TaggedError("HostUnsupported")<{
  readonly host: string;
  readonly needs: "writes" | "proposals" | "a terminal";
  /** What went wrong, for a host that has the means but whose callback failed. For "a terminal", the command to run there. */
  readonly reason?: string;
}> {
  override get message(): string {
    if (this.needs === "a terminal")
      return `That cannot be undone or reaches beyond this project, and a prompt may be text that was piped in. Run it in a terminal:\n${this.reason}`;
    if (this.reason !== undefined)
      return `The ${this.host} host could not give its conversation. Its callback failed: ${this.reason}`;
    return `The ${this.host} host does not support ${this.needs}. Use the tui or acp host, or the nanocoder-memory command.`;
  }
}

export class GitUnavailable extends Data.TaggedError("GitUnavailable")<{
  readonly directory: string;
  readonly reason: string;
}> {
  override get message(): string {
    return `Cannot tell which project ${this.directory} belongs to: ${this.reason}`;
  }
}

interface FileProblem {
  readonly path: string;
  /** The cause and the way out, as a sentence. */
  readonly reason: string;
}

export class StoreUnreadable extends Data.TaggedError("StoreUnreadable")<FileProblem> {
  override get message(): string {
    return `Cannot read the memories in ${this.path}: ${this.reason}`;
  }
}

/** A file other than the store: preferences, a transcript, an import, an agent's settings. */
export class FileUnreadable extends Data.TaggedError("FileUnreadable")<FileProblem> {
  override get message(): string {
    return `Cannot read ${this.path}: ${this.reason}`;
  }
}

export class WriteFailed extends Data.TaggedError("WriteFailed")<FileProblem> {
  override get message(): string {
    return `Cannot write ${this.path}: ${this.reason}`;
  }
}

export class LockTimeout extends Data.TaggedError("LockTimeout")<{ readonly path: string }> {
  override get message(): string {
    return `Another process holds the lock ${this.path}. Try again, or stop the process whose id is in that file.`;
  }
}

/** Never leaves `FileLock`, which starts the write again. */
export class LockLost extends Data.TaggedError("LockLost") {}

export type ReadError = GitUnavailable | StoreUnreadable | FileUnreadable;
export type WriteError = ReadError | WriteFailed | LockTimeout | HostUnsupported;
export type InputError = BadUsage | UnknownCategory | TooLarge | SecretRefused | TooManyPins;
export type MemoryError = WriteError | InputError | MemoryDisabled;

export const usage = (message: string): Either.Either<never, BadUsage> => Either.left(new BadUsage({ message }));

export const newerFormat = (path: string): FileUnreadable =>
  new FileUnreadable({ path, reason: "a newer nanocoder-memory wrote it. Upgrade this one." });

export const invalidSettings = (path: string, format = "a valid JSON object"): FileUnreadable =>
  new FileUnreadable({ path, reason: `it is not ${format}, so it was left alone. Fix it and try again.` });
