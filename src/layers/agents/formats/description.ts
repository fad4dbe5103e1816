import * as Effect from "effect/Effect";
import type { Agent, Launcher, Place, Registration, SetupScope } from "../../../schema/agents.js";
import type { Action, Cap } from "../../../schema/recall/recall.js";
import type { ToolKind } from "../../../schema/recall/tool-calls.js";
import type { Fields } from "../../../schema/text/json.js";
import type { Format } from "./history.js";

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

/** All that `setup`, `hook` and `propose` know of an agent. */
export interface KnownAgent extends Agent {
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
export const projectTranscripts = Effect.fnUntraced(function* (
  { root, join }: Place,
  disk: Disk,
  parent: string,
  subfolder = "",
): Effect.fn.Return<ReadonlyArray<TranscriptFile>> {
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

interface HookSource {
  readonly agent: string;
  readonly contract: HookContract;
  /** The event's name, as the agent spells it. */
  readonly name: string;
  /** The folder that names the project. */
  readonly cwd: string;
  /** The folder that the agent has moved to since, which may be in another worktree. */
  readonly workingIn: string;
  readonly session: string;
  readonly subagent: string;
  /** The kind of the subagent that acts, or that is being given a task. */
  readonly subagentType: string;
  readonly transcript: string;
  /** The conversation itself, from an agent that has no transcript file. */
  readonly messages: unknown;
  /** The agent's id for the prompt, if any. It shows when two of our hooks receive the same prompt. */
  readonly promptId: string;
}

export type HookPayload =
  /** `text` is what the person typed, without the agent's attachments. `fields` is the whole event. */
  | { readonly kind: "command"; readonly text: string; readonly fields: Fields }
  /** `bridged` is the whole prompt if the bridge has added a memory block to it, and otherwise "". */
  | { readonly kind: "prompt"; readonly text: string; readonly bridged: string }
  /** A command that the model carries out. `text` is the instruction for the model. */
  | { readonly kind: "request"; readonly text: string }
  | { readonly kind: "action"; readonly action: Action }
  /** A command is about to run. `call` is the agent's id for the tool call, and `reply` for the model's reply that made it. */
  | { readonly kind: "attempt"; readonly action: Action; readonly call: string; readonly reply: string }
  | { readonly kind: "task"; readonly input: Fields }
  | { readonly kind: "clear" | "compact" | "resume" | "fork" | "return" };

export type HookEvent = HookSource & HookPayload;

/** Our answer to a hook event, before it is converted to the agent's format. */
export interface Reply {
  /** For the model. */
  readonly context?: string;
  /** For the person. */
  readonly notice?: string;
  /** Stops the prompt, and is shown to the person only. */
  readonly stop?: string;
  /** Refuses a tool call, and is given to the model as the reason. */
  readonly hold?: string;
  /** The stopped prompt holds a credential. */
  readonly hidesPrompt?: boolean;
  /** Replaces the input of the tool that starts a subagent. */
  readonly taskInput?: Fields;
  /** For a plugin: the folder in which the command left the shell. */
  readonly workingIn?: string;
}
