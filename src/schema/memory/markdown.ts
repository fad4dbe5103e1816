import type { RuleTrigger } from "../agents/loaded-notes.js";
import { WriteFailed } from "../errors.js";
import { hashOf } from "../text/hash.js";
import type { Fields } from "../text/json.js";
import { comparable, oneLine } from "../text/text.js";
import { forbids } from "./data/change-words.js";
import { derivedId } from "./ids.js";
import { type Memory, markdownSource } from "./memory.js";

export const teamFolder = ".agents/memory";

/** Where releases up to 0.2.0 kept a team's memories. */
export const oldTeamFile = ".nanocoder-memory.jsonl";

export const isInTeamFolder = (file: string): boolean => file.startsWith(`${teamFolder}/`);

/** Something wrong at a line of a file. The line is counted from 1, and is 0 for the whole file. */
export interface Problem {
  readonly line: number;
  readonly kind: "secret" | "conflict" | "key" | "glob" | "checked" | "left-out";
  /** It never quotes the line, which may be a credential. */
  readonly message: string;
}

export interface ProblemInFile extends Problem {
  readonly file: string;
}

export const fileAndLine = ({ file, line }: { readonly file: string; readonly line: number }): string =>
  oneLine(line > 0 ? `${file}:${line}` : file);

export const problemText = (problem: ProblemInFile): string => `${fileAndLine(problem)}: ${oneLine(problem.message)}`;

export interface ParsedMemory {
  readonly fields: Fields & Pick<Memory, "id" | "content" | "category"> & { readonly line: number };
  /** How much of the content is headings and lead-ins, which are not the memory's own lines. */
  readonly prefixLength: number;
  /** The lines on which its `paths` and its `checked` are written, or 0. */
  readonly pathsLine: number;
  readonly checkedLine: number;
  readonly textKey: string;
  /** The hashes that a copy of one of its lines would bear, parted by spaces. */
  readonly oldHashes: string;
}

export interface ParsedMarkdown {
  readonly trigger: RuleTrigger;
  /** The front matter's globs. */
  readonly globs: ReadonlyArray<string>;
  readonly memories: ReadonlyArray<ParsedMemory>;
  readonly problems: ReadonlyArray<Problem>;
  /** Of the lines that are in no memory. */
  readonly oldHashes: string;
  /** Paths as written. */
  readonly imports: ReadonlyArray<string>;
  readonly links: ReadonlyArray<string>;
}

/** Where a memory stands in Markdown. */
export interface MarkdownSource extends Omit<ParsedMemory, "fields"> {
  readonly file: string;
  readonly line: number;
  /** It is from a nested or scoped notes file, and so is sent only for files that its globs match. */
  readonly isScoped: boolean;
}

/** The memories of some Markdown files. */
export interface MarkdownMemories {
  /** The same array for as long as the files are unchanged. */
  readonly memories: ReadonlyArray<Memory>;
  /** The hash of each file that was read, by its path. */
  readonly files: ReadonlyMap<string, string>;
  readonly problems: ReadonlyArray<ProblemInFile>;
  /** Markdown that the files link to and that is not read, with the line that would add it. */
  readonly unread: ReadonlyArray<{ readonly file: string; readonly linkedFrom: string; readonly add: string }>;
}

export const sourceOf = (memory: Memory): MarkdownSource | undefined => memory[markdownSource];

export const isScoped = (memory: Memory): boolean => sourceOf(memory)?.isScoped === true;

/** An editor that changes only spaces or the form of accents changes no id. */
export const idText = (text: string): string => text.normalize().replace(/\s+/g, " ");

/** `repeat` counts the earlier memories of the file that have the same text. */
export const markdownId = (file: string, text: string, repeat = 0): string =>
  derivedId(`${file}\n${idText(text)}${repeat > 0 ? `\n${repeat}` : ""}`);

/** Matches the `In FOLDER, under "HEADINGS": ` that opens a memory from notes. */
const locationPattern = /^(?:(?:In ([^:]{1,200}), u|U)nder "(.{0,2000}?)"(?=[: ])|In ([\w.@/-]{1,200})(?=:)):? /;

export const withoutLocation = (content: string): string => content.replace(locationPattern, "");

/** A shorter statement may mean something else under another heading. */
const minSelfContainedLength = 20;
const statementKeyLength = 8;

/** Equal for two texts that say the same, under headings that only group them. It opens with `statementKey`. */
export const textKeyOf = (content: string): string => {
  const [, folder = "", headings = "", folderAlone = ""] = locationPattern.exec(content) ?? [];
  const statement = comparable(withoutLocation(content).replaceAll("**", ""));
  const context = folder + folderAlone + (statement.length < minSelfContainedLength ? headings : "");
  const isReversed = forbids.test(headings) && !forbids.test(statement);
  return hashOf(`${isReversed} ${statement}`, statementKeyLength) + (context && hashOf(context, 4));
};

/** The part of a text's key that stays when a rule moves to another file or folder. */
export const statementKey = (key: string): string => key.slice(0, statementKeyLength);

const textKeys = new WeakMap<Memory, string>();

export const textKey = (memory: Memory): string => {
  const key = sourceOf(memory)?.textKey ?? textKeys.get(memory) ?? textKeyOf(memory.content);
  textKeys.set(memory, key);
  return key;
};

/** We write only in the team's folder. A memory of the old file is moved there first. */
export const canWrite = (memory: Memory): boolean => {
  const file = sourceOf(memory)?.file;
  return file === undefined || file === oldTeamFile || isInTeamFolder(file);
};

export const editByHand = (memory: Memory, why = `we change only the Markdown under ${teamFolder}/`): WriteFailed =>
  new WriteFailed({
    path: fileAndLine(sourceOf(memory) ?? { file: memory.id, line: 0 }),
    reason: `${why}. Edit that line yourself.`,
  });

export const secretMessage = (kind: string): string => `It seems to hold ${kind}. Say where that is kept instead.`;
