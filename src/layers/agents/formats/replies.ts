import { isRememberLine, notSaved } from "../../../schema/slash.js";
import type { HookEvent, Reply } from "./description.js";

const maxReasonLength = 9000;

/** Cuts the middle out of a long answer. Its end holds the newest memories, or what to do next. */
export const stopPrompt = (reason: string): Reply => {
  if (reason.length <= maxReasonLength) return { stop: reason };
  const start = reason.slice(0, maxReasonLength / 2).replace(/\n[^\n]*$/, "");
  const end = reason.slice(-maxReasonLength / 2).replace(/^[\s\S]*?\n(?=\S)/, "");
  return { stop: `${start}\n… The rest does not fit here. Run nanocoder-memory in a terminal.\n${end}` };
};

/** A command is consumed even when it fails, so that it never reaches the model. */
export const unfinished = (line: string, reason: string): Reply =>
  stopPrompt(`${isRememberLine(line) ? notSaved(reason) : reason} Check with: :memory list`);

/** Claude Code's output format, which most agents copy. Codex drops the whole answer if it has an unknown key. */
const claudeOutput = (
  { context, notice, stop, hidesPrompt, taskInput, hold }: Reply,
  { name, contract }: HookEvent,
): object => {
  if (stop !== undefined) return { decision: "block", reason: stop, ...(hidesPrompt ? contract.hidePrompt : {}) };
  if (hold && contract.refusal) return { ...contract.refusal(hold), ...(notice && { systemMessage: notice }) };
  const taskKey = contract.tools?.taskInputKey;
  const output =
    (hold && { permissionDecision: "deny", permissionDecisionReason: hold }) ||
    (taskInput && taskKey && { [taskKey]: taskInput }) ||
    (context && { additionalContext: context });
  return {
    ...(notice ? { systemMessage: notice } : {}),
    ...(output ? { hookSpecificOutput: { hookEventName: name, ...output } } : {}),
  };
};

/** What the hook prints, which is "" when there is nothing to say. */
export const answerOf = (reply: Reply, event: HookEvent): string =>
  Object.values(reply).some(Boolean)
    ? (event.contract.answer?.(reply, event) ?? [claudeOutput(reply, event)])
        .map((line) => JSON.stringify(line))
        .join("\n")
    : "";
