import type { TypeOf } from "../codec.js";
import type * as stored from "../stored.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../text/json.js";
import { parseSettingsFile } from "../text/settings-file.js";

/** Also the name of our entries in an agent's settings. */
export const binaryName = "nanocoder-memory";

export type SetupScope = "project" | "local" | "user";

export const setupScopes: ReadonlyArray<SetupScope> = ["project", "local", "user"];

/** The two things that `setup` registers with an agent. */
export type Part = "hook" | "mcp";

/** The words that start this binary, such as `["nanocoder-memory"]` or `["node", path]`. */
export type Launcher = readonly [string, ...ReadonlyArray<string>];

export interface Connection {
  readonly agent: string;
  readonly scope: SetupScope;
  readonly parts: ReadonlyArray<Part>;
}

/** Whether a prompt typed in this folder would get memories. "unproven" is when only the agent could tell. */
export interface Readiness {
  readonly agent: string;
  readonly recalls: "yes" | "no" | "unproven";
  /** The next step for the person. */
  readonly todo?: string;
  readonly lastCalled: string | null;
}

export interface SetUp {
  readonly _tag: "SetUp";
  readonly dryRun: boolean;
  readonly changes: ReadonlyArray<{
    readonly agent: string;
    readonly part: Part;
    readonly file: string;
    readonly action: "added" | "updated" | "removed" | "unchanged";
    /** The command line written to the agent's settings. */
    readonly command: string;
  }>;
  /** The steps that the person must do by hand. */
  readonly steps: ReadonlyArray<string>;
}

export type HookFailure = TypeOf<typeof stored.hookFailure>;

/** The folders from which an agent's file paths are built. */
export interface Place {
  readonly platform: string;
  readonly root: string;
  readonly home: string;
  /** The folder that the agent's own variable names, if it is set. */
  readonly override: string | undefined;
  readonly configDirectory: string;
  readonly dataDirectory: string;
  /** The folder that XDG_CONFIG_HOME or XDG_DATA_HOME names, or its default, on every system. */
  readonly xdg: Readonly<Record<"config" | "data", string>>;
  readonly join: (...parts: ReadonlyArray<string>) => string;
}

export const setupCommandFor = (agent: string, scope: SetupScope): string =>
  `${binaryName} setup ${agent}${scope === "project" ? "" : ` --${scope}`}`;

/** The timeouts that releases up to 0.2.0 wrote, in seconds or milliseconds. */
export const isOldTimeout = (value: unknown): boolean => value === 10 || value === 10_000;

/** Releases up to 0.2.0 sent tool events to the server, through a kind of hook that older agents refuse. */
export const isServerHandler = ({ server, type }: Fields): boolean => server === binaryName && type !== "command";

/** Whether a settings file or a plugin holds hooks that an earlier release wrote. */
export const isOldSetup = (text: string): boolean => {
  if (!text.includes(binaryName)) return false;
  const groups = Object.values(fieldsOf(parseSettingsFile(text)?.hooks))
    .flatMap(itemsOf)
    .map(fieldsOf);
  const isOld = (handler: Fields): boolean =>
    isServerHandler(handler) ||
    (/nanocoder-memory\S* +hook /.test(textOf(handler.command)) && isOldTimeout(handler.timeout ?? handler.timeoutSec));
  return (
    text.includes("{ timeout: 5000,") ||
    groups.flatMap((group) => [group, ...itemsOf(group.hooks).map(fieldsOf)]).some(isOld)
  );
};

export const oldSetupMessage = (agent: string, scope: SetupScope): string =>
  `An earlier release wrote these hooks, and memories may not arrive. Run: ${setupCommandFor(agent, scope)}`;
