import * as Struct from "effect/Struct";
import { citedAs } from "../../schema/memory/citations.js";
import { hasCues, pathsOf, searchedText, whenOf } from "../../schema/memory/details.js";
import { globMatches } from "../../schema/memory/globs.js";
import type { Memory } from "../../schema/memory/memory.js";
import { doneText, normalisedScore, pathWords } from "../../schema/recall/action.js";
import { vagueNames } from "../../schema/recall/data/shell-words.js";
import { termOf, termsOf } from "../../schema/recall/keywords.js";
import type { ActionRequest } from "../../schema/recall/recall.js";
import { namesCall } from "./command-names.js";
import type { MemoryIndex } from "./memory-index.js";
import { matchPrompt } from "./prompt-ranking.js";

/** What ties a memory to an action. Each is 0 when absent. */
export interface Signals {
  /** One of its globs matches a file of the action. */
  glob: number;
  /** A glob match, weighted down when many memories match the same file. */
  rareGlob: number;
  /** A glob match, by the memory's length: a long memory with a broad glob is seldom worth its tokens. */
  longGlob: number;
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
  /** An edit has more words, and so more chance matches. */
  isEdit: number;
  /** The memory has cues, so it needs stronger evidence where they do not match. */
  hasCues: number;
}

export interface Evidence {
  readonly memory: Memory;
  readonly signals: Signals;
  /** Shown by `recall --explain`. */
  readonly reasons: Array<string>;
  /** So few memories name this file or command that this one is sent whatever its score. */
  isCertain: boolean;
}

const fewGlobs = 3;

/** In a larger store, some cue turns up in most edits by chance. */
const smallStore = 50;

const cached = <A>(compute: (memory: Memory) => A): ((memory: Memory) => A) => {
  const known = new WeakMap<Memory, A>();
  return (memory) => {
    const value = known.get(memory) ?? compute(memory);
    known.set(memory, value);
    return value;
  };
};

/** camelCase, snake_case, kebab-case and CAPITALS, which seldom match by chance. */
const identifiersIn = (text: string): ReadonlySet<string> =>
  new Set(
    (text.match(/[A-Za-z_][\w-]{2,80}/g) ?? []).filter((word) => /[a-z][A-Z]|[^_-][_-][^_-]|^[A-Z\d]+$/.test(word)),
  );

const identifiersOf = cached((memory) => identifiersIn(searchedText(memory)));

const cueTermsOf = cached((memory) => termsOf(whenOf(memory).join(" ")));

/** Scales a score by the memory's length, as a cosine would. */
const lengthNorm = cached((memory) => Math.sqrt(termsOf(searchedText(memory)).size + 5));

/** The memories that the action itself points at. The prompt only adds to their evidence. */
export const gatherEvidence = (index: MemoryIndex, request: ActionRequest): ReadonlyArray<Evidence> => {
  const { memories } = index;
  const found = new Map<Memory, Evidence>();
  const addEvidence = (memory: Memory, reason: string, signals: Partial<Signals>, isCertain = false): void => {
    const evidence = found.get(memory) ?? emptyEvidence(memory, request);
    found.set(memory, evidence);
    for (const name of Struct.keys(signals)) {
      const value = signals[name] ?? 0;
      if (evidence.signals[name] === 0 || value > evidence.signals[name]) evidence.signals[name] = value;
    }
    if (!evidence.reasons.includes(reason)) evidence.reasons.push(reason);
    evidence.isCertain ||= isCertain;
  };
  const cued = new Set<Memory>();
  const addWordEvidence = (text: string, signal: "pathWords" | "textWords"): void => {
    const { matches, weight } = matchPrompt(index, text, "strict");
    for (const { memory, matched, score } of matches) {
      addEvidence(memory, `words ${matched.join(" ")}`, {
        [signal]: normalisedScore(score, weight) / lengthNorm(memory),
      });
      if (whenOf(memory).length > 0 && matched.some((word) => cueTermsOf(memory).has(termOf(word)))) cued.add(memory);
    }
  };

  for (const file of request.files) {
    const globbed = memories.flatMap((memory) => {
      const glob = pathsOf(memory).find((one) => globMatches(one, file));
      return glob === undefined ? [] : [{ memory, glob }];
    });
    for (const { memory, glob } of globbed) {
      const longGlob = Math.log(Math.max(10, memory.content.length / 4) / 50);
      addEvidence(
        memory,
        `glob ${glob}`,
        { glob: 1, rareGlob: globbed.length ** -0.5, longGlob },
        globbed.length <= fewGlobs,
      );
    }
    const name = file.slice(file.lastIndexOf("/") + 1);
    const naming = memories.filter(({ content }) => content.includes(name) && citedAs(content, file) !== undefined);
    for (const memory of naming) addEvidence(memory, `file ${name}`, {}, naming.length === 1);
    for (const folder of file.split("/").slice(0, -1)) {
      const within = memories.filter(({ content }) => content.includes(`${folder}/`));
      for (const memory of within) addEvidence(memory, `folder ${folder}`, { folder: 1 });
    }
    addWordEvidence(pathWords(file), "pathWords");
  }

  const text = doneText(request);
  if (text !== "") addWordEvidence(text, "textWords");
  if (cued.size === 1 && memories.length <= smallStore)
    for (const memory of cued) addEvidence(memory, "one of its cues", {}, true);
  const shared = new Map<Memory, number>();
  for (const identifier of identifiersIn(text)) {
    const holders = memories.filter((memory) => identifiersOf(memory).has(identifier));
    for (const memory of holders) {
      shared.set(memory, (shared.get(memory) ?? 0) + holders.length ** -0.5);
      addEvidence(memory, `name ${identifier}`, { identifiers: Math.log1p(shared.get(memory) ?? 0) });
    }
  }

  for (const call of request.calls) {
    const namedIn = namesCall(call);
    const opening = [call.program, ...call.args.slice(0, 2)].map((word) => word.toLowerCase());
    for (const memory of memories) {
      const name =
        namedIn(memory.content) ??
        whenOf(memory).find((word) => opening.includes(word.toLowerCase()) && !vagueNames.has(word));
      if (name !== undefined) addEvidence(memory, `command ${name}`, {}, true);
    }
  }
  return [...found.values()];
};

const emptyEvidence = (memory: Memory, { leanings, edit }: ActionRequest): Evidence => ({
  memory,
  reasons: [],
  isCertain: false,
  signals: {
    glob: 0,
    rareGlob: 0,
    longGlob: 0,
    folder: 0,
    pathWords: 0,
    textWords: 0,
    identifiers: 0,
    promptWords: (Number(leanings[memory.id]) || 0) / lengthNorm(memory),
    isEdit: Number(edit !== undefined),
    hasCues: Number(hasCues(memory)),
  },
});
