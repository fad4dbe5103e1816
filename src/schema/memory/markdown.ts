import type { RuleTrigger } from "../agents.js";
import { WriteFailed } from "../errors.js";
import { type MarkdownSource, type Memory, markdownSource, type ParsedMemory } from "../memory.js";
import type { Problem, ProblemInFile } from "../outcomes.js";
import { hashOf } from "../text/hash.js";
import { comparable, oneLine } from "../text/text.js";
import { forbids } from "./data/change-words.js";
import { memoize } from "./details.js";
import { derivedId } from "./ids.js";

export const teamFolder = ".agents/memory";

/** Where releases up to 0.2.0 kept a team's memories. */
export const oldTeamFile = ".nanocoder-memory.jsonl";

export const isInTeamFolder = (file: string): boolean => file.startsWith(`${teamFolder}/`);

export const fileAndLine = ({ file, line }: { readonly file: string; readonly line: number }): string =>
  oneLine(line > 0 ? `${file}:${line}` : file);

export const problemText = (problem: ProblemInFile): string => `${fileAndLine(problem)}: ${oneLine(problem.message)}`;

// A problem's line is counted from 1, and is 0 for the whole file.

export const leftOut = (line: number, message: string): Problem => ({ line, kind: "left-out", message });

export const conflictProblem = (line: number): Problem => ({
  line,
  kind: "conflict",
  message: "It has conflict markers. Until you settle them, both sides are used.",
});

export const secretMessage = (kind: string): string => `It seems to hold ${kind}. Say where that is kept instead.`;

export const secretProblem = (line: number, kind: string): Problem => ({
  line,
  kind: "secret",
  message: secretMessage(kind),
});

export const notUtf8Message = "It is not UTF-8. Save the file as UTF-8.";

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

export const textKey: (memory: Memory) => string = memoize(
  (memory) => sourceOf(memory)?.textKey ?? textKeyOf(memory.content),
);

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

// Which files hold notes for agents, and to which folder each applies.

const general = String.raw`(?:\.claude/)?CLAUDE\.md|(?:AGENTS|AGENTS\.override|GEMINI|QWEN)\.md|\.(?:cursor|windsurf)rules|\.github/copilot-instructions\.md`;
const rules = String.raw`\.(?:claude|cursor|qwen|windsurf)/rules/.+\.mdc?|\.kiro/steering/.+\.md|\.github/instructions/.+\.instructions\.md`;
const agentNotes = new RegExp(`(?:^|/)(?:(${general})|${rules})$`);

export const isAgentNotes = (file: string): boolean => agentNotes.test(file) && !/(?:^|\/)node_modules\//.test(file);

/** Whether a file is about its whole folder, where a rule file is about one topic. */
export const isGeneralNotes = (file: string): boolean => agentNotes.exec(file)?.[1] !== undefined;

/** The folder that an agent applies a file to. It is "" for the root, and for a file that no agent reads by itself. */
export const folderOfNotes = (file: string): string =>
  isAgentNotes(file) ? file.slice(0, agentNotes.exec(file)?.index) : "";

export const hasNotesName = (path: string): boolean =>
  /\.(?:md|markdown|mdc|mdx|(?:cursor|windsurf|cline)rules)$/i.test(path);

/** Detects a chat exported by SpecStory or aider, which holds a model's guesses and so is not notes. */
export const isChatExport = (text: string): boolean =>
  /^(?:_\*\*(?:User|Assistant|Agent)\b.{0,80}\*\*_|# aider chat started at |<!-- Generated by SpecStory)/m.test(text);

export const chatExportReason =
  "it is an exported chat, not notes. Give the agent's own transcript, or ask the agent with :memory suggest.";
