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
