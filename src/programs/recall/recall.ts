import * as Effect from "effect/Effect";
import { type BadUsage, type ReadError, TooLarge } from "../../schema/errors.js";
import { limits } from "../../schema/memory/memory.js";
import { recallNotice, toRecalled } from "../../schema/recall/block.js";
import { complaintWords } from "../../schema/recall/data/stop-words.js";
import { keywordsOf } from "../../schema/recall/keywords.js";
import {
  type Explanation,
  type Line,
  noSelection,
  type Recalled,
  type RecallOptions,
  type RecallRequest,
} from "../../schema/recall/recall.js";
import { clampWarning, parseSetting, type SettingName, type SettingValues } from "../../schema/settings.js";
import { byteLength } from "../../schema/text/text.js";
import { notification, taskLabel } from "../../schema/transcripts/data/noise.js";
import type { RecallServices } from "../../services/capabilities.js";
import { Notifier } from "../../services/Notifier.js";
import { Recall } from "../../services/Recall.js";
import { tellTeamNews } from "../team/news.js";
import { readSettings } from "./settings.js";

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
const override = <Name extends SettingName>(
  name: Name,
  value: SettingValues[Name],
): Effect.Effect<SettingValues[Name], BadUsage, Notifier> =>
  Effect.gen(function* () {
    const parsed = yield* parseSetting(name, value);
    if (parsed._tag === "Clamped") yield* (yield* Notifier).warn([clampWarning(name, parsed)]);
    return parsed.value;
  });

/** The prompt with the settings that apply to it. */
export const recallRequest: (
  prompt: string,
  options?: RecallOptions,
) => Effect.Effect<RecallRequest & { readonly enabled: boolean }, RecallError, RecallServices> = Effect.fnUntraced(
  function* (prompt: string, { budget, limit, matching }: RecallOptions = {}) {
    // No character takes more than three bytes for each of its code units.
    if (prompt.length * 3 > limits.promptBytes && byteLength(prompt) > limits.promptBytes) {
      return yield* new TooLarge({ what: "prompt" });
    }
    const settings = yield* readSettings;
    if (settings.warnings.length > 0) yield* (yield* Notifier).warn(settings.warnings);
    return {
      prompt: queryOf(prompt),
      enabled: settings.enabled.value,
      budget: budget === undefined ? settings.budget.value : yield* override("budget", budget),
      limit: limit === undefined ? settings.limit.value : yield* override("limit", limit),
      matching: matching === undefined ? settings.matching.value : yield* override("matching", matching),
    };
  },
);

/** Makes the block, and gives the host its "Recalling N project memories..." notice. */
export const announce = (lines: ReadonlyArray<Line>): Effect.Effect<Recalled, never, Notifier> =>
  Effect.as(
    lines.length === 0 ? Effect.void : Effect.flatMap(Notifier, ({ notice }) => notice(recallNotice(lines.length))),
    toRecalled(lines),
  );

/** The block for a prompt, with a notice to the host. */
export const recall = (prompt: string, options?: RecallOptions): Effect.Effect<Recalled, RecallError, RecallServices> =>
  Effect.gen(function* () {
    const request = yield* recallRequest(prompt, options);
    if (!request.enabled) return toRecalled([]);
    yield* tellTeamNews;
    const { lines } = yield* (yield* Recall).select(request);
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
): Effect.Effect<ContextSection, never, RecallServices> =>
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
): Effect.Effect<SystemPrompt, never, RecallServices> =>
  buildProjectContextSection(prompt, options).pipe(
    Effect.map(({ content, memoryCount }) => ({
      systemPrompt: [systemPrompt, content].filter(Boolean).join("\n\n"),
      memoryCount,
    })),
    Effect.withSpan("appendProjectContext", { captureStackTrace: false }),
  );

/** What `recall` gives, with the reason for each candidate, from the code that decides. Gives no notice. */
export const explainRecall = (
  prompt: string,
  options?: RecallOptions,
): Effect.Effect<Explanation, RecallError, RecallServices> =>
  Effect.gen(function* () {
    const request = yield* recallRequest(prompt, options);
    const { enabled, matching, budget, limit } = request;
    const { select } = yield* Recall;
    const { keywords, candidates, lines } = enabled ? yield* select(request) : noSelection;
    const adaptive =
      enabled && matching === "strict" ? yield* select({ ...request, matching: "adaptive" }) : noSelection;
    const recalled = toRecalled(lines);
    const adaptiveWouldAdd = toRecalled(adaptive.lines).memories.filter(({ id }) =>
      recalled.memories.every((kept) => kept.id !== id),
    );
    return { ...recalled, enabled, matching, budget, limit, keywords, candidates, adaptiveWouldAdd };
  }).pipe(Effect.withSpan("explainRecall"));
