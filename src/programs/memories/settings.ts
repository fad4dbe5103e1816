import * as Effect from "effect/Effect";
import { type BadUsage, type FileUnreadable, MemoryDisabled, type WriteError } from "../../schema/errors.js";
import {
  type Clamped,
  type InRange,
  nextPreset,
  parseSetting,
  parseSettingName,
  type SettingName,
  type SettingsReport,
  type SettingValue,
} from "../../schema/settings.js";
import { Settings } from "../../services/Settings.js";
import { WriteAccess } from "../../services/WriteAccess.js";

type SettingChange = Effect.Effect<InRange | Clamped, BadUsage | WriteError, Settings | WriteAccess>;

export const readSettings: Effect.Effect<SettingsReport, FileUnreadable, Settings> = Effect.flatMap(
  Settings,
  (settings) => settings.read,
).pipe(Effect.withSpan("readSettings"));

/** The settings, for a program that is refused while memory is off. */
export const requireEnabled: Effect.Effect<SettingsReport, FileUnreadable | MemoryDisabled, Settings> =
  Effect.filterOrFail(
    readSettings,
    ({ enabled }) => enabled.value,
    () => new MemoryDisabled(),
  );

/** `key` is a short name or a preference's full name. A number out of range is stored clamped. */
export const setSetting = (key: string, value: SettingValue | string): SettingChange =>
  Effect.gen(function* () {
    const settings = yield* Settings;
    const writeAccess = yield* WriteAccess;
    const name = yield* parseSettingName(key);
    const outcome = yield* parseSetting(name, value);
    yield* writeAccess.check;
    yield* settings.write(name, outcome.value);
    return outcome;
  }).pipe(Effect.withSpan("setSetting"));

/** Steps a setting to its next preset. */
export const cycleSetting = (key: SettingName): SettingChange =>
  Effect.gen(function* () {
    const name = yield* parseSettingName(key);
    return yield* setSetting(name, nextPreset(name, (yield* readSettings)[name].value));
  }).pipe(Effect.withSpan("cycleSetting"));

export const toggleMemory: SettingChange = Effect.withSpan(cycleSetting("enabled"), "toggleMemory");
