import * as Effect from "effect/Effect";
import type { Cap } from "../recall/recall.js";
import type { Fields } from "../text/json.js";
import type { Format } from "../transcripts/formats.js";
import type { HookEvent } from "./hook-events.js";
import type { LoadedNotes } from "./loaded-notes.js";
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
  /** A top-level key that the file also needs. It is added and removed with the section that we create. */
  readonly companion?: readonly [key: string, value: unknown];
  /** The plugin's source code, when the whole file is ours. */
  readonly plugin?: string;
  /** The person's own entry for the server, which takes the place of the committed one on Windows. */
  readonly isOwnServer?: boolean;
  /** The agent reads the file only when it starts in the project's root. */
  readonly isRootOnly?: boolean;
  /** The agent ignores the whole file unless it is strict JSON. */
  readonly isStrict?: boolean;
}

/** What a tool does. "task" starts a subagent. */
export type ToolKind = "read" | "search" | "edit" | "patch" | "shell" | "task" | "mcp";

export interface ToolContract {
  readonly kinds: Readonly<Record<string, ToolKind>>;

  /** The events that follow a tool call and accept added context. */
  readonly after: ReadonlyArray<string>;

  /** The event before a tool call, at which a command can be held. */
  readonly before: string;
  /** The key of the answer to that event which replaces the input of a "task". */
  readonly taskInputKey?: string;
  /** A pattern for the names of its MCP tools, which may touch files too. */
  readonly mcpTools?: string;
  /** The agent does not label its subagents' events, so they are recognised by when they arrive. */
  readonly hasUnmarkedSubagents?: boolean;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface HookContract {
  /** Converts the agent's event to Claude Code's fields, which the rest of the code reads. */
  readonly read?: (fields: Fields, env: Environment) => Fields;
  /** Formats the output, for an agent that does not use Claude Code's format. Each object is a line. */
  readonly answer?: (reply: Reply, event: HookEvent) => ReadonlyArray<object>;
  /** The output that refuses a tool call, where only that differs from Claude Code's format. */
  readonly refusal?: (reason: string) => Fields;
  /** Whether this agent sent the event. For an agent that also runs the hooks in Claude Code's settings. */
  readonly isSender?: (fields: Fields, env: Environment) => boolean;
  /** The events that signal a clear or a compaction. The default is "SessionStart". */
  readonly resetEvents?: ReadonlyArray<string>;
  /** Handlers are listed directly under an event, not in groups. */
  readonly isFlat?: boolean;
  /** The shell that runs its hooks on Windows. The default is Git Bash, or else PowerShell. */
  readonly windowsShell?: "powershell" | "cmd";
  /** It shows what a hook writes to standard error, such as "command not found" for a teammate without the binary. */
  readonly showsErrors?: boolean;
  readonly hidesNotices?: boolean;
  /** It shows the notices of a prompt, and not those of a tool call. */
  readonly hidesToolNotices?: boolean;
  /** The part of the transcript that the model still sees, for an agent that can drop our text without a signal. */
  readonly visibleTranscript?: (transcript: string) => string;
  /** The id of the model's reply that made a tool call, from the transcript. */
  readonly replyOfCall?: (transcript: string, call: string) => string | undefined;
  readonly tools?: ToolContract;
  readonly promptEvent: string;
  /** The size limit of our output, a little under where the agent truncates it. */
  readonly cap: Cap;
  /** For an agent that signals no compaction: the number of prompts after which a memory is sent again. */
  readonly resendAfter?: number;
  /** Its tools take paths from where its last command left the shell, and its events do not say where that is. */
  readonly keepsShellFolder?: boolean;
  /** Output fields that keep the agent from echoing a blocked prompt. */
  readonly hidePrompt?: Fields;
}

export interface TranscriptFile {
  readonly file: string;
  readonly time: number;
  /** The conversation's working directory, if an index has it. Otherwise it is read from the start of the file. */
  readonly directory?: string;
  /** Loads the records of a conversation that is not in a readable file. */
  readonly records?: Effect.Effect<ReadonlyArray<unknown>>;
}

/** File access for finding transcripts. A missing or unreadable path reads as empty. */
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
  /** The environment variable that overrides `folder`. */
  readonly variable?: string;
  /** The agent's config folder. If it exists, the person has used the agent. */
  readonly folder: (place: Place) => string;
  /** The entries to write, or none for an unsupported scope. The first shows that the agent is set up. */
  readonly registrations: (place: Place, scope: SetupScope) => ReadonlyArray<Registration>;
  /** The scopes in which this agent also runs Claude Code's hooks. */
  readonly runsClaudeHooks?: ReadonlyArray<SetupScope>;
  /** The steps that the person must do by hand after `setup`. */
  readonly steps: (inProject: boolean, launcher: Launcher) => ReadonlyArray<string>;

  /** It recalls from the project's pool on prompts by itself, and has its own chat commands. */
  readonly hasOwnMemory?: boolean;
  readonly notes: LoadedNotes;
  readonly hook?: HookContract;
  readonly transcripts: (place: Place, disk: Disk) => Effect.Effect<ReadonlyArray<TranscriptFile>>;
  readonly format?: Format;
}

/** For an agent that has no untracked per-user settings file in a project. */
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
  hidesToolNotices: true,
  answer: (reply) => [reply],
};
