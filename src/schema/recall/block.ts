import * as Arr from "effect/Array";
import { estimateTokenCount } from "tokenx";
import { staleLineWarning } from "../memory/copies.js";
import { sourceOf } from "../memory/markdown.js";
import { poolKindOf } from "../memory/pools.js";
import { staleWarning } from "../memory/staleness.js";
import type { Memory, Staleness } from "../memory.js";
import { byteLength, counted, forModel, truncate } from "../text/text.js";
import type { Line, Recalled } from "./recall.js";

export const blockHeading = "## Project Context";

const shortestFence = 3;

/** Lets the model tell a global memory from a rule of this project that says otherwise. */
const habitLabel = " [the person's general habit]";

const fenced = (body: string, length: number): string =>
  `${blockHeading}\n\n${"`".repeat(length)}\n${body}${"`".repeat(length)}`;

/** The length of a fence that the text cannot break out of. */
export const fenceLengthFor = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortestFence);

export const lineOf = (memory: Memory, staleness?: Staleness, isLineStale = false): Line => {
  const warning = [staleness && staleWarning(staleness), isLineStale && staleLineWarning(memory)]
    .filter(Boolean)
    .join(" ");
  const content = forModel(memory.content).replace(/^(?:[-*+•]|\d{1,2}[.)]) /, "");
  const text = `- ${warning && `${forModel(warning)} `}${content}${poolKindOf(memory) === "global" ? habitLabel : ""}\n`;
  return {
    memory,
    text,
    warning,
    tokens: estimateTokenCount(text),
    bytes: byteLength(text),
    fence: fenceLengthFor(text),
  };
};

const plainFrameTokens = estimateTokenCount(fenced("", shortestFence));

/** The size of the whole block. The estimate adds up line by line, so no line is measured twice. */
export const measure = (lines: ReadonlyArray<Line>): { readonly tokens: number; readonly bytes: number } => {
  if (lines.length === 0) return { tokens: 0, bytes: 0 };
  const fence = lines.reduce((length, line) => Math.max(length, line.fence), shortestFence);
  const frame = fenced("", fence);
  let estimate = fence === shortestFence ? plainFrameTokens : estimateTokenCount(frame);
  let length = frame.length;
  let bytes = frame.length;
  for (const line of lines) {
    estimate += line.tokens;
    length += line.text.length;
    bytes += line.bytes;
  }
  return { tokens: Math.max(Math.ceil(length / 4), estimate), bytes };
};

/** Takes lines in order, skipping any that does not fit so that a shorter one still can. `budget` may depend on the line. */
export const pack = (
  lines: ReadonlyArray<Line>,
  budget: number | ((line: Line) => number),
  maxBytes = Infinity,
): ReadonlyArray<Line> => {
  const packed: Array<Line> = [];
  for (const line of lines) {
    packed.push(line);
    const { tokens, bytes } = measure(packed);
    if (tokens > (typeof budget === "number" ? budget : budget(line)) || bytes > maxBytes) packed.pop();
  }
  return packed;
};

export const toRecalled = (lines: ReadonlyArray<Line>): Recalled => ({
  block:
    lines.length === 0
      ? ""
      : fenced(lines.map((line) => line.text).join(""), Math.max(...lines.map((line) => line.fence))),
  memories: lines.map((line) => line.memory),
  tokens: measure(lines).tokens,
});

export const recallNotice = (count: number): string =>
  `Recalling ${counted(count, "project memory", "project memories")}...`;

export const withdrawalNotice = (count: number): string =>
  `Withdrawing ${counted(count, "project memory", "project memories")}...`;

/** A line of the block that is no memory. */
export const plainLine = (content: string): Line => lineOf({ id: "", content, category: "", timestamp: "" });

const maxFilesNamed = 3;

/** Where the model can read these memories: their Markdown files, or the tool that has no budget. */
const placesOf = (memories: ReadonlyArray<Memory>): string => {
  const tool = "the list_memories tool";
  const places = Arr.dedupe(memories.map((memory) => (sourceOf(memory) && memory.file) || tool));
  return places.length > maxFilesNamed ? tool : places.join(" and ");
};

/** The line that tells the model of memories that did not fit, if there are any. */
export const leftOutLines = (memories: ReadonlyArray<Memory>): ReadonlyArray<Line> =>
  memories.length === 0 ? [] : [plainLine(`[${memories.length} more did not fit. See ${placesOf(memories)}.]`)];

const shortestOpening = 20;

/** The line, or if it alone is too long for the budget, its opening and where to read the rest. That leaves room for others. */
export const shortenedTo = (line: Line, budget: number, maxBytes = Infinity): Line => {
  const fits = (one: Line, share: number): boolean => pack([one], budget * share, maxBytes * share).length > 0;
  if (fits(line, 1)) return line;
  const opening = (length: number): Line => {
    const cut = plainLine(`${truncate(line.text.slice(2), length)} [For the rest see ${placesOf([line.memory])}.]`);
    return fits(cut, 1 / 3) || length <= shortestOpening ? cut : opening(Math.floor(length * 0.8));
  };
  return { ...opening(budget * 2), memory: line.memory, warning: line.warning, wholeText: line.text };
};
