import { execFile } from "node:child_process";
import { join, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { limits } from "../../schema/memory.js";
import { parseJson, textOf } from "../../schema/text/json.js";
import { Conversation } from "../../services/Conversation.js";
import { Notifier } from "../../services/Notifier.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { listOrEmpty, modifiedAt, readTextOrEmpty } from "../platform/files.js";
import { findProgram } from "../platform/git.js";
import type { Disk, KnownAgent, TranscriptFile } from "./formats/description.js";
import { agents, placeOf } from "./known/index.js";
import { readTranscriptFile, toMessages } from "./transcripts.js";

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const identity = yield* RepoIdentity;
  const notifier = yield* Notifier;
  const { cwd } = yield* Machine;
  const context = yield* Effect.context<RepoIdentity | Machine>();

  const disk: Disk = {
    names: (folder) => listOrEmpty(fs, folder),
    text: (file) => readTextOrEmpty(fs, file),
    exists: (file) => Effect.isSuccess(fs.access(file)),
    output: ([command, ...args], env) =>
      Effect.async((resume) => {
        const options = { cwd, env: { ...process.env, ...env }, timeout: 20_000, maxBuffer: limits.fileBytes };
        const program = findProgram(command, cwd);
        if (program === undefined) return resume(Effect.succeed(""));
        execFile(program, args, options, (error, stdout) => resume(Effect.succeed(error ? "" : stdout))).stdin?.end();
      }),
    files: (folder, depth = 0) =>
      Effect.gen(function* () {
        const found: Array<TranscriptFile> = [];
        for (const file of (yield* listOrEmpty(fs, folder)).map((name) => join(folder, name))) {
          if (depth > 0) found.push(...(yield* disk.files(file, depth - 1)));
          else if (/\.jsonl?$/.test(file)) {
            const time = yield* modifiedAt(fs, file);
            if (time !== undefined) found.push({ file, time });
          }
        }
        return found;
      }),
  };

  const filesOf = Effect.fnUntraced(function* ({ title, variable, transcripts }: KnownAgent) {
    const files = yield* transcripts(yield* Effect.provide(placeOf(variable), context), disk);
    return files.map((file) => ({ ...file, agent: title }));
  });

  // The working directory named in a transcript's first megabyte. Empty if unknown, and for a subagent.
  const directoryOf = (file: string): Effect.Effect<string> =>
    Effect.flatMap(fs.open(file), (handle) => handle.readAlloc(1024 * 1024)).pipe(
      Effect.scoped,
      Effect.flatten,
      Effect.map((bytes) => {
        const head = Buffer.from(bytes).toString();
        if (/"thread_source":\s*"subagent"/.test(head)) return "";
        return textOf(parseJson(/"(?:cwd|workingDirectory)":\s*("(?:[^"\\]|\\.){0,4096}")/.exec(head)?.[1] ?? ""));
      }),
      Effect.orElseSucceed(() => ""),
    );

  const messages = Effect.gen(function* () {
    const { root, kind } = yield* identity.project;
    // Gemini CLI writes Windows paths in lower case.
    const normalize = (path: string): string => (sep === "\\" ? path.toLowerCase() : path);
    const isInProject = (directory: string): boolean =>
      [cwd, root].map(normalize).includes(normalize(directory)) ||
      (kind !== "directory" && normalize(directory).startsWith(normalize(root + sep)));
    const all = (yield* Effect.forEach(agents, filesOf)).flat().sort((a, b) => b.time - a.time);
    for (const { agent, file, directory, records } of all) {
      if (!isInProject(directory ?? (yield* directoryOf(file)))) continue;
      const found = records
        ? toMessages(yield* records)
        : yield* Effect.orElseSucceed(readTranscriptFile(fs, file), () => []);
      // Some agents create the file at start-up, before anything is said.
      if (found.length === 0) continue;
      yield* notifier.notice(`Reading the latest ${agent} conversation: ${file}`);
      return found;
    }
    yield* notifier.notice(
      `No conversation of ${agents.map(({ title }) => title).join(", ")} was found for this project.`,
    );
    return [];
  }).pipe(Effect.withSpan("Conversation.messages"));

  return Conversation.of({ messages, toMessages });
});

/** This project's most recent conversation, whichever agent it was with. */
export const layerLatestConversation: Layer.Layer<Conversation, never, FileSystem | RepoIdentity | Notifier | Machine> =
  Layer.effect(Conversation, make);
