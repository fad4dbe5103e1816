import {
  dottedName,
  harmlessValues,
  mentionsSecret,
  placeholder,
  type SecretPlace,
  secretPlaces,
  secretShapes,
  urlPassword,
} from "./data/secret-patterns.js";
import { oneLine, truncate } from "./text.js";

const maxValueLength = 200;

/** Strips formatting: full-width forms, invisible characters, Markdown emphasis and the style of quotes. */
const stripFormatting = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/[\u200b-\u200f\u2060\ufeff]|(?<![A-Za-z\d])[*_]+|[*_]{1,3}(?![A-Za-z\d])/g, "")
    .replace(/[`'«»“”„‘’「」『』]/g, '"')
    .replace(/(?:\\\n|[^\S\n])+/g, " ");

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Whether digits, cases or symbols alternate more often than they do in a name. */
const looksGenerated = (value: string): boolean =>
  (value.match(/[A-Za-z\d]{8,}/g) ?? []).some(
    (run) => count(run, /\d[A-Za-z]/g) > 1 || count(run, /[a-z][A-Z]|\d[A-Za-z]/g) > Math.max(3, run.length / 4.5),
  ) || [/^[^./:=]{8,}$/, /[a-z]/, /[A-Z]/, /\d/, /[!@#$%^&*]/].every((trait) => trait.test(value));

const isLiteral = (value: string): boolean =>
  !placeholder.test(value) &&
  !harmlessValues.some((harmless) => harmless.test(value)) &&
  (!dottedName.test(value) || looksGenerated(value));

const mixesLettersAndSigns = (value: string): boolean =>
  value.length >= 6 && /[A-Za-z\u00c0-\u04ff]/.test(value) && /\d|[!@#$%^&*+]./.test(value);

/** Looks like a password that a user chose: mixed characters, a PIN, or four or more hyphenated words. */
const looksLikePassword = (value: string): boolean =>
  mixesLettersAndSigns(value) || looksGenerated(value) || /^\d{6,}$|^[a-z]{4,}(?:-[a-z]{4,}){3,}$/.test(value);

/** Looks like a machine-issued token. Words with a separate number, such as `color-gray-500` or `user_v2`, are only a name. */
const looksLikeToken = (value: string): boolean =>
  looksGenerated(value) || (mixesLettersAndSigns(value) && !/^[a-z]+(?:[_:.-](?:[a-z]+|v?\d{1,4}))+$/i.test(value));

const isLong = (value: string): boolean => /[A-Za-z\d]{12}/.test(value);

const valuesAt = (text: string, place: RegExp): ReadonlyArray<string> =>
  Array.from(text.matchAll(place), ([, value = ""]) => value);

const isSecret = (found: string, fits: (value: string) => boolean): boolean => {
  const value = found.replace(/[.:?)\]}]{1,2}$/, "");
  return fits(value) && isLiteral(value) && isLiteral(value.replace(/!$/, ""));
};

const hasSecretAt = (text: string, places: ReadonlyArray<SecretPlace>, fits: (value: string) => boolean): boolean =>
  places.some(
    ({ needs, pattern }) => needs.test(text) && valuesAt(text, pattern).some((value) => isSecret(value, fits)),
  );

/** Whether a sentence has a word for a secret and a random-looking value, in any order. Plain hex is usually a commit or id. */
const pairsSecretWithGenerated = (sentence: string): boolean =>
  mentionsSecret.test(sentence) &&
  sentence
    .split(/[\s",;\u0590-\uffff]/)
    .map((word) => word.slice(0, maxValueLength).replace(/^\(/, ""))
    .some((word) => isSecret(word, (value) => looksGenerated(value.replace(/\b[\da-f]{7,}\b/gi, ""))));

/** The kind of credential that the text seems to hold. Never the credential itself. */
export const findSecret = (original: string): string | undefined => {
  const text = stripFormatting(original);
  const shaped = secretShapes.find(([, shape]) => shape.test(original) || shape.test(text));
  if (shaped !== undefined) return shaped[0];
  if (valuesAt(text, urlPassword).some((value) => !placeholder.test(value) && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value))) {
    return "a password in a URL";
  }
  const found =
    hasSecretAt(text, secretPlaces.literal, (value) => value.length >= 4) ||
    hasSecretAt(text, secretPlaces.chosen, looksLikePassword) ||
    hasSecretAt(text, secretPlaces.issued, looksLikeToken) ||
    hasSecretAt(text, secretPlaces.long, isLong) ||
    text.split(/[.?] |[。\n](?<!:\n)/).some(pairsSecretWithGenerated);
  return found ? "a password or token" : undefined;
};

/** A user's text, safe to quote in a message: one short line, and no credential. */
export const preview = (text: string, length = 100): string =>
  findSecret(text) === undefined ? truncate(oneLine(text), length) : "(hidden: it looks like a credential)";
