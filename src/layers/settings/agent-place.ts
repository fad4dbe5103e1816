import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { Place } from "../../schema/agents/setup.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { Workspace } from "../../services/Workspace.js";

export const placeOf = (variable: string | undefined): Effect.Effect<Place, GitUnavailable, RepoIdentity | Workspace> =>
  Effect.gen(function* () {
    const workspace = yield* Workspace;
    const { root } = yield* (yield* RepoIdentity).project;
    const xdg = {
      config: (yield* workspace.variable("XDG_CONFIG_HOME")) ?? join(workspace.home, ".config"),
      data: (yield* workspace.variable("XDG_DATA_HOME")) ?? join(workspace.home, ".local", "share"),
    };
    return { ...workspace, root, xdg, join, override: variable && (yield* workspace.variable(variable)) };
  });
