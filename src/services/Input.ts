import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { binaryName } from "../schema/agents.js";
import { FileUnreadable } from "../schema/errors.js";
import type { Message } from "../schema/proposals.js";

interface Sources {
  /** What the person types before a subcommand where they are: the binary's name, "/memory" or ":memory". */
  readonly commandPrefix: string;
  /** The words as one text, or standard input for a lone "-". Text that `isSaved` has to be UTF-8. */
  readonly text: (words: ReadonlyArray<string>, isSaved?: boolean) => Effect.Effect<string, FileUnreadable>;
  /** The path itself, where files may be read. */
  readonly path: (path: string) => Effect.Effect<string, FileUnreadable>;
  readonly bytes: (path: string) => Effect.Effect<Uint8Array, FileUnreadable>;
  readonly transcript: (path: string) => Effect.Effect<ReadonlyArray<Message>, FileUnreadable>;
}

const noFiles = (path: string): Effect.Effect<never, FileUnreadable> =>
  new FileUnreadable({ path, reason: `a chat command reads no file. Run ${binaryName} in a terminal.` });

/** A chat has only the words themselves. */
export const chatInput = (commandPrefix: string): Sources => ({
  commandPrefix,
  text: (words) => Effect.succeed(words.join(" ")),
  path: noFiles,
  bytes: noFiles,
  transcript: noFiles,
});

/** Where the person types their commands, and what the arguments may point to. */
export class Input extends Context.Reference<Input>()("nanocoder-memory/Input", {
  defaultValue: (): Sources => chatInput(binaryName),
}) {}

export const readCommandPrefix: Effect.Effect<string> = Effect.map(Input, ({ commandPrefix }) => commandPrefix);
