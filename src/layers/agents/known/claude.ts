import * as Effect from "effect/Effect";
import { everyTrigger, type Place, type Registration, type SetupScope } from "../../../schema/agents.js";
import { hookTimeoutSeconds } from "../../../schema/deadlines.js";
import { typedText } from "../../../schema/recall/typed-text.js";
import { hashOf } from "../../../schema/text/hash.js";
import { fieldsOf, itemsOf, parseJson, textOf } from "../../../schema/text/json.js";
import { type KnownAgent, projectTranscripts } from "../formats/description.js";
import { entryOf, type Format } from "../formats/history.js";

/** The text that the person typed when rejecting a tool call. Claude Code puts it in the call's result. */
const rejectionText = (content: unknown): string =>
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

/** A temporary id for a prompt typed while the agent was busy, used until a later record repeats the prompt. */
const queuedId = (text: string): string => `queued ${hashOf(text)}`;

const format: Format = (record, history) => {
  const { type, uuid, parentUuid, message, attachment, isSidechain, isMeta, isCompactSummary } = record;
  if (type === "queue-operation" && record.operation === "enqueue") {
    const entry = entryOf("user", record.content);
    history.put({ ...entry, id: queuedId(entry.text) });
  }
  // Qwen Code and pi write records much like these.
  if (fieldsOf(message).parts !== undefined || record.parentId !== undefined) return false;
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
  // A prompt whose parent is an earlier record is a rewind, which discards everything after the parent.
  const parent = history.get(textOf(parentUuid));
  if (parent && type === "user" && history.get(id ?? "") === undefined && typedText(entry.text) !== "")
    history.rewindTo(parent);
  if (type === "user" || queued) history.remove(queuedId(entry.text));
  history.put({ ...entry, text: entry.text || rejectionText(content), id, reply: textOf(reply) });
  return true;
};

/** The chain of parents from the last record to the first. Records dropped by a rewind or compaction are not on it. */
const liveBranch = (transcript: string): string => {
  const kept: Array<string> = [];
  let wanted: unknown;
  for (const line of transcript.split("\n").reverse()) {
    const { uuid, parentUuid, isSidechain } = fieldsOf(parseJson(line));
    if (uuid === undefined || isSidechain === true || (kept.length > 0 && uuid !== wanted)) continue;
    kept.push(line);
    wanted = parentUuid;
  }
  return kept.join("\n");
};

/** The calls of one reply are in records that share a message id. */
const replyOfCall = (transcript: string, call: string): string | undefined => {
  const record = transcript.split("\n").findLast((line) => line.includes(`"${call}"`) && line.includes('"tool_use"'));
  return textOf(fieldsOf(fieldsOf(parseJson(record ?? "")).message).id) || undefined;
};

const folder = ({ home, override, join }: Place): string => override ?? join(home, ".claude");

export const claude: KnownAgent = {
  name: "claude",
  title: "Claude Code",
  variable: "CLAUDE_CONFIG_DIR",
  folder,
  registrations: (place, scope) => {
    const { root, home, override, join } = place;
    const hook = { part: "hook", extra: { timeout: hookTimeoutSeconds }, isStrict: true } as const;
    const own = { part: "mcp", file: join(override ?? home, ".claude.json") } as const;
    const ownHere = { ...own, section: ["projects", root.replaceAll("\\", "/"), "mcpServers"] };
    const byScope: Record<SetupScope, ReadonlyArray<Registration>> = {
      project: [
        { ...hook, file: join(root, ".claude", "settings.json"), isRootOnly: true },
        { part: "mcp", file: join(root, ".mcp.json"), isStrict: true },
        ...(place.platform === "win32" ? [{ ...ownHere, isOwnServer: true }] : []),
      ],
      local: [{ ...hook, file: join(root, ".claude", "settings.local.json") }, ownHere],
      user: [{ ...hook, file: join(folder(place), "settings.json") }, own],
    };
    return byScope[scope];
  },
  // It reads AGENTS.md only in some versions and set-ups.
  notes: {
    files: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].map((name) => ({
      names: [name],
      where: "anywhere",
      importHops: 4,
    })),
    rules: { folder: ".claude/rules", ending: ".md", triggers: everyTrigger },
    loadingCommand: /^\s*(?:cat|sed -n|grep) [^;&|<>$`\n]*$/,
    subagentsWithout: ["Plan", "Explore"],
  },
  steps: (inProject) => [
    `Restart Claude Code${inProject ? ", trust this folder, and approve the MCP server when it asks" : ""}.`,
  ],
  hook: {
    promptEvent: "UserPromptSubmit",
    // Claude Code's `cwd` follows the model, even into another repository.
    read: (fields, env) => ({ ...fields, project: env.CLAUDE_PROJECT_DIR }),
    visibleTranscript: liveBranch,
    replyOfCall,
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
        NotebookRead: "read",
        Grep: "search",
      },
      after: ["PostToolUse", "PostToolUseFailure"],
      before: "PreToolUse",
      taskInputKey: "updatedInput",
      mcpTools: "mcp__.*",
    },
    hidePrompt: { hookSpecificOutput: { hookEventName: "UserPromptSubmit", suppressOriginalPrompt: true } },
  },
  transcripts: (place, disk) =>
    Effect.map(projectTranscripts(place, disk, place.join(folder(place), "projects")), (files) =>
      files.filter(({ file }) => !/[\\/]agent-[^\\/]*$/.test(file)),
    ),
  format,
};
