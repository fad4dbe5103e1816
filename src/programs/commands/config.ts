import * as Effect from "effect/Effect";
import { clampWarning, parseSettingName, type SettingsReport, settingNames } from "../../schema/settings.js";
import { readSettings, setSetting } from "../memories/settings.js";
import { type Command, command, takes } from "./command.js";

export const settingRows = (settings: SettingsReport): ReadonlyArray<string> => [
  `Settings  ${settings.file}`,
  ...settingNames.map((name) => {
    const setting = settings[name];
    const source = setting.source === "default" ? "default" : `${setting.source} preferences`;
    const clamping = setting._tag === "Clamped" ? `, clamped from ${setting.requested}` : "";
    return `  ${name.padEnd(10)}${String(setting.value).padEnd(10)}${source}${clamping}`;
  }),
];

export const configCommand: Command = command({
  name: "config",
  args: takes("[KEY [VALUE]]", 0, 2),
  summary: "Show or set enabled, budget, limit or matching",
  note: [
    "enabled    true or false",
    "budget     Tokens for a prompt, 40-4000. The totals for actions follow it",
    "limit      The most memories at a time, 1-50",
    "matching   strict, or adaptive for long prompts",
  ].join("\n"),
  example: "config budget 480",
  choices: settingNames,
  options: {},
  run: ({ words: [key, value] }) =>
    Effect.gen(function* () {
      const settings = yield* readSettings;
      const { warnings } = settings;
      if (key === undefined) return { shown: settings, rows: settingRows(settings), warnings };
      const name = yield* parseSettingName(key);
      const setting = settings[name];
      if (value === undefined) return { shown: setting, rows: [String(setting.value)], warnings };
      const outcome = yield* setSetting(name, value);
      return {
        shown: { ...outcome, key: setting.key },
        rows: [`${setting.key} = ${outcome.value}`],
        warnings: outcome._tag === "Clamped" ? [clampWarning(name, outcome)] : [],
      };
    }),
  json: ({ shown }) => shown,
  report: ({ rows, warnings }) => Effect.succeed({ ok: true, rows, warnings }),
});
