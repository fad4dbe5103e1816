import { harmlessValues, placeholder, secretPlaces, secretShapes } from "./data/secret-patterns.js";
import { oneLine, truncate } from "./text.js";

const isLiteral = (found: string): boolean => {
  const value = found.replace(/[.)]+$/, "");
  return !placeholder.test(value) && !harmlessValues.some((harmless) => harmless.test(value));
};

/** In prose a label is often followed by an ordinary word, so the value has to look made up. */
const looksChosen = (value: string): boolean =>
  isLiteral(value) &&
  ((/[A-Za-z]/.test(value) && /\d|[!@#$%^&*+]/.test(value)) || value.split(/[a-z][A-Z]/).length > 5);

const holds = (text: string, place: RegExp, isSecret: (value: string) => boolean): boolean =>
  Array.from(text.matchAll(place)).some(([, value = ""]) => isSecret(value));

/** The kind of credential that the text seems to hold. Never the credential itself. */
export const findSecret = (text: string): string | undefined => {
  const shaped = secretShapes.find(([, shape]) => shape.test(text));
  if (shaped !== undefined) return shaped[0];
  if (holds(text, secretPlaces.url, (value) => !placeholder.test(value) && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value))) {
    return "a password in a URL";
  }
  const found =
    holds(text, secretPlaces.assigned, isLiteral) ||
    secretPlaces.labelled.some((place) => holds(text, place, looksChosen));
  return found ? "a password or token" : undefined;
};

/** A user's text, fit to quote in a message: one short line, and no credential. */
export const preview = (text: string, length = 100): string =>
  findSecret(text) === undefined ? truncate(oneLine(text), length) : "(hidden: it looks like a credential)";
