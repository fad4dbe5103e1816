import * as Either from "effect/Either";
import { BadUsage } from "../schema/errors.js";
import type { Memory } from "../schema/memory.js";
import type { Ambiguous, NotFound } from "../schema/outcomes.js";
import { preview } from "./secrets.js";
import { oneLine } from "./text.js";

const bare = (id: string): string => oneLine(id).replaceAll("-", "").toLowerCase();

export const shortId = (id: string): string => bare(id).slice(0, 8);

/** Refuses an empty prefix, which would match everything. */
export const checkIds = (ids: string | ReadonlyArray<string>): Either.Either<ReadonlyArray<string>, BadUsage> => {
  const all = typeof ids === "string" ? [ids] : ids;
  return all.length > 0 && all.every((id) => bare(id) !== "")
    ? Either.right(all)
    : Either.left(new BadUsage({ message: "Give a memory id, or the start of one, as the list shows it." }));
};

/** The first record with the id that a prefix names. */
export const resolveId = (
  memories: ReadonlyArray<Memory>,
  prefix: string,
): Either.Either<Memory, Ambiguous | NotFound> => {
  const wanted = bare(prefix);
  const found = memories.filter((memory) => bare(memory.id).startsWith(wanted));
  const exact = found.find((memory) => bare(memory.id) === wanted);
  const matches = [...new Set(found.map((memory) => memory.id))];
  const memory = exact ?? (matches.length === 1 ? found[0] : undefined);
  if (memory !== undefined) return Either.right(memory);
  const id = preview(prefix);
  if (matches.length === 0) return Either.left({ _tag: "NotFound", id, message: `Memory not found: ${id}` });
  const short = matches.map(shortId);
  const shown = new Set(short).size === short.length ? short : matches.map(oneLine);
  const message = `Ambiguous memory id "${id}" matches: ${shown.join(", ")}`;
  return Either.left({ _tag: "Ambiguous", id, matches, message });
};

/** All or nothing: one bad id refuses the rest. */
export const resolveIds = (
  memories: ReadonlyArray<Memory>,
  prefixes: ReadonlyArray<string>,
): Either.Either<ReadonlyArray<Memory>, Ambiguous | NotFound> =>
  Either.map(Either.all(prefixes.map((prefix) => resolveId(memories, prefix))), (found) => [...new Set(found)]);
