import * as Either from "effect/Either";
import { type BadUsage, usage } from "../../schema/errors.js";

export type Range = readonly [from: number, to: number];

const rangePattern = /^(\d{1,9})(?:[-–](\d{1,9}))?$/;

/** Parses words such as "1 3-7,9". `isPlain` means that they held only single numbers. */
export const parseRanges = (
  words: ReadonlyArray<string>,
): Either.Either<{ readonly ranges: ReadonlyArray<Range>; readonly isPlain: boolean }, BadUsage> => {
  const parts = words.flatMap((word) => word.replace(/,$/, "").split(",")).map((word) => rangePattern.exec(word));
  const ranges = parts.map((found): Range => [Number(found?.[1]), Number(found?.[2] ?? found?.[1])]);
  return ranges.length > 0 && ranges.every(([from, to]) => from <= to)
    ? Either.right({ ranges, isPlain: parts.every((found) => found?.[2] === undefined) })
    : usage("Give the numbers of the proposals to save, such as: accept 1 3, accept 2-9 or accept --all");
};

/** Formats ascending numbers as `accept` takes them: 1, 2, 3, 5 becomes "1-3 5". */
export const formatRanges = (numbers: ReadonlyArray<number>): string =>
  numbers
    .map((number, at) =>
      numbers[at - 1] !== number - 1 ? ` ${number}` : numbers[at + 1] !== number + 1 ? `-${number}` : "",
    )
    .join("")
    .trim();
