import { join, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { parseSettingsFile } from "../rules/settings-file.js";
import { type Fields, fieldsOf, itemsOf, parseJson, textOf } from "../schema/json.js";
import { preferencesFileName } from "../schema/settings.js";
import { Conversation } from "../services/Conversation.js";
import { Notifier } from "../services/Notifier.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { Workspace } from "../services/Workspace.js";
import { modifiedAt, namesIn, textIn } from "./files.js";
import { readTranscriptFile } from "./transcripts.js";

interface Found {
  readonly agent: string;
  readonly file: string;
  readonly time: number;
  /** Where the conversation took place, when an index says. Otherwise the file's opening does. */
  readonly directory?: string;
}

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const identity = yield* RepoIdentity;
  const notifier = yield* Notifier;
  const { cwd, home, configDirectory, dataDirectory, overrides } = yield* Workspace;

  /** The JSON and JSON Lines files that lie `depth` folders down. */
  const filesIn = (agent: string, folder: string, depth = 0): Effect.Effect<ReadonlyArray<Found>> =>
    Effect.gen(function* () {
      const found: Array<Found> = [];
      for (const file of (yield* namesIn(fs, folder)).map((name) => join(folder, name))) {
        if (depth > 0) found.push(...(yield* filesIn(agent, file, depth - 1)));
        else if (/\.jsonl?$/.test(file)) {
          const time = yield* modifiedAt(fs, file);
          if (time !== undefined) found.push({ agent, file, time });
        }
      }
      return found;
    });

  const nanocoder = Effect.gen(function* () {
    // Only the person's own preferences: a clone's could pass off its files as their conversation.
    const preferences = parseSettingsFile(yield* textIn(fs, join(configDirectory, preferencesFileName)));
    const custom = textOf(fieldsOf(fieldsOf(preferences?.nanocoder).sessions).directory).replace(
      /^~(?=[\\/]|$)/,
      () => home,
    );
    const folder = custom || join(dataDirectory, "sessions");
    const index = new Map<string, Fields>(
      itemsOf(parseJson(yield* textIn(fs, join(folder, "sessions.json"))))
        .map(fieldsOf)
        .map((row) => [join(folder, `${textOf(row.id)}.json`), row]),
    );
    return (yield* filesIn("Nanocoder", folder))
      .filter(({ file }) => !file.endsWith(`${sep}sessions.json`))
      .map((found): Found => {
        const row = index.get(found.file);
        return row
          ? {
              ...found,
              directory: textOf(row.workingDirectory),
              time: Date.parse(textOf(row.lastAccessedAt)) || found.time,
            }
          : found;
      });
  });

  const claudeCode = Effect.fnUntraced(function* (root: string) {
    const projects = join(overrides.claude ?? join(home, ".claude"), "projects");
    // Long names are cut and hashed, and different paths can share a name, so this only narrows the search.
    const slug = root.replace(/[^A-Za-z0-9]/g, "-").slice(0, 200);
    const folders = (yield* namesIn(fs, projects)).filter((name) => name.startsWith(slug));
    const found = yield* Effect.forEach(folders, (name) => filesIn("Claude Code", join(projects, name)));
    return found.flat().filter(({ file }) => !/[\\/]agent-[^\\/]*$/.test(file));
  });

  const gemini = Effect.gen(function* () {
    const folder = join(overrides.gemini ?? home, ".gemini");
    const { projects } = fieldsOf(parseJson(yield* textIn(fs, join(folder, "projects.json"))));
    const found = yield* Effect.forEach(Object.entries(fieldsOf(projects)), ([directory, slug]) =>
      Effect.map(filesIn("Gemini CLI", join(folder, "tmp", textOf(slug), "chats")), (files) =>
        files.map((file) => ({ ...file, directory })),
      ),
    );
    return found.flat();
  });

  const directoryOf = (file: string): Effect.Effect<string> =>
    Effect.flatMap(fs.open(file), (handle) => handle.readAlloc(1024 * 1024)).pipe(
      Effect.scoped,
      Effect.flatten,
      Effect.map((bytes) => {
        const opening = Buffer.from(bytes).toString();
        if (/"thread_source":\s*"subagent"/.test(opening)) return "";
        return textOf(parseJson(/"(?:cwd|workingDirectory)":\s*("(?:[^"\\]|\\.){0,4096}")/.exec(opening)?.[1] ?? ""));
      }),
      Effect.orElseSucceed(() => ""),
    );

  const messages = Effect.gen(function* () {
    const { root, kind } = yield* identity.project;
    const isHere = (directory: string): boolean =>
      directory === cwd || directory === root || (kind !== "directory" && directory.startsWith(root + sep));
    const codex = filesIn("Codex", join(overrides.codex ?? join(home, ".codex"), "sessions"), 3);
    const all = (yield* Effect.all([nanocoder, claudeCode(root), codex, gemini]))
      .flat()
      .sort((a, b) => b.time - a.time);
    for (const { agent, file, directory } of all) {
      if (!isHere(directory ?? (yield* directoryOf(file)))) continue;
      const found = yield* Effect.orElseSucceed(readTranscriptFile(fs, file), () => []);
      // Some agents create the file at start-up, before anything is said.
      if (found.length === 0) continue;
      yield* notifier.notice(`Reading the latest ${agent} conversation: ${file}`);
      return found;
    }
    yield* notifier.notice(
      "No conversation of Nanocoder, Claude Code, Codex or Gemini CLI was found for this project.",
    );
    return [];
  }).pipe(Effect.withSpan("Conversation.messages"));

  return Conversation.of({ messages });
});

/** This project's most recent conversation, whichever agent it was with. */
export const LatestConversation: Layer.Layer<Conversation, never, FileSystem | RepoIdentity | Notifier | Workspace> =
  Layer.effect(Conversation, make);
