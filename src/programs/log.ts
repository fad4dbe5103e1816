import * as Effect from "effect/Effect";
import { textDigest } from "../rules/recall/sent.js";
import type { LogEntry } from "../schema/recall.js";
import type { GlobalStore } from "../services/GlobalStore.js";
import type { MemoryStore } from "../services/MemoryStore.js";
import { UseLog } from "../services/UseLog.js";
import { knownMemories } from "./short-ids.js";
export interface Logged extends Omit<LogEntry, "given"> {
  /** As they read when they were given. One that neither the store nor the trash holds has no `content`. */
  readonly memories: ReadonlyArray<{ readonly id: string; readonly content?: string }>;
}

/** The latest things that agents were given in this project, oldest first. */
export const readLog = (
  count: number,
): Effect.Effect<ReadonlyArray<Logged>, never, UseLog | MemoryStore | GlobalStore> =>
  Effect.gen(function* () {
    const known = yield* knownMemories;
    return (yield* (yield* UseLog).read).slice(-count).map(({ given, ...entry }) => ({
      ...entry,
      memories: given.map(({ id, text }) => {
        const found = known.find((memory) => memory.id === id && textDigest(memory) === text);
        return found ? { id, content: found.content } : { id };
      }),
    }));
  }).pipe(Effect.withSpan("readLog"));
