import { isRecord, isString } from "effect/Predicate";
import { type Citation, cueNames, type Details, limits, type Memory, type NotesSource } from "../memory.js";
import { type Fields, hasText, itemsOf, textOf } from "../text/json.js";
import { withForwardSlashes } from "./globs.js";

const isCitation = (value: unknown): value is Citation =>
  hasText(value, "commit") && isRecord(value.files) && Object.values(value.files).every(isString);

const none: ReadonlyArray<string> = [];

const decodeCues = (field: unknown): ReadonlyArray<string> =>
  field === undefined
    ? none
    : (isString(field) ? [field] : itemsOf(field))
        .filter(isString)
        .filter((cue) => cue !== "" && cue.length <= limits.cueLength)
        .slice(0, limits.cues);

const decodeNotes = (notes: unknown): NotesSource | undefined =>
  hasText(notes, "file", "line")
    ? {
        file: textOf(notes.file),
        line: textOf(notes.line),
        ...(isString(notes.context) && { context: notes.context }),
        ...(notes.alsoIn !== undefined && { alsoIn: decodeCues(notes.alsoIn) }),
      }
    : undefined;

/** Runs a function once for each argument. That is safe because memories, and lists of them, are never mutated. */
export const memoize = <K extends object, V>(compute: (key: K) => V): ((key: K) => V) => {
  const results = new WeakMap<K, V>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
};

/** Decodes the optional fields of a memory or a proposal. */
export const detailsOf: (fields: Fields) => Details = memoize((fields: Fields) => ({
  pinned: fields.pinned === true,
  private: fields.private === true,
  // Releases up to 0.2.0 stored `src\**` as it was typed.
  paths: fields.paths === undefined ? none : decodeCues(fields.paths).map(withForwardSlashes),
  when: decodeCues(fields.when),
  before: decodeCues(fields.before),
  git: isCitation(fields.git) ? fields.git : undefined,
  notes: decodeNotes(fields.notes),
  updatedAt: textOf(fields.updatedAt) || undefined,
  editedAt: textOf(fields.editedAt) || undefined,
  was: fields.was === undefined ? none : itemsOf(fields.was).filter(isString),
}));

export const isPinned = (memory: Memory): boolean => detailsOf(memory).pinned;
export const isPrivate = (memory: Memory): boolean => detailsOf(memory).private;
export const pathsOf = (fields: Fields): ReadonlyArray<string> => detailsOf(fields).paths;
export const whenOf = (fields: Fields): ReadonlyArray<string> => detailsOf(fields).when;
export const notesOf = (fields: Fields): NotesSource | undefined => detailsOf(fields).notes;
/** Every file that a memory's line was found in. */
export const notesFilesOf = (fields: Fields): ReadonlyArray<string> => {
  const notes = notesOf(fields);
  return notes ? [notes.file, ...(notes.alsoIn ?? [])] : none;
};

export const hasCues = (memory: Memory): boolean => cueNames.some((name) => detailsOf(memory)[name].length > 0);

/** When the memory was last saved, edited or confirmed. */
export const lastTouched = (memory: Memory): string => detailsOf(memory).updatedAt ?? memory.timestamp;

/** The text that keywords are matched against. The commas keep two cues from being read as one compound word. */
export const searchedText = (memory: Memory): string =>
  whenOf(memory).length === 0 ? memory.content : [memory.content, ...whenOf(memory)].join(" , ");

export const withPin = ({ pinned: _, ...memory }: Memory, pinned: boolean): Memory =>
  pinned ? { ...memory, pinned } : memory;

export const withPrivacy = ({ private: _, ...memory }: Memory, isPrivate: boolean): Memory =>
  isPrivate ? { ...memory, private: true } : memory;

export const withCitation = ({ git: _, ...memory }: Memory, git: Citation | undefined): Memory =>
  git ? { ...memory, git } : memory;

export const withoutNotes = ({ notes: _, ...memory }: Memory): Memory => memory;
