import type * as Effect from "effect/Effect";
import type { Launcher, Part, Place, SetupScope } from "../../schema/agents.js";
import type { Fields } from "../../schema/json.js";
import type { Cap } from "../../schema/recall.js";
import type { Format } from "../transcripts/formats.js";

/** Our entry in one of an agent's settings files. `extra` holds what the agent needs beside the command. */
export interface Registration {
  readonly part: Part;
  readonly file: string;
  readonly extra?: Fields;
}

/** What a tool does. "task" starts a subagent. */
export type ToolKind = "read" | "edit" | "patch" | "shell" | "task";

export interface ToolContract {
  readonly kinds: Readonly<Record<string, ToolKind>>;
  /** The events that follow a call and take context. */
  readonly after: ReadonlyArray<string>;
  /** The fields that the running MCP server is sent in place of a hook's process, where the agent can do that. */
  readonly serverFields?: ReadonlyArray<string>;
  /** The event before a "task", and the key of the answer that replaces its input. */
  readonly task?: { readonly event: string; readonly key: string };
  /** Its subagents' events carry no mark, so they are told by when they come. */
  readonly hasUnmarkedSubagents?: boolean;
}

export interface HookContract {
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
}

/** What is missing or closed to us holds nothing. */
export interface Disk {
  readonly names: (folder: string) => Effect.Effect<ReadonlyArray<string>>;
  readonly text: (file: string) => Effect.Effect<string>;
  /** The JSON and JSON Lines files that lie `depth` folders down. */
  readonly files: (folder: string, depth?: number) => Effect.Effect<ReadonlyArray<TranscriptFile>>;
}

/** All that `setup`, `status`, `hook` and `propose` know of an agent. */
export interface Agent {
  readonly name: string;
  readonly title: string;
  /** The environment variable that moves its own folder. */
  readonly variable?: string;
  readonly registrations: (place: Place, scope: SetupScope) => ReadonlyArray<Registration>;
  /** Another agent that reads the same server entry in a project. Each one's first registration is its claim. */
  readonly sharesWith?: string;
  /** What `setup` cannot do for the person. */
  readonly steps: (inProject: boolean, launcher: Launcher) => ReadonlyArray<string>;
  readonly hook?: HookContract;
  readonly transcripts: (place: Place, disk: Disk) => Effect.Effect<ReadonlyArray<TranscriptFile>>;
  readonly format?: Format;
}

export const resendAfterPrompts = 20;

export const toolFields: ReadonlyArray<string> = ["hook_event_name", "session_id", "cwd", "tool_name", "tool_input"];

/** The MCP tool that takes an agent's events. It is not listed, so the model is not offered it. */
export const eventTool = "on_event";
