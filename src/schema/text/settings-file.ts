import { isRecord } from "effect/Predicate";
import { stripComments } from "jsonc-parser";
import { FileUnreadable } from "../errors.js";
import type { Fields } from "./json.js";
import { parseLenient } from "./lenient-json.js";

/** The object in a settings file, or undefined when it holds something else. One with only comments, or nothing, is an empty object. */
export const parseSettingsFile = (text: string): Fields | undefined => {
  const value = parseLenient(text) ?? parseLenient(`${text}\n{}`);
  return isRecord(value) ? value : undefined;
};

/** Our keys from a broken preferences file, so that a stray comma does not switch memory back on. */
export const salvagePreferences = (text: string): Fields =>
  Object.fromEntries(
    Array.from(stripComments(text).matchAll(/"(semanticMemory\w+)"\s*:\s*"?([\w.-]+)/g), ([, key, value]) => [
      key,
      value,
    ]),
  );

export const invalidSettings = (path: string, format = "a valid JSON object"): FileUnreadable =>
  new FileUnreadable({ path, reason: `it is not ${format}, so it was left alone. Fix it and try again.` });
