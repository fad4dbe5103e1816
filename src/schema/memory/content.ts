import * as Either from "effect/Either";
import { type BadUsage, SecretRefused, TooLarge, usage } from "../errors.js";
import { limits } from "../memory.js";
import { findSecret } from "../text/secrets.js";
import { printable } from "../text/text.js";

const isTooLong = (text: string): boolean =>
  text.length > limits.contentLength * 2 || Array.from(text).length > limits.contentLength;

/** Validates and cleans text. All text passes through here before it is stored. */
export const checkContent = (
  text: string,
  allowSecret = false,
): Either.Either<string, BadUsage | TooLarge | SecretRefused> => {
  const content = printable(text).trim();
  // Zero-width characters count as blank.
  if (/^[\s\u200b-\u200f\u2060]*$/.test(content)) {
    return usage("The memory is empty. Give the fact to remember as text.");
  }
  if (isTooLong(content)) return Either.left(new TooLarge({ what: "content" }));
  const kind = allowSecret ? undefined : findSecret(content);
  return kind === undefined ? Either.right(content) : Either.left(new SecretRefused({ kind }));
};
