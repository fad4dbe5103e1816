import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { type BadUsage, usage } from "../errors.js";
import type { Memory } from "../memory.js";
import type { Ambiguous, NotFound } from "../outcomes.js";
import { hashOf } from "../text/hash.js";
import { preview } from "../text/secrets.js";
import { oneLine } from "../text/text.js";

const shortLength = 8;

const normalizeId = (id: string): string => oneLine(id).replaceAll("-", "").toLowerCase();

/** Gives the form in which to print an id. */
export type ShortId = (id: string) => string;

/** Shortens each id to a unique prefix. An id that a shell could misread is printed as its hash. */
export const shortIds = (memories: ReadonlyArray<Pick<Memory, "id">>): ShortId => {
  const ids = [...new Set(memories.map(({ id }) => id))];
  const alike = Arr.groupBy(ids, (id) => `#${normalizeId(id).slice(0, shortLength)}`);
  return (id) => {
    const key = normalizeId(id);
    const others = (alike[`#${key.slice(0, shortLength)}`] ?? []).filter((other) => other !== id).map(normalizeId);
    if (!/^\w{1,40}$/.test(key) || others.includes(key)) return hashOf(id, 12);
    let length = shortLength;
    while (length < key.length && others.some((other) => other.startsWith(key.slice(0, length)))) length++;
    return key.slice(0, length);
  };
};

/** Refuses an empty prefix, which would match everything. */
export const checkIds = (ids: string | ReadonlyArray<string>): Either.Either<ReadonlyArray<string>, BadUsage> => {
  const all = typeof ids === "string" ? [ids] : ids;
  return all.length > 0 && all.every((id) => normalizeId(id) !== "")
    ? Either.right(all)
    : usage("Give a memory id, or the start of one, as the list shows it.");
};

/** The memories that a word names, trying the exact id first and a prefix last. */
const namedBy = (memories: ReadonlyArray<Memory>, word: string): ReadonlyArray<Memory> => {
  const wanted = normalizeId(word);
  const matchers: ReadonlyArray<(id: string) => boolean> = [
    (id) => id === word,
    (id) => normalizeId(id) === wanted,
    (id) => wanted.length === 12 && hashOf(id, 12) === wanted,
    (id) => normalizeId(id).startsWith(wanted),
  ];
  const matcher = matchers.find((names) => memories.some(({ id }) => names(id)));
  return memories.filter(({ id }) => matcher?.(id));
};

/** The first memory with the id that a prefix names. */
export const resolveId = (
  memories: ReadonlyArray<Memory>,
  prefix: string,
): Either.Either<Memory, Ambiguous | NotFound> => {
  const found = namedBy(memories, prefix);
  const matches = [...new Set(found.map((memory) => memory.id))];
  const id = preview(prefix);
  if (found[0] === undefined) return Either.left({ _tag: "NotFound", id, message: `Memory not found: ${id}` });
  if (matches.length === 1) return Either.right(found[0]);
  const message = `Ambiguous memory id "${id}" matches: ${matches.map(shortIds(memories)).join(", ")}`;
  return Either.left({ _tag: "Ambiguous", id, matches, message });
};

/** All or nothing: one bad id refuses the rest. */
export const resolveIds = (
  memories: ReadonlyArray<Memory>,
  prefixes: ReadonlyArray<string>,
): Either.Either<ReadonlyArray<Memory>, Ambiguous | NotFound> =>
  Either.map(Either.all(prefixes.map((prefix) => resolveId(memories, prefix))), (found) => [...new Set(found)]);

/** The memories whose id a word of free text may be. A prefix under 4 characters would match by chance. */
export const memoriesWithId = (memories: ReadonlyArray<Memory>, word: string): ReadonlyArray<Memory> =>
  namedBy(memories, word).filter(({ id }) => normalizeId(word).length >= 4 || normalizeId(id) === normalizeId(word));

/** Refuses text that consists only of ids, which means that the command was mistyped. */
export const checkNotIds = (memories: ReadonlyArray<Memory>, text: string): Either.Either<void, BadUsage> =>
  text.split(/[\s,]+/).every((word) => word === "" || memoriesWithId(memories, word).length > 0) && /[^\s,]/.test(text)
    ? usage(`"${preview(text)}" is a memory's id, not a fact. To change memories, run edit once for each id.`)
    : Either.void;

/** A UUID derived from `seed`. */
export const derivedId = (seed: string): string =>
  hashOf(seed, 32).replace(/^(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");

/** Among memories that share an id, the first that passes `mayKeep` keeps it. The others get a derived id. */
export const withUniqueIds = (
  memories: ReadonlyArray<Memory>,
  mayKeep: (memory: Memory) => boolean = () => true,
): ReadonlyArray<Memory> => {
  const counts = new Map<string, number>();
  for (const { id } of memories) counts.set(id, (counts.get(id) ?? 0) + 1);
  if (counts.size === memories.length) return memories;
  const seen = new Map<string, number>();
  return memories.map((memory) => {
    const { id, content } = memory;
    const keepsId = counts.get(id) === 1 || (!seen.has(id) && mayKeep(memory));
    const key = keepsId ? id : JSON.stringify([id, content]);
    const repeat = seen.get(key) ?? 0;
    seen.set(key, repeat + 1);
    return keepsId ? memory : { ...memory, id: derivedId(key + repeat) };
  });
};
