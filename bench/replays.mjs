import { ManagedRuntime } from "effect";
import { Volume } from "memfs";
import { poolName } from "../scripts/pool-name.mjs";
import { table } from "./table.mjs";
import { asSent, loadTasks, modes, recordsOf, source } from "./tasks.mjs";

const { readHookEvent, claude, recallFor, answerOf, core, layerInMemory, layerCallbacks } = source;

const inProject = (path) => (path.startsWith("/") ? path : `/project/${path}`);

/** The tool call that Claude Code would report for a step. */
const callOf = ({ read, search, path = ".", edit, text, run, cwd }) => {
  if (run !== undefined) return { tool_name: "Bash", tool_input: { command: run }, cwd: inProject(cwd ?? ".") };
  if (read !== undefined) return { tool_name: "Read", tool_input: { file_path: inProject(read) } };
  if (edit !== undefined) return { tool_name: "Edit", tool_input: { file_path: inProject(edit), new_string: text } };
  return { tool_name: "Grep", tool_input: { pattern: search, path: inProject(path) } };
};

/** Gives each text that reached the model, with the first step that it could still govern, and the step that brought it. */
const playConversation = async (runtime, { id, steps }) => {
  const send = async (fields) => {
    const event = readHookEvent(
      "claude",
      claude.hook,
      { cwd: "/project", ...fields, session_id: id },
      { CLAUDE_PROJECT_DIR: "/project" },
    );
    const answer = event && answerOf(await runtime.runPromise(recallFor(event)), event);
    const output = JSON.parse(answer || "{}").hookSpecificOutput ?? {};
    return output.additionalContext ?? output.permissionDecisionReason ?? "";
  };
  const arrivals = [];
  for (const [at, step] of steps.entries()) {
    if (step.compact)
      arrivals.push({ at, from: at, text: await send({ hook_event_name: "SessionStart", source: "compact" }) });
    else if (step.prompt !== undefined) arrivals.push({ at, from: at, text: await send({ prompt: step.prompt }) });
    else {
      // What a call brings reaches the model only after the last call of its reply.
      const afterReply = steps.findLastIndex(({ reply }) => reply === step.reply) + 1;
      const from = step.reply === undefined ? at + 1 : afterReply;
      const attempt = { ...callOf(step), hook_event_name: "PreToolUse" };
      const hold = await send(attempt);
      if (hold && (await send(attempt))) throw new Error(`A retry was held: ${step.run}`);
      if (hold) arrivals.push({ at, from, text: hold, isHold: true });
      arrivals.push({ at, from, text: await send({ ...callOf(step), hook_event_name: "PostToolUse" }) });
    }
  }
  return arrivals;
};

const score = ({ memories }, { needs, acceptable, steps }, arrivals) => {
  const holds = (id) => (arrival) => arrival.text.includes(asSent(memories.find((memory) => memory.id === id).content));
  const isInTime = ({ id, step }) => {
    const compaction = steps.findLastIndex(({ compact }, at) => compact && at < step);
    return arrivals
      .filter(holds(id))
      .some(({ at, from, isHold }) => at >= compaction && (from <= step || (isHold && at === step)));
  };
  const sent = memories.map(({ id }) => id).filter((id) => arrivals.some(holds(id)));
  return {
    needs: needs.length,
    inTime: needs.filter(isInTime).length,
    ever: needs.filter(({ id }) => sent.includes(id)).length,
    sent: sent.length,
    useful: sent.filter((id) => acceptable.includes(id) || needs.some((need) => need.id === id)).length,
    tokens: arrivals.reduce((sum, { text }) => sum + text.length / 4, 0),
    holds: arrivals.filter(({ isHold }) => isHold).length,
  };
};

export const replay = async (set, hasCues) => {
  const volume = Volume.fromJSON({
    ...Object.fromEntries(set.files.map((file) => [inProject(file), ""])),
    [`/data/memory/${poolName("/project")}`]: JSON.stringify(recordsOf(set, hasCues)),
  });
  const runtime = ManagedRuntime.make(
    core(layerInMemory({ volume, cwd: "/project", env: { NANOCODER_DATA_DIR: "/data" } }), layerCallbacks()),
  );
  const results = [];
  for (const conversation of set.conversations)
    results.push(score(set, conversation, await playConversation(runtime, conversation)));
  return results;
};

export const replayCells = (results) => {
  const sum = (key) => results.reduce((total, result) => total + result[key], 0);
  const shares = [sum("inTime") / sum("needs"), sum("ever") / sum("needs"), sum("useful") / sum("sent")];
  return [
    ...shares.map((share) => share.toFixed(3)),
    (sum("tokens") / results.length).toFixed(0),
    (sum("holds") / results.length).toFixed(1),
  ];
};

/** Plays real conversations step by step through the hook's code. docs/reference/benchmarks.md gives the sets' shape. */
export const benchReplays = async (folder) => {
  const sets = loadTasks(folder);
  const rows = [];
  for (const [mode, hasCues] of modes) {
    const played = [];
    for (const set of sets) played.push(await replay(set, hasCues));
    rows.push(
      [mode, "all", ...replayCells(played.flat())],
      ...sets.map((set, at) => [mode, set.source, ...replayCells(played[at])]),
    );
  }
  const allTheNotes = sets.flatMap((set) => {
    const text = set.memories.map(({ content }) => asSent(content)).join("");
    return set.conversations.map((one) => score(set, { ...one, steps: [] }, [{ at: 0, from: 0, text }]));
  });
  rows.push(["all the notes", "all", ...replayCells(allTheNotes)]);
  table("Conversations", ["Memories", "Set", "in time", "ever", "precision", "tokens", "holds"], rows);
};
