import * as Effect from "effect/Effect";
import { cycleSetting, readSettings } from "../../programs/memories/settings.js";
import { type SettingName, type SettingsReport, settingNames } from "../../schema/settings.js";
import { openKeyboard, print, type Screen, warn } from "./terminal.js";

const labels: Readonly<Record<SettingName, string>> = {
  enabled: "Semantic Memory",
  budget: "Token budget",
  limit: "Memory limit",
  matching: "Matching",
};

const rowsOf = (settings: SettingsReport, selected: number): ReadonlyArray<string> =>
  settingNames.map((name, at) => {
    const { value } = settings[name];
    const shown = typeof value === "boolean" ? (value ? "on" : "off") : value;
    return `\u001b[2K${at === selected ? ">" : " "} ${labels[name].padEnd(18)}${shown}`;
  });

/** Every change is saved at once. */
export const settingsScreen: Screen = Effect.gen(function* () {
  (yield* readSettings).warnings.forEach(warn);
  yield* print("Up/Down selects, Enter or Space changes and saves, q quits.\n");
  const nextKey = yield* openKeyboard;
  const count = settingNames.length;
  for (let selected = 0, rewind = ""; ; rewind = `\u001b[${count}A`) {
    yield* print(rewind + rowsOf(yield* readSettings, selected).join("\n"));
    const key = yield* nextKey;
    if (key === "q" || key === "escape") return;
    if (key === "up" || key === "k") selected = (selected + count - 1) % count;
    if (key === "down" || key === "j" || key === "tab") selected = (selected + 1) % count;
    if (key === "return" || key === "enter" || key === "space")
      yield* cycleSetting(settingNames[selected] ?? "enabled");
  }
}).pipe(Effect.scoped);
