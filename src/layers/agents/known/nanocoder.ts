import * as Effect from "effect/Effect";
import { binaryName, type Launcher } from "../../../schema/agents.js";
import { recentPrompts } from "../../../schema/recall/sent.js";
import { nanocoderTools } from "../../../schema/recall/tool-calls.js";
import { preferencesFileName } from "../../../schema/settings.js";
import { fieldsOf, itemsOf, parseJson, textOf } from "../../../schema/text/json.js";
import { parseSettingsFile } from "../../settings/json-edit.js";
import { exceptLocalScope, type KnownAgent, pluginContract } from "../formats/description.js";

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

/** Written from Nanocoder's documentation and source. Its hooks are told neither the session nor the folder. */
const plugin = `
import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";

const project = fileURLToPath(new URL("../..", import.meta.url));
const tools = ${JSON.stringify(Object.keys(nanocoderTools))};
const processId = randomUUID();
let hasSeenPrompt = false;
let cwd = project;

// Over ACP and in the daemon no prompt marks a turn, so every ten minutes count as a new conversation.
const send = (event) => ask({ ...event, project, cwd, session_id: processId + (hasSeenPrompt ? "" : Math.floor(process.uptime() / 600)) });

export default {
  apiVersion: 1,
  name: "${binaryName}",
  hooks: {
    "tui.prompt.append": async ({ prompt }) => {
      hasSeenPrompt = true;
      return (await send({ prompt, only_recall: true })).context || undefined;
    },
    "tool.execute.before": async ({ toolName, toolArgs }) => {
      if (toolName !== "execute_bash") return;
      const { hold } = await send({ hook_event_name: "PreToolUse", tool_name: toolName, tool_input: toolArgs });
      if (hold) return { block: hold };
    },
    "tool.execute.after": async ({ toolName, toolArgs }) => {
      if (!tools.includes(toolName)) return;
      const { context, workingIn } = await send({ hook_event_name: "PostToolUse", tool_name: toolName, tool_input: toolArgs });
      cwd = workingIn ?? cwd;
      if (context) return { append: context };
    },
    "session.compacting": async () => void (await send({ hook_event_name: "PreCompact" })),
  },
};
`;

export const nanocoder: KnownAgent = {
  name: "nanocoder",
  title: "Nanocoder",
  folder: ({ configDirectory }) => configDirectory,
  // Nanocoder passes its environment, and so NANOCODER_DATA_DIR, only to a server whose entry has an `env`.
  registrations: ({ root, configDirectory, join }, scope) =>
    exceptLocalScope(scope, [
      { part: "mcp", file: join(scope === "user" ? configDirectory : root, ".mcp.json"), extra: { env: {} } },
      ...(scope === "project"
        ? [{ part: "hook", file: join(root, ".nanocoder", "plugins", `${binaryName}.mjs`), plugin } as const]
        : []),
    ]),
  hasOwnMemory: true,
  hook: {
    ...pluginContract,
    resendAfter: recentPrompts,
    hidesNotices: true,
    keepsShellFolder: true,
    tools: { kinds: nanocoderTools, before: "PreToolUse", after: ["PostToolUse"] },
  },
  notes: { files: [{ names: ["AGENTS.md"], where: "start" }] },
  steps: (_, launcher) => [
    "The plugin, which recalls on tool calls, needs Nanocoder 1.32.0 or later, started in the project's root.",
    "Restart Nanocoder. If it has /remember built in, it recalls from the same files by itself.",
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
