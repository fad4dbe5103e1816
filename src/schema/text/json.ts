export type Fields = Readonly<Record<string, unknown>>;

// The hook's first bundle uses this file, and so it does not import Effect's guards.
const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// Other programs' formats change without notice, so they are read field by field: a missing part is empty.
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const itemsOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

export const hasText = (value: unknown, ...keys: ReadonlyArray<string>): value is Fields =>
  isFields(value) && keys.every((key) => typeof value[key] === "string");

/** The value of strict JSON, or undefined. */
export const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
