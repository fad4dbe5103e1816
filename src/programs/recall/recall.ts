import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { Recipient } from "../../schema/agents.js";
import { type BadUsage, type ReadError, TooLarge } from "../../schema/errors.js";
import { withWholeRules } from "../../schema/memory/copies.js";
import { complaintWords } from "../../schema/memory/data/keyword-lists.js";
import { notesFilesOf, notesOf } from "../../schema/memory/details.js";
import { keywordsOf } from "../../schema/memory/keywords.js";
import { sourceOf } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { limits, type Memory } from "../../schema/memory.js";
import { recallNotice, toRecalled } from "../../schema/recall/block.js";
import { notification, taskLabel } from "../../schema/recall/data/noise.js";
import {
  type Choices,
  type Explanation,
  type Line,
  noSelection,
  type Recalled,
  type RecallOptions,
  type RecallRequest,
} from "../../schema/recall/recall.js";
import { clampWarning, parseSetting, type SettingName, type SettingValues } from "../../schema/settings.js";
import { byteLength } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Reading } from "../../services/capabilities.js";
import { Markdown } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import { Pools, readPools } from "../../services/Pools.js";
import { Recall } from "../../services/Recall.js";
import { projectRoot } from "../../services/RepoIdentity.js";
import { readSettings } from "../memories/settings.js";
import { tellTeamNews } from "./team-news.js";

const maxComplaintLength = 120;

const isComplaint = (text: string): boolean =>
  text.length <= maxComplaintLength &&
  text.trim().split(/\s+/).length > 2 &&
  keywordsOf(text).every(({ word }) => complaintWords.has(word));

/** The part of a prompt to recall on. An agent's own notification, or "still broken, try again", has none. */
export const queryOf = (prompt: string): string =>
  notification.test(prompt) || isComplaint(prompt) ? "" : prompt.replace(taskLabel, "");

export type RecallError = ReadError | BadUsage | TooLarge;

/** A setting given for one call, checked and clamped like a stored one. */
const override = Effect.fnUntraced(function* <Name extends SettingName>(
  name: Name,
  value: SettingValues[Name],
): Effect.fn.Return<SettingValues[Name], BadUsage, Notifier> {
  const notifier = yield* Notifier;
  const parsed = yield* parseSetting(name, value);
  if (parsed._tag === "Clamped") yield* notifier.warn([clampWarning(name, parsed)]);
  return parsed.value;
});

/** Who a recall is for, and where they work. The default is the person, in the host's own worktree. */
export interface Audience {
  readonly root?: string | undefined;
  readonly agent?: Recipient | undefined;
  /** The files whose reading made the agent load nested or scoped notes. */
  readonly filesRead?: ReadonlyArray<string> | undefined;
}

/** The memories of every visible pool, and a test for those that the agent has from elsewhere. */
export const choicesFor = Effect.fnUntraced(function* ({ agent, filesRead = [], ...audience }: Audience) {
  const pools = yield* Pools;
  const markdown = yield* Markdown;
  const notifier = yield* Notifier;
  const root = audience.root ?? (yield* projectRoot);
  const read = yield* Effect.flatMap(pools.visibleIn(root), readPools);
  if (read.warnings.length > 0) yield* notifier.warn(read.warnings);
  const memories = withWholeRules(read.memories);
  const isBuiltIn = (memory: Memory): boolean => agent?.hasProjectPool === true && poolKindOf(memory) === "project";
  if (agent === undefined || !memories.some((memory) => sourceOf(memory) ?? notesOf(memory)))
    return { root, memories, has: isBuiltIn } satisfies Choices;
  const loaded = yield* markdown.loadedBy(agent, root, filesRead);
  // The agent reads the new line itself, and the imported old one would contradict it.
  const copies = memories.filter((memory) => notesFilesOf(memory).some((file) => loaded.files.has(file)));
  const contradicted = new Set(copies.length > 0 ? yield* markdown.staleCopies(root, copies) : []);
  return {
    root,
    memories,
    has: (memory) => isBuiltIn(memory) || loaded.has(memory) || contradicted.has(memory),
  } satisfies Choices;
});

const filesMentioned = Effect.fnUntraced(function* (prompt: string, root: string) {
  const { locate } = yield* Citations;
  const mentions = Array.from(
    prompt.matchAll(/(?<!\w)@(?:"([^"\n]{1,300})"|((?:\\ |[^\s,;:#)]){1,300}))/g),
    ([, quoted, plain = ""]) => (quoted ?? plain.replace(/[.?!]$/, "")).replaceAll("\\ ", " "),
  );
  return (yield* Effect.forEach(Arr.dedupe(mentions).slice(0, 20), (path) =>
    locate(path, { root, accepts: "folders too" }),
  )).flat();
});

const noChoices: Choices = { root: "", memories: [], has: () => false };

/** The prompt with the settings that apply to it, and the memories to choose from. */
export const recallRequest = Effect.fnUntraced(function* (
  prompt: string,
  { budget, limit, matching }: RecallOptions = {},
  audience: Audience = {},
): Effect.fn.Return<RecallRequest & { readonly enabled: boolean }, RecallError, Reading> {
  // No character takes more than three bytes for each of its code units.
  if (prompt.length * 3 > limits.promptBytes && byteLength(prompt) > limits.promptBytes) {
    return yield* new TooLarge({ what: "prompt" });
  }
  const notifier = yield* Notifier;
  const settings = yield* readSettings;
  if (settings.warnings.length > 0) yield* notifier.warn(settings.warnings);
  const choices = settings.enabled.value ? yield* choicesFor(audience) : noChoices;
  return {
    ...choices,
    mentioned: choices.memories.length > 0 && prompt.includes("@") ? yield* filesMentioned(prompt, choices.root) : [],
    prompt: queryOf(prompt),
    enabled: settings.enabled.value,
    budget: budget === undefined ? settings.budget.value : yield* override("budget", budget),
    limit: limit === undefined ? settings.limit.value : yield* override("limit", limit),
    matching: matching === undefined ? settings.matching.value : yield* override("matching", matching),
  };
});

/** Makes the block, and gives the host its "Recalling N project memories..." notice. */
export const announce = (lines: ReadonlyArray<Line>): Effect.Effect<Recalled, never, Notifier> =>
  Effect.as(
    lines.length === 0 ? Effect.void : Effect.flatMap(Notifier, ({ notice }) => notice(recallNotice(lines.length))),
    toRecalled(lines),
  );

/** The block for a prompt, with a notice to the host. */
export const recall = (prompt: string, options?: RecallOptions): Effect.Effect<Recalled, RecallError, Reading> =>
  Effect.gen(function* () {
    const ranker = yield* Recall;
    const request = yield* recallRequest(prompt, options);
    if (!request.enabled) return toRecalled([]);
    yield* tellTeamNews(request.root);
    const { lines } = yield* ranker.select(request);
    return yield* announce(lines);
  }).pipe(Effect.withSpan("recall", { captureStackTrace: false }));

export interface ContextSection {
  readonly content: string;
  readonly memoryCount: number;
}

/** The block, for a host that puts it in the person's turn. Never fails: on trouble the host is warned, and gets "". */
export const buildProjectContextSection = (
  prompt: string,
  options?: RecallOptions,
): Effect.Effect<ContextSection, never, Reading> =>
  recall(prompt, options).pipe(
    Effect.map(({ block, memories }) => ({ content: block, memoryCount: memories.length })),
    Effect.tapError(({ message }) => Effect.flatMap(Notifier, (notifier) => notifier.warn([message]))),
    Effect.catchAllCause(() => Effect.succeed({ content: "", memoryCount: 0 })),
    Effect.withSpan("buildProjectContextSection", { captureStackTrace: false }),
  );

export interface SystemPrompt {
  readonly systemPrompt: string;
  readonly memoryCount: number;
}

/** Never fails: on any trouble the host is warned, and gets its system prompt back unchanged. */
export const appendProjectContext = (
  systemPrompt: string,
  prompt: string,
  options?: RecallOptions,
): Effect.Effect<SystemPrompt, never, Reading> =>
  buildProjectContextSection(prompt, options).pipe(
    Effect.map(({ content, memoryCount }) => ({
      systemPrompt: [systemPrompt, content].filter(Boolean).join("\n\n"),
      memoryCount,
    })),
    Effect.withSpan("appendProjectContext", { captureStackTrace: false }),
  );

/** What `recall` gives, with the reason for each candidate, from the code that decides. Gives no notice. */
export const explainRecall = Effect.fn("explainRecall")(function* (
  prompt: string,
  options?: RecallOptions,
): Effect.fn.Return<Explanation, RecallError, Reading> {
  const request = yield* recallRequest(prompt, options);
  const { enabled, matching, budget, limit } = request;
  const { select } = yield* Recall;
  const { keywords, candidates, lines } = enabled ? yield* select(request) : noSelection;
  const adaptive = enabled && matching === "strict" ? yield* select({ ...request, matching: "adaptive" }) : noSelection;
  const recalled = toRecalled(lines);
  const adaptiveWouldAdd = toRecalled(adaptive.lines).memories.filter(({ id }) =>
    recalled.memories.every((kept) => kept.id !== id),
  );
  return { ...recalled, enabled, matching, budget, limit, keywords, candidates, adaptiveWouldAdd };
});
