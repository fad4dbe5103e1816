import * as Effect from "effect/Effect";
import { inferCategory, parseCategory } from "../rules/store/categories.js";
import { checkContent } from "../rules/store/content.js";
import { findSame } from "../rules/store/similar.js";
import type { MemoryError } from "../schema/errors.js";
import type { Reading } from "../services/capabilities.js";
import { Inbox } from "../services/Inbox.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { requireEnabled } from "./settings.js";

/** All that an agent may write: a note for the person's next `propose`. */
export const suggest = (
  text: string,
  category?: string,
): Effect.Effect<{ readonly _tag: "Suggested" | "AlreadySaved" }, MemoryError, Reading | Inbox> =>
  Effect.gen(function* () {
    const content = yield* checkContent(text);
    const suggestion = {
      content,
      category: category === undefined ? inferCategory(content) : yield* parseCategory(category),
    };
    yield* requireEnabled;
    if (findSame((yield* (yield* MemoryStore).read).memories, content)) return { _tag: "AlreadySaved" } as const;
    yield* (yield* Inbox).add(suggestion);
    return { _tag: "Suggested" } as const;
  }).pipe(Effect.withSpan("suggest"));
