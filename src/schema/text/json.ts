import { isRecord, isString } from "effect/Predicate";

export type Fields = Readonly<Record<string, unknown>>;

// Other programs' formats change without notice, so they are read field by field: a missing part is empty.
export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
export const itemsOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

export const hasText = (value: unknown, ...keys: ReadonlyArray<string>): value is Fields =>
  isRecord(value) && keys.every((key) => isString(value[key]));

/** The value of strict JSON, or undefined. */
export const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
