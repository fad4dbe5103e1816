import { createHash } from "node:crypto";
import { join } from "node:path";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { type Fields, fieldsOf, parseJson } from "../../schema/json.js";
import { lastTouched } from "../../schema/memory.js";
import type { Line } from "../../schema/recall.js";
import { Files } from "../../services/Files.js";
import type { SentLog } from "../../services/SentLog.js";
import { Workspace } from "../../services/Workspace.js";
import { makePrivateDirectory, modifiedAt, namesIn, textIn } from "../platform/files.js";

const version = 1;
const keptConversations = 100;
const keptForMs = 14 * 24 * 60 * 60 * 1000;
const perConversation = /(?:^sent|\.proposals)-[\da-f]{16}$/;

const digest = (...parts: ReadonlyArray<string>): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);

/** A name for a conversation's files. An agent's ids never become part of a path. */
export const conversationKey = (of: Readonly<Record<"agent" | "session" | "subagent", string>>): string =>
  digest(of.agent, of.session, of.subagent);

/** Changes with an edit, and when a warning about a cited file comes or goes. Holds no text. */
const fingerprint = ({ memory, text }: Line): string => digest(memory.id, lastTouched(memory), text);

const prune = (fs: Files["Type"], directory: string): Effect.Effect<void> =>
  Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    const names = (yield* namesIn(fs, directory)).filter((name) => perConversation.test(name));
    const files = yield* Effect.forEach(names, (name) =>
      Effect.map(modifiedAt(fs, join(directory, name)), (time = 0) => ({ name, age: now - time })),
    );
    for (const [rank, { name, age }] of files.sort((a, b) => a.age - b.age).entries()) {
      if (rank >= keptConversations || age > keptForMs) yield* Effect.ignore(fs.remove(join(directory, name)));
    }
  });

/**
 * A file for each conversation. It takes no lock and its failures are ignored: the worst that can come of losing it
 * is a memory sent twice. `resendAfter` is a number of prompts, for a host that signals no compaction.
 */
export const makeFileSentLog = (
  key: string,
  resendAfter?: number,
): Effect.Effect<SentLog["Type"], never, Files | Workspace> =>
  Effect.map(Effect.all([Files, Workspace]), ([fs, { memoryDirectory }]) => {
    const path = join(memoryDirectory, `sent-${key}`);

    /** For each fingerprint, how many prompts ago it was sent. */
    const read = Effect.map(textIn(fs, path), (text): Fields => {
      const file = fieldsOf(parseJson(text));
      return file.version === version ? fieldsOf(file.sent) : {};
    });

    const claim = Effect.fnUntraced(function* (lines: ReadonlyArray<Line>) {
      const before = Object.entries(yield* read);
      const sent = new Map(
        resendAfter === undefined
          ? before
          : before.map(([print, age]) => [print, Number(age) + 1] as const).filter(([, age]) => age < resendAfter),
      );
      const fresh = lines.filter((line) => !sent.has(fingerprint(line)));
      if (fresh.length === 0 && (resendAfter === undefined || before.length === 0)) return fresh;
      for (const line of fresh) sent.set(fingerprint(line), 0);
      if (before.length === 0) {
        yield* Effect.ignore(makePrivateDirectory(fs, memoryDirectory));
        yield* prune(fs, memoryDirectory);
      }
      const text = JSON.stringify({ version, sent: Object.fromEntries(sent) });
      yield* Effect.ignore(fs.writeFileString(path, text, { mode: 0o600 }));
      return fresh;
    });

    return { claim, forget: Effect.ignore(fs.remove(path)) };
  });
