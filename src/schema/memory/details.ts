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

const decoded = new WeakMap<Fields, Details>();

/** Decodes a memory or a proposal. Each is decoded once, since none is ever mutated. */
export const detailsOf = (record: Fields): Details => {
  const known = decoded.get(record);
  if (known) return known;
  const { pinned, paths, when, git, notes, updatedAt, editedAt, was } = record;
  const details: Details = {
    pinned: pinned === true,
    private: record.private === true,
    // Releases up to 0.2.0 stored `src\**` as it was typed.
    paths: paths === undefined ? none : decodeCues(paths).map(withForwardSlashes),
    when: decodeCues(when),
    before: decodeCues(record.before),
    git: isCitation(git) ? git : undefined,
    notes: decodeNotes(notes),
    updatedAt: textOf(updatedAt) || undefined,
    editedAt: textOf(editedAt) || undefined,
    was: was === undefined ? none : itemsOf(was).filter(isString),
  };
  decoded.set(record, details);
  return details;
};

export const isPinned = (memory: Memory): boolean => detailsOf(memory).pinned;
export const isPrivate = (memory: Memory): boolean => detailsOf(memory).private;
export const pathsOf = (record: Fields): ReadonlyArray<string> => detailsOf(record).paths;
export const whenOf = (record: Fields): ReadonlyArray<string> => detailsOf(record).when;
export const notesOf = (record: Fields): NotesSource | undefined => detailsOf(record).notes;
/** Every file that a memory's line was found in. */
export const notesFilesOf = (record: Fields): ReadonlyArray<string> => {
  const notes = notesOf(record);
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
