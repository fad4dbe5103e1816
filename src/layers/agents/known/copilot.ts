import { binaryName, type Place } from "../../../schema/agents.js";
import { hookTimeoutSeconds } from "../../../schema/deadlines.js";
import { fieldsOf, itemsOf, textOf } from "../../../schema/text/json.js";
import type { Environment, KnownAgent } from "../formats/description.js";
import { entryOf, type Format } from "../formats/history.js";
import { trackStopReasons } from "../formats/stop-hooks.js";

const format: Format = (record, history) => {
  const { type, data, agentId } = record;
  if (typeof type !== "string" || !/^(?:user|assistant|session|tool|hook)\./.test(type)) return false;
  const { content, toolRequests } = fieldsOf(data);
  if (trackStopReasons(record, history)) return true;
  if (agentId === undefined && type.endsWith(".message")) {
    history.put({ ...entryOf(type.split(".")[0], content), hasToolCall: itemsOf(toolRequests).length > 0 });
  }
  return true;
};

const folder = ({ home, override, join }: Place): string => override ?? join(home, ".copilot");

/** Copilot's events give no transcript path, so it is built from the session id. */
const transcriptOf = (session: string, env: Environment): string =>
  /^[\w-]+$/.test(session)
    ? `${env.COPILOT_HOME || `${env.HOME ?? env.USERPROFILE}/.copilot`}/session-state/${session}/events.jsonl`
    : "";

export const copilot: KnownAgent = {
  name: "copilot",
  title: "Copilot CLI",
  variable: "COPILOT_HOME",
  folder,
  registrations: (place, scope) => {
    const { root, join } = place;
    const hooks = scope === "user" ? folder(place) : join(root, ".github");
    const hook = { part: "hook", extra: { timeoutSec: hookTimeoutSeconds } } as const;
    if (scope === "local") return [{ ...hook, file: join(hooks, "copilot", "settings.local.json") }];
    return [
      { ...hook, file: join(hooks, "hooks", `${binaryName}.json`), requiredKey: ["version", 1] },
      { part: "mcp", file: scope === "user" ? join(folder(place), "mcp-config.json") : join(root, ".mcp.json") },
    ];
  },
  runsClaudeHooks: ["project", "local"],
  notes: {
    files: [
      { names: [".github/copilot-instructions.md"], where: "upward", importHops: 1 },
      { names: ["AGENTS.md"], where: "anywhere", importHops: 1 },
      { names: ["CLAUDE.md"], where: "anywhere", importHops: 1 },
      { names: ["GEMINI.md"], where: "anywhere" },
    ],
    // Its model chooses whether to open a file that is for some paths only.
    rules: { folder: ".github/instructions", ending: ".instructions.md", triggers: ["always"] },
  },
  steps: (inProject) => [
    `Restart Copilot CLI${inProject ? ", and trust this folder. Until you do, it skips the hooks in silence" : ""}.`,
  ],
  hook: {
    promptEvent: "UserPromptSubmit",
    resetEvents: ["PreCompact"],
    isFlat: true,
    windowsShell: "powershell",
    cap: { bytes: 16_000 },
    tools: {
      kinds: {
        Read: "read",
        Edit: "edit",
        Write: "edit",
        Bash: "shell",
        PowerShell: "shell",
        powershell: "shell",
        apply_patch: "patch",
        NotebookEdit: "edit",
        Grep: "search",
        grep: "search",
        rg: "search",
      },
      before: "PreToolUse",
      after: ["PostToolUse"],
    },
    // Claude Code, started from Copilot's shell, has the variable too, but always names its transcript.
    isSender: ({ transcript_path, timestamp }, env) =>
      transcript_path === undefined && (env.COPILOT_CLI ?? timestamp) !== undefined,
    read: (fields, env) => ({
      transcript_path: transcriptOf(textOf(fields.session_id), env),
      prompt_id: fields.timestamp,
      ...fields,
    }),
    answer: ({ context, notice, stop, hold }) => [
      ...(notice ? [{ type: "progress", message: notice }] : []),
      ...(stop === undefined ? [] : [{ decision: "block", reason: stop }]),
      ...(hold ? [{ permissionDecision: "deny", permissionDecisionReason: hold }] : []),
      ...(context ? [{ additionalContext: context }] : []),
    ],
  },
  transcripts: (place, disk) => disk.files(place.join(folder(place), "session-state"), 1),
  format,
};
