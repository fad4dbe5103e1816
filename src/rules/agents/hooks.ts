import { fieldsOf, textOf } from "../../schema/json.js";
import { isRememberLine, spellingOf } from "../chat-line.js";
import { notSaved } from "../reports.js";
import { typedCommand, typedQuery } from "../transcripts/typed-text.js";
import type { HookContract } from "./description.js";

export const startEvent = "SessionStart";

export interface HookEvent {
  readonly kind: "prompt" | "command" | "clear" | "compact";
  readonly agent: string;
  readonly contract: HookContract;
  /** What the person typed, without what the host attached. */
  readonly text: string;
  readonly cwd: string;
  readonly session: string;
  readonly subagent: string;
  readonly transcript: string;
}

/** Undefined for an event that asks nothing of us. */
export const readHookEvent = (agent: string, contract: HookContract, input: unknown): HookEvent | undefined => {
  const { hook_event_name, source, prompt, cwd, session_id, agent_id, transcript_path } = fieldsOf(input);
  const { promptEvent } = contract;
  const event = textOf(hook_event_name) || promptEvent;
  const transcript = textOf(transcript_path);
  const subagent = textOf(agent_id);
  const where = {
    agent,
    contract,
    cwd: textOf(cwd) || ".",
    session: textOf(session_id) || transcript,
    subagent,
    transcript,
  };

  if (event === startEvent) {
    return source === "clear" || source === "compact" ? { ...where, kind: source, text: "" } : undefined;
  }
  if (event === "PreCompact" || event === "PostCompact") return { ...where, kind: "compact", text: "" };
  if (event !== promptEvent) return undefined;
  // A subagent's prompt was written by a model, so it is never a command.
  if (subagent === "" && spellingOf(textOf(prompt)) !== undefined) {
    // Hints must use the colon, since these hosts keep /memory for themselves.
    return { ...where, kind: "command", text: typedCommand(textOf(prompt)).replace(/^\//, ":") };
  }
  const text = typedQuery(textOf(prompt));
  return text === "" ? undefined : { ...where, kind: "prompt", text };
};

const longestReason = 9000;

/** Stops the prompt, and shows `reason` to the person only. */
export const consumed = (reason: string): object => ({
  decision: "block",
  reason:
    reason.length <= longestReason
      ? reason
      : `${reason.slice(0, longestReason).replace(/\n[^\n]*$/, "")}\n… The rest does not fit here. Run nanocoder-memory in a terminal.`,
});

/** A command is consumed even when it fails, so that it never reaches the model. */
export const unfinished = (line: string, reason: string): object =>
  consumed(`${isRememberLine(line) ? notSaved(reason) : reason} Check with: :memory list`);
