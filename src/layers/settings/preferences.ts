import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { stripComments } from "jsonc-parser";
import { invalidSettings } from "../../schema/errors.js";
import { decodeLossily, decodeText } from "../../schema/files.js";
import { preferenceKeys, preferencesFileName, reportSettings, type SettingsReport } from "../../schema/settings.js";
import type { Fields } from "../../schema/text/json.js";
import { Notifier } from "../../services/Notifier.js";
import { Machine } from "../../services/Platform.js";
import { Settings } from "../../services/Settings.js";
import { cachedReader } from "../platform/files.js";
import { parseSettingsFile, setAt } from "./json-edit.js";
import { editSettingsFile, type FileEditServices } from "./settings-file.js";

/** Our keys from a broken preferences file, so that a stray comma does not switch memory back on. */
const salvagePreferences = (text: string): Fields =>
  Object.fromEntries(
    Array.from(stripComments(text).matchAll(/"(semanticMemory\w+)"\s*:\s*"?([\w.-]+)/g), ([, key, value]) => [
      key,
      value,
    ]),
  );

const make = Effect.gen(function* () {
  const context = yield* Effect.context<FileEditServices>();
  const { cwd, configDirectory, variable, git } = yield* Machine;
  const { notice } = yield* Notifier;
  const userFile = join(configDirectory, preferencesFileName);
  const projectFile = join(cwd, preferencesFileName);
  const isOverridden = (yield* variable("NANOCODER_CONFIG_DIR")) !== undefined;
  const unset = reportSettings({}, userFile, "user");

  const readReport = yield* cachedReader((bytes, file): SettingsReport | undefined => {
    if (bytes === undefined) return undefined;
    const text = decodeLossily(bytes);
    const preferences = parseSettingsFile(text);
    const source = file === userFile ? "user" : "project";
    const report = reportSettings(preferences ?? salvagePreferences(text), file, source);
    const format = decodeText(bytes) === undefined ? "UTF-8" : "a valid JSON object";
    const broken = `${file} is not ${format}, so some settings may be missed. Fix it by hand.`;
    return preferences ? report : { ...report, warnings: [broken, ...report.warnings] };
  });

  const readOwn = Effect.map(readReport(userFile), (own) => own ?? unset);

  // As in Nanocoder, one file is in effect and nothing is merged. But a clone cannot turn on what the person turned off.
  const read = Effect.gen(function* () {
    const local = isOverridden ? undefined : yield* readReport(projectFile);
    if (local === undefined) return yield* readOwn;
    const { enabled } = yield* Effect.orElseSucceed(readOwn, () => unset);
    return enabled.value ? local : { ...local, enabled };
  });

  const isCommitted = Effect.match(git.run(cwd, "ls-files", "--", preferencesFileName), {
    onFailure: () => false,
    onSuccess: ({ stdout }) => stdout !== "",
  });

  return Settings.of({
    read,
    write: Effect.fn("Settings.write")(function* (name, value) {
      const { file, enabled } = yield* read;
      // The person's own switch outranks a project's, and a pull could undo one that stood only in a committed file.
      const setsOwnSwitch =
        name === "enabled" && file !== userFile && (value === false ? yield* isCommitted : enabled.source === "user");
      for (const path of setsOwnSwitch ? [userFile, file] : [file])
        yield* editSettingsFile(path, (text) =>
          parseSettingsFile(text) ? Effect.succeed(setAt(text, [preferenceKeys[name]], value)) : invalidSettings(path),
        ).pipe(Effect.provide(context));
      if (setsOwnSwitch) yield* notice(`Also set in ${userFile}, which holds for your other projects too.`);
    }),
  });
});

/** Nanocoder's preferences file. */
export const layerPreferences: Layer.Layer<Settings, never, FileEditServices> = Layer.effect(Settings, make);
