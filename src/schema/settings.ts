import * as Either from "effect/Either";
import { BadUsage } from "./errors.js";
import type { Fields } from "./text/json.js";
import { preview } from "./text/secrets.js";

export type Matching = "strict" | "adaptive";

export interface SettingValues {
  readonly enabled: boolean;
  readonly budget: number;
  readonly limit: number;
  readonly matching: Matching;
}

export type SettingName = keyof SettingValues;
export type SettingValue = SettingValues[SettingName];

export const settingNames: ReadonlyArray<SettingName> = ["enabled", "budget", "limit", "matching"];

export const preferencesFileName = "nanocoder-preferences.json";

export const preferenceKeys: Readonly<Record<SettingName, string>> = {
  enabled: "semanticMemoryEnabled",
  budget: "semanticMemoryTokenBudget",
  limit: "semanticMemoryLimit",
  matching: "semanticMemoryMatching",
};

export const defaults: SettingValues = { enabled: true, budget: 240, limit: 8, matching: "strict" };

export const ranges = { budget: { min: 40, max: 4000 }, limit: { min: 1, max: 50 } } as const;

/** The values that a settings screen steps through. */
export const presets: { readonly [Name in SettingName]: ReadonlyArray<SettingValues[Name]> } = {
  enabled: [true, false],
  budget: [120, 240, 480, 960],
  limit: [3, 5, 8, 12],
  matching: ["strict", "adaptive"],
};

export interface InRange<Value = SettingValue> {
  readonly _tag: "InRange";
  readonly value: Value;
}

export interface Clamped<Value = SettingValue> {
  readonly _tag: "Clamped";
  readonly value: Value;
  readonly requested: number;
}

export type Setting<Value = SettingValue> = (InRange<Value> | Clamped<Value>) & {
  readonly key: string;
  readonly source: "default" | "user" | "project";
};

export type SettingsReport = { readonly [Name in SettingName]: Setting<SettingValues[Name]> } & {
  /** The preferences file in effect, which need not exist. */
  readonly file: string;
  /** Values that were clamped or ignored, and damage to the file. */
  readonly warnings: ReadonlyArray<string>;
};

type Parsed<Value> = InRange<Value> | Clamped<Value> | undefined;

const wordOf = (raw: unknown): string => (typeof raw === "object" ? "" : String(raw).trim().toLowerCase());

const inRange = <Value>(value: Value | undefined): Parsed<Value> =>
  value === undefined ? undefined : { _tag: "InRange", value };

const switchWords = new Map([
  ...["true", "on", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "off", "no", "0"].map((word) => [word, false] as const),
]);

const number =
  ({ min, max }: { readonly min: number; readonly max: number }) =>
  (raw: unknown): Parsed<number> => {
    const requested = wordOf(raw) === "" ? Number.NaN : Number(raw);
    if (Number.isNaN(requested) || typeof raw === "boolean") return undefined;
    const value = Math.min(max, Math.max(min, Math.round(requested)));
    return value === Math.round(requested) ? inRange(value) : { _tag: "Clamped", value, requested };
  };

const parsers: { readonly [Name in SettingName]: (raw: unknown) => Parsed<SettingValues[Name]> } = {
  enabled: (raw) => inRange(switchWords.get(wordOf(raw))),
  budget: number(ranges.budget),
  limit: number(ranges.limit),
  matching: (raw) => inRange(presets.matching.find((mode) => mode === wordOf(raw))),
};

export const accepts: Readonly<Record<SettingName, string>> = {
  enabled: "true or false",
  budget: `a number from ${ranges.budget.min} to ${ranges.budget.max}`,
  limit: `a number from ${ranges.limit.min} to ${ranges.limit.max}`,
  matching: "strict or adaptive",
};

export const parseSetting = <Name extends SettingName>(
  name: Name,
  raw: unknown,
): Either.Either<InRange<SettingValues[Name]> | Clamped<SettingValues[Name]>, BadUsage> =>
  Either.fromNullable(
    parsers[name](raw),
    () => new BadUsage({ message: `${name} takes ${accepts[name]}, not "${preview(wordOf(raw))}".` }),
  );

/** Takes a short name or a preference's full name. */
export const parseSettingName = (key: string): Either.Either<SettingName, BadUsage> =>
  Either.fromNullable(
    settingNames.find((name) => [name, preferenceKeys[name].toLowerCase()].includes(key.toLowerCase())),
    () => new BadUsage({ message: `Unknown setting "${preview(key)}". The settings are ${settingNames.join(", ")}.` }),
  );

export const clampWarning = (name: SettingName, { requested, value }: Clamped): string =>
  `${preferenceKeys[name]} takes ${accepts[name]}, so ${requested} is clamped to ${value}.`;

/** As in Nanocoder, a value that is off the list jumps to the first. */
export const nextPreset = (name: SettingName, value: SettingValue): SettingValue => {
  const steps: ReadonlyArray<SettingValue> = presets[name];
  return steps[(steps.indexOf(value) + 1) % steps.length] ?? value;
};

export const reportSettings = (preferences: Fields, file: string, source: "user" | "project"): SettingsReport => {
  const warnings: Array<string> = [];
  const read = <Name extends SettingName>(name: Name): Setting<SettingValues[Name]> => {
    const key = preferenceKeys[name];
    const raw = preferences[key] ?? undefined;
    const parsed = raw === undefined ? undefined : parsers[name](raw);
    if (parsed?._tag === "Clamped") warnings.push(clampWarning(name, parsed));
    if (parsed !== undefined) return { ...parsed, key, source };
    if (raw !== undefined) warnings.push(`${key} in ${file} takes ${accepts[name]}, so the default is used.`);
    return { _tag: "InRange", value: defaults[name], key, source: "default" };
  };
  return {
    enabled: read("enabled"),
    budget: read("budget"),
    limit: read("limit"),
    matching: read("matching"),
    file,
    warnings,
  };
};
