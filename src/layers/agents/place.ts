import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { Place } from "../../schema/agents.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";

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
