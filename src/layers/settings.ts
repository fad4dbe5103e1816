import { join } from "node:path";
import * as Effect from "effect/Effect";
import { decodeLossily, decodeText } from "../rules/encoding.js";
import { setAt } from "../rules/json-edit.js";
import { reportSettings } from "../rules/settings.js";
import { invalidSettings, parseSettingsFile, salvagePreferences } from "../rules/settings-file.js";
import { preferenceKeys, preferencesFileName, type SettingsReport } from "../schema/settings.js";
import type { Machine } from "../services/Machine.js";
import { Settings } from "../services/Settings.js";
import { Workspace } from "../services/Workspace.js";
import { WriteAccess } from "../services/WriteAccess.js";
import { cachedReader } from "./files.js";
import { type EditNeeds, editSettingsFile } from "./settings-file.js";

export const makePreferencesFileSettings: Effect.Effect<Settings["Type"], never, EditNeeds | Machine> = Effect.gen(
  function* () {
    const context = yield* Effect.context<EditNeeds>();
    const { cwd, configDirectory, overrides } = yield* Workspace;
    const userFile = join(configDirectory, preferencesFileName);
    const projectFile = join(cwd, preferencesFileName);
    const unset = reportSettings({}, userFile, "user");

    const readReport = yield* cachedReader((bytes, file): SettingsReport | undefined => {
      if (bytes === undefined) return undefined;
      const text = decodeLossily(bytes);
      const preferences = parseSettingsFile(text);
      const report = reportSettings(
        preferences ?? salvagePreferences(text),
        file,
        file === userFile ? "user" : "project",
      );
      const format = decodeText(bytes) === undefined ? "UTF-8" : "a valid JSON object";
      const broken = `${file} is not ${format}, so some settings may be missed. Fix it by hand.`;
      return preferences ? report : { ...report, warnings: [broken, ...report.warnings] };
    });

    // Nanocoder's order: one file is in effect, and nothing is merged.
    const read = Effect.gen(function* () {
      const local = overrides.nanocoder === undefined ? yield* readReport(projectFile) : undefined;
      return local ?? (yield* readReport(userFile)) ?? unset;
    });

    return Settings.of({
      read,
      write: Effect.fn("Settings.write")(function* (name, value) {
        yield* (yield* WriteAccess).check;
        const { file } = yield* read;
        yield* editSettingsFile(file, (text) =>
          parseSettingsFile(text) ? Effect.succeed(setAt(text, [preferenceKeys[name]], value)) : invalidSettings(file),
        ).pipe(Effect.provide(context));
      }),
    });
  },
);
