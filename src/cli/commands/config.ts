import * as Effect from "effect/Effect";
import { readSettings, setSetting } from "../../programs/settings.js";
import { says } from "../../rules/reports.js";
import { clampWarning, parseSettingName } from "../../rules/settings.js";
import { type SettingsReport, settingNames } from "../../schema/settings.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { isInteractive, show } from "../output.js";
import { settingsScreen } from "../settings-screen.js";

export const settingRows = (settings: SettingsReport): ReadonlyArray<string> => [
  `Settings  ${settings.file}`,
  ...settingNames.map((name) => {
    const setting = settings[name];
    const source = setting.source === "default" ? "default" : `${setting.source} preferences`;
    const clamping = setting._tag === "Clamped" ? `, clamped from ${setting.requested}` : "";
    return `  ${name.padEnd(10)}${String(setting.value).padEnd(10)}${source}${clamping}`;
  }),
];

export const configCommand: CliCommand = defineCommand(
  {
    name: "config",
    args: "[KEY [VALUE]]",
    summary: "Show or set enabled, budget, limit or matching",
    example: "config budget 480",
    choices: settingNames,
  },
  flag("json"),
  (json, [key, value]) =>
    Effect.gen(function* () {
      if (key === undefined && !json && isInteractive()) return yield* settingsScreen;
      const settings = yield* readSettings;
      const { warnings } = settings;
      if (key === undefined) return yield* show(json, settings, { ok: true, rows: settingRows(settings), warnings });
      const name = yield* parseSettingName(key);
      const setting = settings[name];
      if (value === undefined) return yield* show(json, setting, { ...says(String(setting.value)), warnings });
      const outcome = yield* setSetting(name, value);
      yield* show(
        json,
        { ...outcome, key: setting.key },
        {
          ...says(`${setting.key} = ${outcome.value}`),
          warnings: outcome._tag === "Clamped" ? [clampWarning(name, outcome)] : [],
        },
      );
    }),
);
