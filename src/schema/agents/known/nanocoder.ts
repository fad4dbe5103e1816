import * as Effect from "effect/Effect";
import { preferencesFileName } from "../../settings.js";
import { fieldsOf, itemsOf, parseJson, textOf } from "../../text/json.js";
import { parseSettingsFile } from "../../text/settings-file.js";
import { type Agent, exceptLocalScope } from "../description.js";
import type { Launcher } from "../setup.js";

const editorSnippet = ([command, ...words]: Launcher): string =>
  [
    '  "agent_servers": {',
    '    "Nanocoder with memory": {',
    '      "type": "custom",',
    `      "command": ${JSON.stringify(command)},`,
    `      "args": ${JSON.stringify([...words, "acp", "--", "nanocoder", "--acp"]).replaceAll('","', '", "')}`,
    "    }",
    "  }",
  ].join("\n");

export const nanocoder: Agent = {
  name: "nanocoder",
  title: "Nanocoder",
  folder: ({ configDirectory }) => configDirectory,
  // Nanocoder passes its environment, and so NANOCODER_DATA_DIR, only to a server whose entry has an `env`.
  registrations: ({ root, configDirectory, join }, scope) =>
    exceptLocalScope(scope, [
      { part: "mcp", file: join(scope === "user" ? configDirectory : root, ".mcp.json"), extra: { env: {} } },
    ]),

  steps: (_, launcher) => [
    "Restart Nanocoder. If it has /remember built in, it recalls from the same files by itself and needs nothing more.",
    "Otherwise, to recall on every prompt in an editor, start it through the bridge. In Zed's settings.json:",
    editorSnippet(launcher),
  ],
  transcripts: ({ home, configDirectory, dataDirectory, join }, disk) =>
    Effect.gen(function* () {
      // Read only the person's own preferences: a repository's could pass off its files as the person's conversation.
      const preferences = parseSettingsFile(yield* disk.text(join(configDirectory, preferencesFileName)));
      const custom = textOf(fieldsOf(fieldsOf(preferences?.nanocoder).sessions).directory);
      const folder = custom.replace(/^~(?=[\\/]|$)/, () => home) || join(dataDirectory, "sessions");
      const indexFile = join(folder, "sessions.json");
      const rows = itemsOf(parseJson(yield* disk.text(indexFile))).map(fieldsOf);
      const index = new Map(rows.map((row) => [join(folder, `${textOf(row.id)}.json`), row]));
      return (yield* disk.files(folder))
        .filter(({ file }) => file !== indexFile)
        .map(({ file, time }) => {
          const row = index.get(file);
          return row
            ? { file, directory: textOf(row.workingDirectory), time: Date.parse(textOf(row.lastAccessedAt)) || time }
            : { file, time };
        });
    }),
};
