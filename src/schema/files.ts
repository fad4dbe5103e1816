import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import * as Either from "effect/Either";
import { createScanner, type ParseError, parse } from "jsonc-parser";
import { FileUnreadable } from "./errors.js";
import { limits } from "./memory.js";
import { parseJson } from "./text/json.js";

export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? "utf-8";

/** UTF-8, or UTF-16 by its byte order mark. Undefined for anything else. No text file holds a zero. */
export const decodeText = (bytes: Uint8Array): string | undefined => {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
};

/** For text that is searched and never stored. A byte that is not valid becomes U+FFFD. */
export const decodeLossily = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

export const notUtf8 = (path: string): FileUnreadable =>
  new FileUnreadable({ path, reason: "it is not UTF-8. Save it as UTF-8 and try again." });

export const textOfFile = (path: string, bytes: Uint8Array): Either.Either<string, FileUnreadable> =>
  Either.fromNullable(decodeText(bytes), () => notUtf8(path));

/** JSON with comments and trailing commas, or undefined. The parser throws on nesting that overflows the stack. */
export const parseJsonc = (text: string): unknown => {
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  const errors: Array<ParseError> = [];
  const parsed = Either.try((): unknown => parse(text, errors, { allowTrailingComma: true }));
  return errors.length === 0 ? Either.getOrUndefined(parsed) : undefined;
};

const maxDepth = 16;

/** Where the object that opens at `start` closes, or where it became clear that it does not. */
const endOfObject = (text: string, start: number): number => {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\n") return at;
      if (character === "\\") at++;
      else inString = character !== '"';
    } else if (character === '"') inString = true;
    else if ((character === "{" && ++depth > maxDepth) || (character === "}" && --depth === 0)) return at + 1;
  }
  return text.length;
};

/** Every complete object in damaged JSON that passes `wanted`. Each is found alone, so damage does not spread. */
export const salvage = <A>(text: string, wanted: (value: unknown) => value is A): Array<A> => {
  const found: Array<A> = [];
  const opening = /\{\s*["/]/g;
  // Keeps the time linear even on text in which nothing ever closes.
  let scanBudget = text.length * maxDepth;
  for (let match = opening.exec(text); match !== null && scanBudget > 0; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    scanBudget -= end - match.index;
    const value = text[end - 1] === "}" ? parseJsonc(text.slice(match.index, end)) : undefined;
    if (wanted(value)) {
      found.push(value);
      opening.lastIndex = end;
    }
  }
  return found;
};

/** Refuses text whose brackets nest so deeply that editing or writing it would overflow the stack. */
export const checkDepth = (path: string, text: string): Either.Either<string, FileUnreadable> => {
  const scanner = createScanner(text, true);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length && depth <= limits.depth; scanner.scan()) {
    const first = text.charAt(scanner.getTokenOffset());
    depth += Number("[{".includes(first)) - Number("]}".includes(first));
  }
  const reason = `it is nested more than ${limits.depth} levels deep, which is the limit. Flatten it and try again.`;
  return depth <= limits.depth ? Either.right(text) : Either.left(new FileUnreadable({ path, reason }));
};
