import * as Either from "effect/Either";
import { createScanner } from "jsonc-parser";
import { FileUnreadable } from "../errors.js";
import { limits } from "../memory/memory.js";
import { parseJson } from "./json.js";

/** JSON with comments and trailing commas, or undefined. Token by token, so nesting cannot overflow the stack. */
export const parseLenient = (text: string): unknown => {
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  const scanner = createScanner(text, true);
  const tokens: Array<string> = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (scanner.getTokenError() !== 0) return undefined;
    if ((token === "]" || token === "}") && tokens.at(-1) === ",") tokens.pop();
    tokens.push(token);
  }
  return parseJson(tokens.join(" "));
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
    const value = text[end - 1] === "}" ? parseLenient(text.slice(match.index, end)) : undefined;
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
