import { binaryName, everyTrigger, type Place } from "../../../schema/agents.js";
import { hookTimeoutSeconds } from "../../../schema/deadlines.js";
import { type Fields, fieldsOf, textOf } from "../../../schema/text/json.js";
import { exceptLocalScope, type KnownAgent, projectTranscripts } from "../formats/description.js";
import { entryOf, type Format } from "../formats/history.js";

const format: Format = ({ type, uuid, message, systemPayload, isSidechain }, history) => {
  const { parts } = fieldsOf(message);
  if (uuid === undefined || !Array.isArray(parts)) return false;
  // Only a prompt's first part was typed. The agent and its hooks added the rest.
  const entry = entryOf(type, type === "user" ? (fieldsOf(systemPayload).displayText ?? parts.slice(0, 1)) : parts);
  if (isSidechain !== true && !entry.text.startsWith("Please save the following")) history.put(entry);
  return true;
};

/** `submitted_prompt` lacks attached files, as we want. But for a large paste it has only a placeholder. */
const typedPrompt = ({ prompt, submitted_prompt }: Fields): unknown =>
  /\[Pasted (?:Content|Text)\b[^\]]*\]/i.test(textOf(submitted_prompt)) ? prompt : (submitted_prompt ?? prompt);

const folder = ({ home, override, join }: Place): string => override ?? join(home, ".qwen");

export const qwen: KnownAgent = {
  name: "qwen",
  title: "Qwen Code",
  variable: "QWEN_HOME",
  folder,
  registrations: (place, scope) => {
    const file = place.join(scope === "user" ? folder(place) : place.join(place.root, ".qwen"), "settings.json");
    return exceptLocalScope(scope, [
      // Older versions read the timeout as milliseconds. Newer ones read seconds, but still milliseconds from 1000 up.
      { part: "hook", file, extra: { timeout: hookTimeoutSeconds * 1000 }, isRootOnly: scope === "project" },
      { part: "mcp", file },
    ]);
  },
  notes: {
    files: ["QWEN.md", "AGENTS.md", ".qwen/QWEN.local.md"].map((name) => ({
      names: [name],
      where: "upward",
      importHops: 4,
    })),
    rules: { folder: ".qwen/rules", ending: ".md", triggers: everyTrigger },
  },
  steps: (inProject) => [
    `Restart Qwen Code.${inProject ? ` For the MCP server, run: qwen mcp approve ${binaryName}` : ""}`,
  ],
  hook: {
    promptEvent: "UserPromptSubmit",
    cap: { bytes: 16_000 },
    hidesNotices: true,
    windowsShell: "cmd",
    // Qwen Code repeats the event after each tool result, with an empty prompt.
    read: (fields) => ({ ...fields, prompt: fields.prompt === "" ? "" : typedPrompt(fields) }),
    tools: {
      kinds: {
        read_file: "read",
        edit: "edit",
        write_file: "edit",
        run_shell_command: "shell",
        notebook_edit: "edit",
        grep_search: "search",
      },
      before: "PreToolUse",
      mcpTools: "mcp__.*",
      after: ["PostToolUse", "PostToolUseFailure"],
    },
  },
  transcripts: (place, disk) => projectTranscripts(place, disk, place.join(folder(place), "projects"), "chats"),
  format,
};
