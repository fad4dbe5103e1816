import * as Effect from "effect/Effect";
import { binaryName, type Place } from "../../../schema/agents.js";
import { fieldsOf, itemsOf, parseJson, textOf } from "../../../schema/text/json.js";
import { exceptLocalScope, type KnownAgent, pluginContract } from "../formats/description.js";
import { entryOf, type Format } from "../formats/history.js";

/** A handler that throws loses the prompt or refuses the tool call, so the plugin throws only when it means to. */
const plugin = `
export const NanocoderMemory = async ({ client, directory }) => {
  const toast = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  const onPrompt = async ({ sessionID }, { message, parts }) => {
    const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\\n");
    const path = { id: sessionID };
    const agent_id = (await client.session.get({ path })).data.parentID && sessionID;
    const messages = /^\\W*memory\\s+propose/i.test(prompt) ? (await client.session.messages({ path })).data : undefined;
    const { context, notice, stop } = await ask({ session_id: sessionID, agent_id, cwd: directory, prompt, messages });
    if (context && !message.system?.includes(context)) message.system = [message.system, context].filter(Boolean).join("\\n\\n");
    if (notice) toast(notice);
    // After the toast that opencode shows for the throw.
    if (stop) setTimeout(() => toast(stop), 500);
    return stop;
  };
  const send = async (hook_event_name, { tool, sessionID, args }) => {
    const agent_id = (await client.session.get({ path: { id: sessionID } })).data.parentID && sessionID;
    return ask({ hook_event_name, tool_name: tool, tool_input: args, session_id: sessionID, agent_id, cwd: directory });
  };
  return {
    "chat.message": async (input, output) => {
      const stop = await onPrompt(input, output).catch(() => {});
      if (stop) throw new Error(stop);
    },
    "tool.execute.before": async (input, output) => {
      const { hold, notice } = input.tool === "bash" ? await send("PreToolUse", { ...input, args: output?.args }).catch(() => ({})) : {};
      if (notice) toast(notice);
      if (hold) throw new Error(hold);
    },
    "tool.execute.after": async (input, result) => {
      const { context } = await send("PostToolUse", input).catch(() => ({}));
      if (context && typeof result?.output === "string") result.output += "\\n\\n" + context;
      else if (context) result?.content?.push({ type: "text", text: context });
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") await send("PreCompact", event.properties).catch(() => {});
    },
  };
};
`;

const format: Format = ({ info, parts }, history) => {
  if (info === undefined || !Array.isArray(parts)) return false;
  const { role, summary } = fieldsOf(info);
  const own = parts.map(fieldsOf).filter(({ synthetic }) => !synthetic);
  const entry = entryOf(role, own);
  if (summary !== true)
    history.put({
      ...entry,
      text: role === "user" ? unquoted(entry.text) : entry.text,
      hasToolCall: own.some(({ type }) => type === "tool"),
    });
  return true;
};

/** `opencode run` puts quotes around an argument that has spaces. */
const unquoted = (prompt: string): string => /^"(.*)"$/s.exec(prompt.trim())?.[1]?.replaceAll('\\"', '"') ?? prompt;

/** Disables features, so that reading a conversation runs none of the repository's code and fetches nothing. */
const disabledFeatures = Object.fromEntries(
  ["PROJECT_CONFIG", "AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"].map((name) => [
    `OPENCODE_DISABLE_${name}`,
    "1",
  ]),
);

const folder = ({ xdg, join }: Place): string => join(xdg.config, "opencode");

export const opencode: KnownAgent = {
  name: "opencode",
  title: "opencode",
  folder,
  registrations: (place, scope) => {
    const { root, join } = place;
    return exceptLocalScope(scope, [
      {
        part: "hook",
        file: join(scope === "user" ? folder(place) : join(root, ".opencode"), "plugins", `${binaryName}.js`),
        plugin,
      },
      {
        part: "mcp",
        file: join(scope === "user" ? folder(place) : root, "opencode.json"),
        section: ["mcp"],
        start: (command) => ({ type: "local", command }),
        // opencode would add this key itself, and the file would then remain after our entry is removed.
        requiredKey: ["$schema", "https://opencode.ai/config.json"],
      },
    ]);
  },
  notes: { files: [{ names: ["AGENTS.md", "CLAUDE.md"], where: "anywhere" }] },
  steps: () => ["Restart opencode."],
  hook: {
    ...pluginContract,
    read: (fields) => ({ ...fields, prompt: unquoted(textOf(fields.prompt)) }),
    tools: {
      kinds: { read: "read", edit: "edit", write: "edit", apply_patch: "patch", bash: "shell", grep: "search" },
      before: "PreToolUse",
      mcpTools: ".+_.+",
      after: ["PostToolUse"],
    },
  },
  // opencode keeps its transcripts in a database, so they are read through its CLI.
  transcripts: ({ xdg, dataDirectory, join }, disk) =>
    Effect.gen(function* () {
      const file = join(xdg.data, "opencode", "opencode.db");
      // Run with the person's own folders, opencode leaves a lock that stalls their next prompt for a minute.
      const isolatedFolder = join(dataDirectory, "memory", "opencode");
      const env = {
        ...disabledFeatures,
        npm_config_offline: "true",
        XDG_CONFIG_HOME: isolatedFolder,
        XDG_STATE_HOME: isolatedFolder,
      };
      const runOpencode = (...words: ReadonlyArray<string>): Effect.Effect<unknown> =>
        Effect.map(disk.output(["opencode", ...words, "--pure"], env), parseJson);
      const sessions = (yield* disk.exists(file))
        ? itemsOf(yield* runOpencode("session", "list", "--format", "json"))
        : [];
      return sessions
        .map(fieldsOf)
        .filter(({ id }) => /^\w+$/.test(textOf(id)))
        .map(({ id, directory, updated }) => ({
          file,
          directory: textOf(directory),
          time: Number(updated),
          records: Effect.map(runOpencode("export", textOf(id)), (session) => itemsOf(fieldsOf(session).messages)),
        }));
    }),
  format,
};
