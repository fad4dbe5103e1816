import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { preferenceKeys } from "../../schema/settings.js";
import { setAt } from "../../schema/text/json-edit.js";
import { invalidSettings, parseSettingsFile } from "../../schema/text/settings-file.js";
import { Settings } from "../../services/Settings.js";
import { makeSettingsReader } from "./reader.js";
import { editSettingsFile, type FileEditServices } from "./settings-file.js";

const make = Effect.gen(function* () {
  const context = yield* Effect.context<FileEditServices>();
  const { read } = yield* makeSettingsReader;
  return Settings.of({
    read,
    write: Effect.fn("Settings.write")(function* (name, value) {
      const { file } = yield* read;
      yield* editSettingsFile(file, (text) =>
        parseSettingsFile(text) ? Effect.succeed(setAt(text, [preferenceKeys[name]], value)) : invalidSettings(file),
      ).pipe(Effect.provide(context));
    }),
  });
});

/** Nanocoder's preferences file. */
export const layerPreferences: Layer.Layer<Settings, never, FileEditServices> = Layer.effect(Settings, make);
