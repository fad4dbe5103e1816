import * as Context from "effect/Context";

/** Where this host works, and where Nanocoder and the other agents keep their files. */
export class Workspace extends Context.Tag("nanocoder-memory/Workspace")<
  Workspace,
  {
    readonly cwd: string;
    readonly home: string;
    readonly dataDirectory: string;
    readonly memoryDirectory: string;
    readonly configDirectory: string;
    /** The directory that the environment names for an agent's files, if it does. */
    readonly overrides: Readonly<Record<"nanocoder" | "claude" | "codex" | "gemini", string | undefined>>;
  }
>() {}
