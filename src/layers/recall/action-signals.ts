import * as Arr from "effect/Array";
import * as Struct from "effect/Struct";
import { detailsOf, hasCues, memoize, pathsOf, searchedText, whenOf } from "../../schema/memory/details.js";
import { isExcluded, matchingGlob } from "../../schema/memory/globs.js";
import { termOf, termsOf } from "../../schema/memory/keywords.js";
import { isScoped } from "../../schema/memory/markdown.js";
import { citedAs } from "../../schema/memory/staleness.js";
import type { Memory } from "../../schema/memory.js";
import { vagueNames } from "../../schema/recall/data/shell-words.js";
import { type ActionRequest, type Call, doneText, normalisedScore, pathWords } from "../../schema/recall/recall.js";
import { escapeRegExp } from "../../schema/text/text.js";
import type { MemoryIndex } from "./memory-index.js";
import { matchPrompt, wordWeight } from "./prompt-ranking.js";

/** Tells whether a text is about this call: it names the program with its subcommand, or with none other. */
const namesCall = ({ program, args }: Call): ((text: string) => string | undefined) => {
  const [subcommand = "", next = ""] = args.filter((word) => /^[a-z][\w:-]*$/i.test(word));
  // "npm run lint" is about linting.
  const purpose = vagueNames.has(subcommand) ? next : subcommand;
  const name = `(?<![\\w./-])${escapeRegExp(program.replace(/(?<=[a-z]{3})[\d.]+$/, ""))}[\\d.]*(?![\\w/-]|\\.\\w)`;
  const named = new RegExp(name, "i");
  const withAnother = new RegExp(`\`${name} [a-z][^\`]*\``, "gi");
  const wanted = [...termsOf(purpose)];
  const isPair = new RegExp(`${name} (?:${escapeRegExp(subcommand)} )?${escapeRegExp(purpose)}\\b`, "i");
  return (text) => {
    if (purpose !== "" && isPair.test(text)) return `${program} ${purpose}`;
    if (!vagueNames.has(program)) return named.test(text.replace(withAnother, "")) ? program : undefined;
    // People say "push" and "commit" without "git".
    if (program !== "git" || wanted.length === 0 || !text.toLowerCase().includes(purpose.slice(0, 4))) return undefined;
    const terms = termsOf(text);
    return wanted.every((term) => terms.has(term)) ? purpose : undefined;
  };
};

/** What ties a memory to an action. Each is 0 when absent. */
export interface Signals {
  /** Always 1, for the model's intercept. */
  base: number;
  /** One of its globs matches a file of the action. */
  glob: number;
  /** A glob match, weighted down when many memories match the same file. */
  rareGlob: number;
  /** Its text names one of the file's folders. */
  folder: number;
  /** Words shared with the file's path. */
  pathWords: number;
  /** Words shared with what was written or run. */
  textWords: number;
  /** Identifiers shared with what was written or run. */
  identifiers: number;
  /** Words shared with the turn's prompt. */
  promptWords: number;
  /** The logarithm of its length, since a longer memory says more things. */
  length: number;
  /** An edit has more words, and so more chance matches. */
  isEdit: number;
  /** The memory has globs or `when` words. */
  hasCues: number;
}

export interface Evidence {
  readonly memory: Memory;
  readonly signals: Signals;
  /** Shown by `recall --explain`. */
  readonly reasons: Array<string>;
  /** It is sent whatever its score, since a glob, a file's name or a command points straight at it. */
  isCertain: boolean;
  /** Few other memories name the identifier or command that it names, so it goes first. */
  isRare: boolean;
  /** The glob of its own that matches a file of the action. */
  glob?: string;
}

/** Words are scored only at the start of a long text, which would match most memories. Names count anywhere. */
const maxScoredLength = 3000;

/** A name or a command is rare if at most this many memories name it. */
const few = 3;

/** In a larger store, some cue turns up in most edits by chance. */
const smallStore = 50;

const namesIn = (text: string): ReadonlySet<string> => new Set(text.match(/[A-Za-z_][\w-]{2,80}/g));

/** camelCase and snake_case, which are never prose. */
const isCode = (name: string): boolean => /[a-z][A-Z]|[^_]_[^_]/.test(name);

/** Code, kebab-case and CAPITALS, which seldom match by chance. */
const isIdentifier = (name: string): boolean => isCode(name) || /[^_-]-[^_-]|^[A-Z\d]+$/.test(name);

/** Whether a memory means the name as code: by its shape, or by putting an uncommon word in backticks. */
const namesAsCode = ({ content }: Memory, name: string): boolean =>
  isCode(name) ||
  ([`\`${name}\``, `\`${name}()\``].some((span) => content.includes(span)) && wordWeight(name.toLowerCase()) === 1);

const namesOf = memoize((memory: Memory) => namesIn(searchedText(memory)));

const cueTermsOf = memoize((memory: Memory) => termsOf(whenOf(memory).join(" ")));

/** Scales a score by the memory's length, as a cosine would. */
const lengthNorm = memoize((memory: Memory) => Math.sqrt(termsOf(searchedText(memory)).size + 5));

/** One thing that ties a memory to the action. */
interface Clue extends Partial<Pick<Evidence, "isCertain" | "isRare" | "glob">> {
  readonly memory: Memory;
  readonly reason: string;
  readonly signals?: Partial<Signals>;
}

const globClues = (
  memories: ReadonlyArray<Memory>,
  file: string,
  bracketedNames: ReadonlyArray<string>,
): ReadonlyArray<Clue> => {
  const matches = memories.flatMap((memory) => {
    const glob = matchingGlob(pathsOf(memory), file, bracketedNames);
    return glob === undefined ? [] : [{ memory, glob, reason: `glob ${glob}` }];
  });
  return matches.map((match) => ({
    ...match,
    signals: { glob: 1, rareGlob: matches.length ** -0.5 },
    isCertain: true,
  }));
};

/** The memories whose text names the file or one of its folders. */
const pathClues = (memories: ReadonlyArray<Memory>, file: string): ReadonlyArray<Clue> => {
  const name = file.slice(file.lastIndexOf("/") + 1);
  const naming = memories.filter(
    ({ content }) => name !== "" && content.includes(name) && citedAs(content, file) !== undefined,
  );
  const folders = [...new Set(file.split("/").slice(0, -1))];
  return [
    ...naming.map((memory) => ({ memory, reason: `file ${name}`, isCertain: naming.length === 1 })),
    ...folders.flatMap((folder) =>
      memories
        .filter(({ content }) => content.includes(`${folder}/`))
        .map((memory) => ({ memory, reason: `folder ${folder}`, signals: { folder: 1 } })),
    ),
  ];
};

const wordClues = (index: MemoryIndex, request: ActionRequest): ReadonlyArray<Clue> => {
  const matchesOf = (text: string, signal: "pathWords" | "textWords") => {
    const { matches, weight } = matchPrompt(index, text, "strict");
    return matches.map(({ memory, matched, score }) => ({
      memory,
      reason: `words ${matched.join(" ")}`,
      signals: { [signal]: normalisedScore(score, weight) / lengthNorm(memory) },
      isCue: whenOf(memory).length > 0 && matched.some((word) => cueTermsOf(memory).has(termOf(word))),
    }));
  };
  const clues = [
    ...request.files.flatMap((file) => matchesOf(pathWords(file), "pathWords")),
    ...matchesOf(doneText(request).slice(0, maxScoredLength), "textWords"),
  ];
  const [cued, ...others] = new Set(clues.filter(({ isCue }) => isCue).map(({ memory }) => memory));
  const isOnlyCued = cued !== undefined && others.length === 0 && index.memories.length <= smallStore;
  return isOnlyCued ? [...clues, { memory: cued, reason: "one of its cues", isCertain: true }] : clues;
};

/** The memories that share a name with what was written or run. */
const nameClues = (memories: ReadonlyArray<Memory>, request: ActionRequest): ReadonlyArray<Clue> => {
  const names = namesIn(doneText(request));
  const naming = new Map([...names].map((name): [string, Array<Memory>] => [name, []]));
  if (names.size > 0) for (const memory of memories) for (const name of namesOf(memory)) naming.get(name)?.push(memory);
  const totals = new Map<Memory, number>();
  return [...naming].flatMap(([name, sharers]) =>
    sharers.flatMap((memory): ReadonlyArray<Clue> => {
      const isRare = sharers.length <= few && namesAsCode(memory, name);
      if (!isIdentifier(name)) return isRare ? [{ memory, reason: `name ${name}`, isRare }] : [];
      const total = (totals.get(memory) ?? 0) + sharers.length ** -0.5;
      totals.set(memory, total);
      return [{ memory, reason: `name ${name}`, signals: { identifiers: Math.log1p(total) }, isRare }];
    }),
  );
};

const commandClues = (memories: ReadonlyArray<Memory>, call: Call): ReadonlyArray<Clue> => {
  const namedIn = namesCall(call);
  const opening = [call.program, ...call.args.slice(0, 2)].map((word) => word.toLowerCase());
  const matches = memories.flatMap((memory) => {
    const { paths, when, before } = detailsOf(memory);
    const named = namedIn(memory.content);
    // Many memories mention a program in passing. Where the cues point at other work, only the program with its subcommand counts.
    const isForOtherWork = paths.length > 0 || (when.length > 0 && before.length === 0);
    const cue =
      paths.length > 0 ? undefined : when.find((word) => opening.includes(word.toLowerCase()) && !vagueNames.has(word));
    const name = (isForOtherWork && !named?.includes(" ") ? undefined : named) ?? cue;
    return name === undefined ? [] : [{ memory, reason: `command ${name}` }];
  });
  return Object.values(Arr.groupBy(matches, ({ reason }) => reason)).flatMap((alike) =>
    alike.map((match) => ({ ...match, isCertain: true, isRare: alike.length <= few })),
  );
};

/** The memories that the action itself points at. The prompt only adds to their evidence. */
export const gatherEvidence = (
  index: MemoryIndex,
  request: ActionRequest,
  bracketedNames: ReadonlyArray<string>,
): ReadonlyArray<Evidence> => {
  const { memories } = index;
  const { files, calls } = request;
  const clues = [
    ...files.flatMap((file) => [...globClues(memories, file, bracketedNames), ...pathClues(memories, file)]),
    ...wordClues(index, request),
    ...nameClues(memories, request),
    ...calls.flatMap((call) => commandClues(memories, call)),
  ];
  const found = new Map<Memory, Evidence>();
  for (const { memory, reason, glob, signals = {}, isCertain = false, isRare = false } of clues) {
    const evidence = found.get(memory) ?? emptyEvidence(memory, request);
    found.set(memory, evidence);
    for (const name of Struct.keys(signals))
      evidence.signals[name] = Math.max(evidence.signals[name], signals[name] ?? 0);
    if (!evidence.reasons.includes(reason)) evidence.reasons.push(reason);
    evidence.isCertain ||= isCertain;
    evidence.isRare ||= isRare;
    evidence.glob ??= glob;
  }
  const isRuledOut = (memory: Memory): boolean =>
    files.length > 0 && files.every((file) => isExcluded(pathsOf(memory), file, bracketedNames));
  return [...found.values()].filter(
    ({ memory, signals }) => !isRuledOut(memory) && (signals.glob > 0 || !isScoped(memory)),
  );
};

const emptyEvidence = (memory: Memory, { promptScores, edit }: ActionRequest): Evidence => ({
  memory,
  reasons: [],
  isCertain: false,
  isRare: false,
  signals: {
    base: 1,
    glob: 0,
    rareGlob: 0,
    folder: 0,
    pathWords: 0,
    textWords: 0,
    identifiers: 0,
    promptWords: (Number(promptScores[memory.id]) || 0) / lengthNorm(memory),
    length: Math.log((memory.content.length + 3) / 200),
    isEdit: Number(edit !== undefined),
    hasCues: Number(hasCues(memory)),
  },
});
