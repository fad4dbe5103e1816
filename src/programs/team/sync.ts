import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Struct from "effect/Struct";
import { binaryName } from "../../schema/agents/setup.js";
import { codecs } from "../../schema/codec.js";
import type { MemoryError, WriteError } from "../../schema/errors.js";
import { withCitation } from "../../schema/memory/changes.js";
import type { Memory } from "../../schema/memory/memory.js";
import { neverSynced, type Synced } from "../../schema/sync.js";
import { counted, shellWord } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { SharedFile } from "../../services/SharedFile.js";
import { SyncState } from "../../services/SyncState.js";
import { requireEnabled } from "../recall/settings.js";
import { planSync, type SyncPlan } from "./plan.js";
import { type BadLine, readSharedLines, writeSharedLines } from "./shared-file.js";

export interface SyncResult extends Pick<SyncPlan, "cameIn" | "wentOut" | "noRoom" | "withheld" | "conflicts"> {
  readonly file: string;
  readonly isNew: boolean;
  readonly dryRun: boolean;
  /** Whether the file's bytes change. */
  readonly rewritten: boolean;
  /** A bad line's text is left out, since it may be a credential. */
  readonly badLines: ReadonlyArray<Omit<BadLine, "text">>;
  readonly warnings: ReadonlyArray<string>;
}

const planned = Effect.fnUntraced(function* (file: string, text: string, live: ReadonlyArray<Memory>, state: Synced) {
  const lines = yield* readSharedLines(file, text, (yield* codecs).sharedLine);
  const trash = yield* Effect.orElseSucceed((yield* MemoryStore).deleted, () => []);
  const plan = planSync({ live, trash, state }, lines.entries, DateTime.formatIso(yield* DateTime.now));
  const written = writeSharedLines({ ...lines, entries: plan.entries });
  const result = {
    file,
    isNew: text.trim() === "",
    rewritten: written !== text,
    ...Struct.pick(plan, "cameIn", "wentOut", "noRoom", "withheld", "conflicts"),
    badLines: lines.bad.map(({ number, reason }) => ({ number, reason })),
  };
  return { plan, written, result };
});

/** What `sync` would do. It takes no lock and writes nothing. */
export const previewSync = (named?: string): Effect.Effect<SyncResult, WriteError, Reading | SharedFile> =>
  Effect.gen(function* () {
    const shared = yield* SharedFile;
    const file = yield* shared.locate(named);
    const { memories, warnings } = yield* (yield* MemoryStore).read;
    const { result } = yield* planned(file, yield* shared.read(file), memories, yield* (yield* SyncState).read);
    return { ...result, dryRun: true, warnings };
  }).pipe(Effect.withSpan("previewSync"));

/** A text that comes in is held to the files as they are in this clone. */
const cited = Effect.fnUntraced(function* (put: ReadonlyArray<Memory>, live: ReadonlyArray<Memory>) {
  const texts = new Set(live.map(({ content }) => content));
  const [fresh, known] = Arr.partition(put, ({ content }) => texts.has(content));
  const citations = yield* (yield* Citations).citeEach(fresh.map(({ content }) => content));
  return [...known, ...fresh.map((memory, at) => withCitation(memory, citations[at]))];
});

/**
 * Brings the pool and the file into agreement. The store is written first, then the file, then the state: whichever a
 * kill leaves undone, the next sync works out again.
 */
export const sync = (named?: string): Effect.Effect<SyncResult, MemoryError, Writing | SharedFile> =>
  Effect.gen(function* () {
    yield* requireEnabled;
    const context = yield* Effect.context<Writing>();
    const shared = yield* SharedFile;
    const store = yield* MemoryStore;
    const file = yield* shared.locate(named);
    const updatePool = (text: string, state: Synced) =>
      store.update((live) =>
        Effect.gen(function* () {
          const outcome = yield* planned(file, text, live, state);
          const { put, remove } = outcome.plan;
          return put.length + remove.length === 0
            ? { outcome }
            : { outcome, change: { put: yield* cited(put, live), remove } };
        }).pipe(Effect.provide(context)),
      );
    return yield* (yield* SyncState).modify((state) =>
      shared.edit(file, (text) =>
        Effect.map(Effect.provide(updatePool(text, state), context), ({ plan, written, result, warnings }) => {
          const after: Synced = { ...plan.state, file: named === undefined ? undefined : file };
          const kept = JSON.stringify(after) === JSON.stringify(state) ? state : after;
          return [[{ ...result, dryRun: false, warnings }, kept], written] as const;
        }),
      ),
    );
  }).pipe(Effect.withSpan("sync"));

/** For `status`: how many changes wait in the repository's file, and in the one that was named last. */
export const waitingChanges: Effect.Effect<ReadonlyArray<string>, never, Reading | SharedFile> = Effect.gen(
  function* () {
    const { file } = yield* Effect.orElseSucceed((yield* SyncState).read, () => neverSynced);
    const previews = yield* Effect.forEach([undefined, ...(file === undefined ? [] : [file])], (named) =>
      Effect.match(previewSync(named), {
        onFailure: ({ message }) => [message],
        onSuccess: ({ file, cameIn, noRoom, isNew }) =>
          isNew || cameIn.length + noRoom.length === 0
            ? []
            : [
                `${file} holds ${counted(cameIn.length + noRoom.length, "change", "changes")} not yet taken in. Run: ${binaryName} sync${named ? ` ${shellWord(named)}` : ""}`,
              ],
      }),
    );
    return previews.flat();
  },
);
