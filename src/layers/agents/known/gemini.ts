import * as Effect from "effect/Effect";
import { binaryName, type Place } from "../../../schema/agents.js";
import { hookTimeoutSeconds } from "../../../schema/deadlines.js";
import { attachments } from "../../../schema/recall/data/noise.js";
import { recentPrompts } from "../../../schema/recall/sent.js";
import { type Fields, fieldsOf, itemsOf, parseJson, textOf } from "../../../schema/text/json.js";
import { exceptLocalScope, type KnownAgent } from "../formats/description.js";
import { entryOf, type Format, type History } from "../formats/history.js";

const applyMessage = ({ id, type, content, displayContent, toolCalls }: Fields, history: History): void => {
  const entry = entryOf(type, displayContent ?? content);
  history.put({ ...entry, id: textOf(id), hasToolCall: entry.hasToolCall || itemsOf(toolCalls).length > 0, reply: "" });
};

const applyPatch = (patch: Fields, history: History): void => {
  for (const { id, content } of [patch, ...itemsOf(patch.updates).map(fieldsOf)]) {
    const entry = history.get(textOf(id));
    if (entry === undefined || content === undefined) continue;
    const { text, hasToolCall } = entryOf(entry.role, content);
    history.put({ ...entry, text, hasToolCall: hasToolCall || entry.hasToolCall });
  }
  for (const id of itemsOf(patch.removeIds)) history.remove(textOf(id));
  for (const id of itemsOf(patch.orderIds).map(textOf)) {
    const entry = history.get(id);
    history.remove(id);
    if (entry) history.put(entry);
  }
};

const format: Format = (record, history) => {
  const { id, type, content, $patch, $set, $rewindTo, projectHash } = record;
  const { messages } = fieldsOf($set);
  if (typeof id === "string" && typeof type === "string" && content !== undefined) applyMessage(record, history);
  else if ($patch !== undefined) applyPatch(fieldsOf($patch), history);
  else if (history.get(textOf($rewindTo))) history.unwind((entry) => entry.id === $rewindTo);
  else if (Array.isArray(messages)) {
    history.unwind(() => false);
    for (const message of messages) applyMessage(fieldsOf(message), history);
  } else return projectHash !== undefined;
  return true;
};

/** Undoes the space that Gemini CLI puts before the "@" of versions and addresses when a prompt mentions a file. */
const asTyped = (prompt: string): string => {
  const attached = new Set(Array.from(prompt.matchAll(/Content from @(\S+):/g), ([, path]) => path));
  // A space and "@" followed by a version, a dist-tag or a domain.
  const gap =
    /(?<=\w) @(?=([\^~v]?\d[\w.-]{0,40}|latest|next|[\w-]{1,60}(?:\.[\w-]{1,60}){0,4}\.(?:com|org|net|io|dev))\b)/g;
  return attachments.test(prompt) ? prompt.replace(gap, (found, after) => (attached.has(after) ? found : "@")) : prompt;
};

const folder = ({ home, override, join }: Place): string => join(override ?? home, ".gemini");

export const gemini: KnownAgent = {
  name: "gemini",
  title: "Gemini CLI",
  variable: "GEMINI_CLI_HOME",
  folder,
  registrations: (place, scope) => {
    const file = place.join(scope === "user" ? folder(place) : place.join(place.root, ".gemini"), "settings.json");
    const extra = { name: binaryName, timeout: hookTimeoutSeconds * 1000 };
    return exceptLocalScope(scope, [
      { part: "hook", file, extra, isRootOnly: scope === "project" },
      { part: "mcp", file },
    ]);
  },
  notes: { files: [{ names: ["GEMINI.md"], where: "anywhere", importHops: 4 }] },
  steps: (inProject) => [`Restart Gemini CLI${inProject ? " in this folder, and trust it if asked" : ""}.`],
  hook: {
    promptEvent: "BeforeAgent",
    read: (fields) => ({ ...fields, prompt: asTyped(textOf(fields.prompt)) }),
    windowsShell: "powershell",
    showsErrors: true,
    refusal: (reason) => ({ decision: "deny", reason }),
    visibleTranscript: (transcript) => transcript.slice(Math.max(0, transcript.lastIndexOf('{"$rewindTo"'))),
    cap: {},
    resendAfter: recentPrompts,
    tools: {
      kinds: {
        read_file: "read",
        read_many_files: "read",
        replace: "edit",
        write_file: "edit",
        run_shell_command: "shell",
        invoke_agent: "task",
        grep_search: "search",
        search_file_content: "search",
      },
      after: ["AfterTool"],
      before: "BeforeTool",
      taskInputKey: "tool_input",
      mcpTools: "mcp_.*",
      hasUnmarkedSubagents: true,
    },
  },
  transcripts: (place, disk) =>
    Effect.gen(function* () {
      const { join } = place;
      const { projects } = fieldsOf(parseJson(yield* disk.text(join(folder(place), "projects.json"))));
      const found = yield* Effect.forEach(Object.entries(fieldsOf(projects)), ([directory, slug]) =>
        Effect.map(disk.files(join(folder(place), "tmp", textOf(slug), "chats")), (files) =>
          files.map((file) => ({ ...file, directory })),
        ),
      );
      return found.flat();
    }),
  format,
};
