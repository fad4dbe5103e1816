import { join } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { preferencesFileName, reportSettings, type SettingsReport } from "../../schema/settings.js";
import { decodeLossily, decodeText } from "../../schema/text/encoding.js";
import { parseSettingsFile, salvagePreferences } from "../../schema/text/settings-file.js";
import { Machine } from "../../services/Platform.js";
import type { Settings } from "../../services/Settings.js";
import { cachedReader } from "../platform/files.js";

/** The read-only half of the Settings service. */
export const makeSettingsReader: Effect.Effect<
  Pick<Settings["Type"], "read">,
  never,
  FileSystem | Machine
> = Effect.gen(function* () {
  const { cwd, configDirectory, variable } = yield* Machine;
  const userFile = join(configDirectory, preferencesFileName);
  const projectFile = join(cwd, preferencesFileName);
  const isOverridden = (yield* variable("NANOCODER_CONFIG_DIR")) !== undefined;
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
    const local = isOverridden ? undefined : yield* readReport(projectFile);
    return local ?? (yield* readReport(userFile)) ?? unset;
  });

  return { read };
});
