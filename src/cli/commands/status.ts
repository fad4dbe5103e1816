import * as Effect from "effect/Effect";
import { status } from "../../programs/status.js";
import { earlierPoolWarning } from "../../rules/reports.js";
import type { Project } from "../../schema/project.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { show } from "../output.js";
import { settingRows } from "./config.js";

const kinds: Readonly<Record<Project["kind"], string>> = {
  origin: "git origin",
  repository: "git repository with no origin",
  directory: "not a git repository",
};

export const statusCommand: CliCommand = defineCommand(
  {
    name: "status",
    args: "",
    summary: "Show the scope, the file, the settings and connected agents",
    example: "status",
  },
  flag("json"),
  (json) =>
    Effect.gen(function* () {
      const found = yield* status;
      const rows = [
        `Scope     ${found.scope} (${kinds[found.kind]})`,
        `File      ${found.file}`,
        `Memories  ${found.count} of ${found.cap}${found.pinned > 0 ? `, ${found.pinned} pinned` : ""}`,
        ...settingRows(found.settings),
      ];
      yield* show(json, found, {
        ok: true,
        rows,
        warnings: [...found.warnings, ...found.earlierPools.map(earlierPoolWarning)],
      });
    }),
);
