import { binaryName, type Place } from "../../../schema/agents.js";
import { fieldsOf, itemsOf, textOf } from "../../../schema/text/json.js";
import { exceptLocalScope, type KnownAgent, pluginContract, projectTranscripts } from "../formats/description.js";
import { entryOf, type Format } from "../formats/history.js";

const plugin = `
export default (pi) => {
  const send = (ctx, event) =>
    ask({ ...event, cwd: ctx.cwd, session_id: ctx.sessionManager.getSessionId(), transcript_path: ctx.sessionManager.getSessionFile() });
  pi.on("input", async ({ text, source }, ctx) => {
    if (source === "extension" || !/^\\s*[/:](remember|memory)(\\s|$)/i.test(text)) return;
    const { stop } = await send(ctx, { prompt: text });
    if (!stop) return;
    ctx.ui.notify(stop, "info");
    return { action: "handled" };
  });
  pi.on("before_agent_start", async ({ prompt, systemPrompt }, ctx) => {
    // Commands were taken above. What looks like one here came from a file or another extension.
    const { context, notice } = await send(ctx, { prompt, only_recall: true });
    if (context && systemPrompt.includes(context)) return;
    if (notice) ctx.ui.notify(notice, "info");
    if (context) return { systemPrompt: systemPrompt + "\\n\\n" + context };
  });
  let reply = 0;
  pi.on("turn_start", () => void reply++);
  pi.on("session_compact", async (_, ctx) => void (await send(ctx, { hook_event_name: "PreCompact" })));
  pi.on("tool_call", async ({ toolName, input, parentToolCallId }, ctx) => {
    if (parentToolCallId || !["bash", "powershell"].includes(toolName)) return;
    // A handler that throws would refuse the call.
    try {
      const reply_id = reply > 0 ? process.pid + "-" + reply : undefined;
      const { hold, notice } = await send(ctx, { hook_event_name: "PreToolUse", tool_name: toolName, tool_input: input, reply_id });
      if (notice) ctx.ui?.notify(notice, "info");
      if (hold) return { block: true, reason: hold };
    } catch {}
  });
  pi.on("tool_result", async ({ toolName, input, content, parentToolCallId }, ctx) => {
    // A script made this call, and its result goes to the script and not to the model.
    if (parentToolCallId) return;
    const { context } = await send(ctx, { hook_event_name: "PostToolUse", tool_name: toolName, tool_input: input });
    if (context) return { content: [...content, { type: "text", text: context }] };
  });
};
`;

const format: Format = ({ type, id, parentId, message }, history) => {
  if (typeof type !== "string" || typeof id !== "string" || (parentId === undefined && type !== "session"))
    return false;
  const { role, content } = fieldsOf(message);
  // A record whose parent is an earlier record starts a new branch, which discards everything after the parent.
  const parent = history.get(textOf(parentId));
  if (parent) history.rewindTo(parent);
  const entry = entryOf(role, content);
  history.put({ ...entry, id, hasToolCall: itemsOf(content).some((part) => fieldsOf(part).type === "toolCall") });
  return true;
};

const folder = ({ home, override, join }: Place): string => override ?? join(home, ".pi", "agent");

export const pi: KnownAgent = {
  name: "pi",
  title: "pi",
  variable: "PI_CODING_AGENT_DIR",
  folder,
  registrations: (place, scope) => {
    const within = scope === "user" ? folder(place) : place.join(place.root, ".pi");
    return exceptLocalScope(scope, [
      {
        part: "hook",
        file: place.join(within, "extensions", `${binaryName}.js`),
        plugin,
        isRootOnly: scope === "project",
      },
      { part: "mcp", file: place.join(within, "mcp.json"), extra: { exposure: "direct" } },
    ]);
  },
  notes: { files: [{ names: ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"], where: "upward" }] },
  steps: (inProject) => [
    `Restart pi${inProject ? " in this folder, and trust it when asked. With -p, also give -a" : ""}.`,
  ],
  hook: {
    ...pluginContract,
    tools: {
      kinds: { read: "read", edit: "edit", write: "edit", bash: "shell", powershell: "shell", grep: "search" },
      before: "PreToolUse",
      mcpTools: "mcp.*",
      after: ["PostToolUse"],
    },
  },
  transcripts: (place, disk) => projectTranscripts(place, disk, place.join(folder(place), "sessions")),
  format,
};
