import type { Place } from "../../../schema/agents.js";
import { hookTimeoutSeconds } from "../../../schema/deadlines.js";
import { typedText } from "../../../schema/recall/typed-text.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../../schema/text/json.js";
import { exceptLocalScope, type KnownAgent } from "../formats/description.js";
import { entryOf, type Format, type History, roles } from "../formats/history.js";

const applyItem = (item: Fields, history: History): void => {
  const { type, role, content } = item;
  if (/^\w+_call$/.test(textOf(type))) history.put({ role: "assistant", text: "", hasToolCall: true, reply: "" });
  if (type !== "message" || !roles.has(role)) return;
  const kinds = itemsOf(fieldsOf(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const typed =
    role === "user" && kinds.length > 0 ? itemsOf(content).filter((_, at) => kinds[at] === "user.text") : content;
  history.put(entryOf(role, typed));
};

const format: Format = ({ type, payload }, history) => {
  if (typeof type !== "string" || payload === undefined) return false;
  const item = fieldsOf(payload);
  const text = textOf(item.message);
  if (type === "response_item") applyItem(item, history);
  // Older files have only these events. Newer files repeat each message in them, so they are a fallback.
  else if (item.type === "user_message") history.put({ role: "user", text, fallback: true });
  else if (item.type === "agent_message") history.put({ role: "assistant", text, fallback: true });
  else if (item.type === "thread_rolled_back") {
    let turns = Number(item.num_turns) || 1;
    history.unwind((entry) => entry.role === "user" && !entry.fallback && typedText(entry.text) !== "" && --turns <= 0);
  } else if (type === "compacted") {
    // Codex also records the summary as the preceding reply, so drop that reply.
    const { last } = history;
    if (last?.role === "assistant" && last.text !== "" && text.includes(last.text))
      history.unwind((entry) => entry === last);
  }
  return true;
};

/** Codex starts a server with few variables, and these decide where the memories and settings are. */
const passedVariables = ["NANOCODER_DATA_DIR", "NANOCODER_CONFIG_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME"];

const folder = ({ home, override, join }: Place): string => override ?? join(home, ".codex");

export const codex: KnownAgent = {
  name: "codex",
  title: "Codex",
  variable: "CODEX_HOME",
  folder,
  registrations: (place, scope) => {
    const within = scope === "user" ? folder(place) : place.join(place.root, ".codex");
    return exceptLocalScope(scope, [
      { part: "hook", file: place.join(within, "hooks.json"), extra: { timeout: hookTimeoutSeconds } },
      { part: "mcp", file: place.join(within, "config.toml"), extra: { env_vars: passedVariables } },
    ]);
  },
  notes: { files: [{ names: ["AGENTS.override.md", "AGENTS.md"], where: "upward" }], maxBytes: 32 * 1024 },
  steps: (inProject) => [
    `Start codex${inProject ? ", trust this project," : ""} and approve the hooks when it asks. Until you do, it skips them in silence.`,
  ],
  hook: {
    promptEvent: "UserPromptSubmit",
    windowsShell: "powershell",
    visibleTranscript: (transcript) =>
      transcript.slice(Math.max(0, transcript.lastIndexOf('"type":"thread_rolled_back"'))),
    cap: { bytes: 9800, tokens: 2450 },
    tools: {
      kinds: { Bash: "shell", apply_patch: "patch" },
      before: "PreToolUse",
      mcpTools: "mcp__.*",
      after: ["PostToolUse"],
    },
  },
  transcripts: (place, disk) => disk.files(place.join(folder(place), "sessions"), 3),
  format,
};
