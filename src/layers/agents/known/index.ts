import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { Place } from "../../../schema/agents.js";
import type { GitUnavailable } from "../../../schema/errors.js";
import { Machine } from "../../../services/Platform.js";
import { RepoIdentity } from "../../../services/RepoIdentity.js";
import type { KnownAgent } from "../formats/description.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";
import { nanocoder } from "./nanocoder.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

export const agents: ReadonlyArray<KnownAgent> = [
  claude,
  codex,
  copilot,
  cursor,
  gemini,
  nanocoder,
  opencode,
  pi,
  qwen,
];

export const agentNamed = (name: string | undefined): KnownAgent | undefined =>
  agents.find((agent) => agent.name === name);

/** The folders from which an agent's own are worked out. `variable` names the one that moves its settings. */
export const placeOf = Effect.fnUntraced(function* (
  variable: string | undefined,
): Effect.fn.Return<Place, GitUnavailable, RepoIdentity | Machine> {
  const identity = yield* RepoIdentity;
  const machine = yield* Machine;
  const { root } = yield* identity.project;
  const xdg = {
    config: (yield* machine.variable("XDG_CONFIG_HOME")) ?? join(machine.home, ".config"),
    data: (yield* machine.variable("XDG_DATA_HOME")) ?? join(machine.home, ".local", "share"),
  };
  return { ...machine, root, xdg, join, override: variable && (yield* machine.variable(variable)) };
});
