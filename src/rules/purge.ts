import { parseJson, textOf } from "../schema/json.js";
import type { Memory } from "../schema/memory.js";
import { comparable } from "./text.js";

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || text;

/** Long enough to identify a text by its opening, where only a snippet or a cut-off copy of it stands. */
const opening = 16;

export const purgedMark = "[purged]";

const stringLiteral = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

const decoded = (literal: string): string => textOf(parseJson(literal) ?? parseJson(`${literal}"`)) || literal;

/** Whether a JSON file quotes one of the memories, even in part or in another case. */
export const quotesAny = (json: string, memories: ReadonlyArray<Memory>): boolean => {
  const texts = (json.match(stringLiteral) ?? []).map((literal) => letters(decoded(literal)));
  const openings = memories.map((memory) => letters(memory.content).slice(0, opening));
  return openings.some((start) => texts.some((text) => text.includes(start)));
};

/** Blanks the memories' text in a copy of a damaged file, and leaves every other character. */
export const scrub = (json: string, memories: ReadonlyArray<Memory>): string => {
  const contents = memories.map((memory) => memory.content).filter((content) => content !== "");
  const whole = new Set(contents.map(comparable));
  const isPurged = (text: string): boolean =>
    whole.has(comparable(text)) || (text.length >= opening && contents.some((content) => content.startsWith(text)));
  // Where a quote is missing, strings cannot be told apart, so the text is also looked for as it would be written.
  return contents
    .filter((content) => content.length >= opening)
    .reduce(
      (rest, content) => rest.replaceAll(JSON.stringify(content).slice(1, -1), purgedMark),
      json.replace(stringLiteral, (literal) => (isPurged(decoded(literal)) ? `"${purgedMark}"` : literal)),
    );
};
