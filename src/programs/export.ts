import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { toJsonExport, toMarkdownExport } from "../rules/store/export.js";
import { shortIds } from "../rules/store/ids.js";
import { findSecret } from "../rules/text/secrets.js";
import { counted } from "../rules/text/text.js";
import type { ReadError, UnknownCategory } from "../schema/errors.js";
import { isPrivate } from "../schema/memory.js";
import type { Reading } from "../services/capabilities.js";
import { Notifier } from "../services/Notifier.js";
import { listMemories } from "./list.js";

/** Stable JSON that `importMemories` reads back, or Markdown for people. */
export const exportMemories = (
  format: "json" | "markdown" = "json",
): Effect.Effect<string, ReadError | UnknownCategory, Reading> =>
  Effect.gen(function* () {
    const [memories, kept] = Arr.partition(yield* listMemories(), isPrivate);
    if (kept.length > 0)
      yield* (yield* Notifier).warn([`Left out ${counted(kept.length, "private memory", "private memories")}.`]);
    const shortId = shortIds(memories);
    const secrets = memories.filter(({ content }) => findSecret(content) !== undefined);
    yield* (yield* Notifier).warn(
      secrets.map(({ id }) => `Memory ${shortId(id)} seems to hold a credential. Check before you share this.`),
    );
    return format === "markdown" ? toMarkdownExport(memories) : toJsonExport(memories);
  }).pipe(Effect.withSpan("exportMemories"));
