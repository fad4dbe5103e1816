import * as Effect from "effect/Effect";
import type { Place } from "../../../schema/agents.js";
import { hookTimeoutSeconds } from "../../../schema/deadlines.js";
import { fieldsOf, itemsOf, textOf } from "../../../schema/text/json.js";
import { exceptLocalScope, type KnownAgent } from "../formats/description.js";
import { entryOf, type Format } from "../formats/history.js";

// Built from Cursor's documentation and others' reports. It has never been run.

const format: Format = ({ role, message }, history) => {
  if (typeof role !== "string" || message === undefined) return false;
  const entry = entryOf(role, fieldsOf(message).content);
  history.put({ ...entry, text: entry.text.replace(/<\/?user_query>/g, "") });
  return true;
};

const folder = ({ home, join }: Place): string => join(home, ".cursor");

export const cursor: KnownAgent = {
  name: "cursor",
  title: "Cursor",
  folder,
  registrations: (place, scope) => {
    const within = scope === "user" ? folder(place) : place.join(place.root, ".cursor");
    return exceptLocalScope(scope, [
      {
        part: "hook",
        file: place.join(within, "hooks.json"),
        extra: { timeout: hookTimeoutSeconds },
        requiredKey: ["version", 1],
      },
      // Cursor may start a server in the home folder.
      {
        part: "mcp",
        file: place.join(within, "mcp.json"),
        start: ([command, ...args]) => ({ command, args: [...args, "--project", `\${workspaceFolder}`] }),
      },
    ]);
  },
  runsClaudeHooks: ["project", "user"],
  notes: {
    files: [
      { names: ["AGENTS.md"], where: "root" },
      { names: ["CLAUDE.md"], where: "root" },
    ],
    rules: { folder: ".cursor/rules", ending: ".mdc", triggers: ["always", "paths"] },
  },
  steps: () => ["Restart Cursor. Its support is untested: we could not run it, and built it from its documentation."],
  hook: {
    promptEvent: "beforeSubmitPrompt",
    resetEvents: ["preCompact"],
    isFlat: true,
    windowsShell: "powershell",
    hidesNotices: true,
    cap: { bytes: 9800 },
    tools: {
      kinds: { Read: "read", Write: "edit", Shell: "shell", EditNotebook: "edit", Grep: "search" },
      before: "preToolUse",
      mcpTools: "MCP:.*",
      after: ["postToolUse"],
    },
    isSender: ({ cursor_version, workspace_roots }) => (cursor_version ?? workspace_roots) !== undefined,
    read: (fields) => {
      const project = textOf(itemsOf(fields.workspace_roots)[0]);
      return {
        ...fields,
        project,
        cwd: fields.cwd || project,
        session_id: fields.conversation_id,
        prompt_id: fields.generation_id,
      };
    },
    answer: ({ context, stop, hold }, { kind }) => {
      if (stop !== undefined) return [{ continue: false, user_message: stop }];
      // Its command line gives the model only the message that is meant for the person.
      if (hold) return [{ permission: "deny", user_message: hold, agent_message: hold }];
      return context ? [{ ...(kind === "action" ? {} : { continue: true }), additional_context: context }] : [];
    },
  },
  // Cursor's transcripts do not record their directory, so only the folder named after the project root is read.
  transcripts: (place, disk) =>
    Effect.gen(function* () {
      const slug = place.root.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "");
      const within = place.join(folder(place), "projects", slug, "agent-transcripts");
      return [...(yield* disk.files(within)), ...(yield* disk.files(within, 1))].map((file) => ({
        ...file,
        directory: place.root,
      }));
    }),
  format,
};
