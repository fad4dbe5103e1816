import * as Effect from "effect/Effect";
import { fieldsOf, itemsOf, textOf } from "../../../schema/json.js";
import { digest } from "../../text/digest.js";
import type { Format } from "../../transcripts/formats.js";
import { entryOf } from "../../transcripts/formats.js";
import { typedText } from "../../transcripts/typed-text.js";
import type { Agent } from "../description.js";
import { toolFields } from "../description.js";

/** What the person typed on rejecting a tool call, which stands in that call's result. */
const rejectionIn = (content: unknown): string =>
  itemsOf(content)
    .map(fieldsOf)
    .filter(({ type }) => type === "tool_result")
    .map(
      (result) =>
        /^The user doesn't want to .{0,400}?the user said:\s*(.*)/is.exec(entryOf("", result.content).text)?.[1] ?? "",
    )
    .map((said) => said.split("\n\nNote: ", 1).join(""))
    .join("\n\n")
    .trim();

/** A prompt that was typed while the agent worked stands under this id, until a later record repeats it. */
const queuedId = (text: string): string => `queued ${digest(text)}`;

const format: Format = (record, history) => {
  const { type, uuid, parentUuid, message, attachment, isSidechain, isMeta, isCompactSummary } = record;
  if (type === "queue-operation" && record.operation === "enqueue") {
    const entry = entryOf("user", record.content);
    history.put({ ...entry, id: queuedId(entry.text) });
  }
  if (typeof type !== "string" || (uuid === undefined && fieldsOf(message).role === undefined)) {
    return record.leafUuid !== undefined || (type !== undefined && record.sessionId !== undefined);
  }
  if (isSidechain === true) return true;
  const id = textOf(uuid) || undefined;
  const queued = fieldsOf(attachment).type === "queued_command";
  const { content, id: reply } = fieldsOf(message);
  const entry =
    isMeta || isCompactSummary || record.planContent !== undefined
      ? { text: "" }
      : queued
        ? entryOf("user", fieldsOf(attachment).prompt)
        : entryOf(type, content);
  // A prompt that follows an earlier record is a rewind: what came after that record is a dead branch.
  const parent = history.get(textOf(parentUuid));
  if (parent && type === "user" && history.get(id ?? "") === undefined && typedText(entry.text) !== "") {
    history.unwind((other) => other === parent);
    history.put(parent);
  }
  if (type === "user" || queued) history.remove(queuedId(entry.text));
  history.put({ ...entry, text: entry.text || rejectionIn(content), id, reply: textOf(reply) });
  return true;
};

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  variable: "CLAUDE_CONFIG_DIR",
  registrations: ({ root, home, override, join }, scope) => {
    const folder = scope === "user" ? (override ?? join(home, ".claude")) : join(root, ".claude");
    return [
      { part: "hook", file: join(folder, "settings.json"), extra: { timeout: 10 } },
      { part: "mcp", file: scope === "user" ? join(override ?? home, ".claude.json") : join(root, ".mcp.json") },
    ];
  },
  sharesWith: "nanocoder",
  steps: (inProject) => [
    `Restart Claude Code${inProject ? ", trust this folder, and approve the MCP server when it asks" : ""}.`,
  ],
  hook: {
    promptEvent: "UserPromptSubmit",
    cap: { bytes: 9800 },
    tools: {
      kinds: {
        Read: "read",
        Edit: "edit",
        MultiEdit: "edit",
        Write: "edit",
        NotebookEdit: "edit",
        Bash: "shell",
        PowerShell: "shell",
        Agent: "task",
        Task: "task",
      },
      after: ["PostToolUse", "PostToolUseFailure"],
      serverFields: [...toolFields, "agent_id"],
      task: { event: "PreToolUse", key: "updatedInput" },
    },
    hidePrompt: { hookSpecificOutput: { hookEventName: "UserPromptSubmit", suppressOriginalPrompt: true } },
  },
  transcripts: ({ root, home, override, join }, disk) =>
    Effect.gen(function* () {
      const projects = join(override ?? join(home, ".claude"), "projects");
      // Long names are cut and hashed, and different paths can share a name, so this only narrows the search.
      const slug = root.replace(/[^A-Za-z0-9]/g, "-").slice(0, 200);
      const folders = (yield* disk.names(projects)).filter((name) => name.startsWith(slug));
      const found = yield* Effect.forEach(folders, (name) => disk.files(join(projects, name)));
      return found.flat().filter(({ file }) => !/[\\/]agent-[^\\/]*$/.test(file));
    }),
  format,
};
