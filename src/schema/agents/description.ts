import * as Effect from "effect/Effect";
import type { Cap } from "../recall/recall.js";
import type { Fields } from "../text/json.js";
import type { Format } from "../transcripts/formats.js";
import type { HookEvent } from "./hook-events.js";
import type { Reply } from "./replies.js";
import type { Launcher, Part, Place, SetupScope } from "./setup.js";

/** Our entry in one of an agent's settings files. `extra` holds what the agent needs beside the command. */
export interface Registration {
  readonly part: Part;
  readonly file: string;
  readonly extra?: Fields;
  /** The keys that lead to the servers, where that is not just "mcpServers". */
  readonly section?: ReadonlyArray<string>;
  /** The server's own fields, where they are not `command` and `args`. */
  readonly start?: (words: ReadonlyArray<string>) => Fields;
  /** What a file needs beside our entry. It comes and goes with the section that we make. */
  readonly companion?: readonly [key: string, value: unknown];
  /** The whole file is ours, and this is its code. */
  readonly plugin?: string;
  /** The agent reads the file only when it starts in the project's root. */
  readonly isRootOnly?: boolean;
  /** The agent drops the whole file for one comment. */
  readonly isStrict?: boolean;
}

/** What a tool does. "task" starts a subagent. */
export type ToolKind = "read" | "edit" | "patch" | "shell" | "task";

export interface ToolContract {
  readonly kinds: Readonly<Record<string, ToolKind>>;
  /** The events that follow a call and take context. */
  readonly after: ReadonlyArray<string>;
  /** An event that follows a batch of calls and lists them. It is registered in place of `after`. */
  readonly afterBatch?: string;
  /** The fields that the running MCP server is sent in place of a hook's process, where the agent can do that. */
  readonly serverFields?: ReadonlyArray<string>;
  /** The event before a "task", and the key of the answer that replaces its input. */
  readonly task?: { readonly event: string; readonly key: string };
  /** Its subagents' events carry no mark, so they are told by when they come. */
  readonly hasUnmarkedSubagents?: boolean;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface HookContract {
  /** Puts an event of its own into Claude Code's fields, which the rest reads. */
  readonly read?: (fields: Fields, env: Environment) => Fields;
  /** What to print, where that is not Claude Code's shape. Each object is a line. */
  readonly answer?: (reply: Reply, event: HookEvent) => ReadonlyArray<object>;
  /** For an agent that also runs the hooks in Claude Code's settings: whether an event is from it. */
  readonly isSender?: (fields: Fields, env: Environment) => boolean;
  /** The events that tell of a clear or a compaction. The default is "SessionStart". */
  readonly resetEvents?: ReadonlyArray<string>;
  /** Handlers stand directly in an event's list, not in groups. */
  readonly isFlat?: boolean;
  /** On Windows it runs a hook in PowerShell. */
  readonly usesPowerShell?: boolean;
  readonly hidesNotices?: boolean;
  /** The part of its transcript that the model is still sent, for an agent that can drop our text without a signal. */
  readonly stillHeld?: (transcript: string) => string;
  readonly tools?: ToolContract;
  readonly promptEvent: string;
  /** A little under what the agent cuts off. */
  readonly cap: Cap;
  /** For an agent that signals no compaction: the number of prompts after which a memory is sent again. */
  readonly resendAfter?: number;
  /** The agent blocks every prompt on "command not found", as for a teammate who lacks the binary. */
  readonly blocksWhenMissing?: boolean;
  /** What keeps the agent from repeating a blocked prompt on the screen. */
  readonly hidePrompt?: Fields;
}

export interface TranscriptFile {
  readonly file: string;
  readonly time: number;
  /** Where the conversation took place, when an index says. Otherwise the file's opening does. */
  readonly directory?: string;
  /** Its records, for a conversation that is not in a file that we can read. */
  readonly records?: Effect.Effect<ReadonlyArray<unknown>>;
}

/** What is missing or closed to us holds nothing. */
export interface Disk {
  readonly names: (folder: string) => Effect.Effect<ReadonlyArray<string>>;
  readonly text: (file: string) => Effect.Effect<string>;
  readonly exists: (file: string) => Effect.Effect<boolean>;
  /** What a program prints, which is "" when it fails. */
  readonly output: (words: Launcher, env: Environment) => Effect.Effect<string>;
  /** The JSON and JSON Lines files that lie `depth` folders down. */
  readonly files: (folder: string, depth?: number) => Effect.Effect<ReadonlyArray<TranscriptFile>>;
}

/** All that `setup`, `status`, `hook` and `propose` know of an agent. */
export interface Agent {
  readonly name: string;
  readonly title: string;
  /** The environment variable that moves its own folder. */
  readonly variable?: string;
  /** Its own folder, which shows that the person uses it. */
  readonly folder: (place: Place) => string;
  /** None for a scope that it lacks. The first is the one that recalls. */
  readonly registrations: (place: Place, scope: SetupScope) => ReadonlyArray<Registration>;
  /** The scopes of Claude Code's hooks that it runs too. */
  readonly runsClaudeHooks?: ReadonlyArray<SetupScope>;
  /** What `setup` cannot do for the person. */
  readonly steps: (inProject: boolean, launcher: Launcher) => ReadonlyArray<string>;
  readonly hook?: HookContract;
  readonly transcripts: (place: Place, disk: Disk) => Effect.Effect<ReadonlyArray<TranscriptFile>>;
  readonly format?: Format;
}

export const resendAfterPrompts = 20;

/** The MCP tool that takes an agent's events. It is not listed, so the model is not offered it. */
export const eventTool = "on_event";

/** For an agent that has no untracked settings of the person's own in a project. */
export const exceptLocalScope = (
  scope: SetupScope,
  registrations: ReadonlyArray<Registration>,
): ReadonlyArray<Registration> => (scope === "local" ? [] : registrations);

/** For agents that name a folder after the project's path. Different paths can share a name, so this only narrows the search. */
export const projectTranscripts = (
  { root, join }: Place,
  disk: Disk,
  parent: string,
  subfolder = "",
): Effect.Effect<ReadonlyArray<TranscriptFile>> =>
  Effect.gen(function* () {
    const letters = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
    const folders = (yield* disk.names(parent)).filter((name) => letters(name).startsWith(letters(root).slice(0, 60)));
    return (yield* Effect.forEach(folders, (name) => disk.files(join(parent, name, subfolder)))).flat();
  });

/** Set for an agent that runs behind the bridge. */
export const bridgeVariable = "NANOCODER_MEMORY_BRIDGE";

/** For agents that run a plugin of ours. Their context joins the system prompt, which lasts one turn. */
export const pluginContract: HookContract = {
  promptEvent: "UserPromptSubmit",
  cap: {},
  resendAfter: 1,
  answer: (reply) => [reply],
};
