import { type Fields, fieldsOf, textOf } from "../../../schema/text/json.js";
import { History } from "./history.js";

// A Stop hook can keep an agent working. Some agents then submit the hook's reason as if it were the person's prompt.

const reasonId = (text: unknown): string => `stop:${textOf(text).trim()}`;

/** Follows Copilot CLI's records, which hold a Stop hook's answer. True for the message that repeats its reason. */
export const trackStopReasons = ({ type, data }: Fields, history: History): boolean => {
  const { hookType, output, content } = fieldsOf(data);
  const { decision, reason } = fieldsOf(output);
  if (hookType === "agentStop" && decision === "block") history.put({ id: reasonId(reason), text: "" });
  if (type !== "user.message" || history.get(reasonId(content)) === undefined) return false;
  history.remove(reasonId(content));
  return true;
};

const repeatsReason = ({ prompt }: Fields, records: ReadonlyArray<Fields>): boolean => {
  const history = new History();
  for (const record of records) trackStopReasons(record, history);
  return history.get(reasonId(prompt)) !== undefined;
};

/**
 * Qwen Code sends a reason with no `submitted_prompt`, under the id of the prompt that the model has just answered.
 * A prompt typed over ACP lacks that field too, but is recorded before the hook runs.
 */
const continuesTurn = ({ submitted_prompt, prompt_id }: Fields, records: ReadonlyArray<Fields>): boolean =>
  submitted_prompt === undefined &&
  prompt_id !== undefined &&
  records
    .slice(records.findLastIndex(({ type }) => type === "user") + 1)
    .some(({ systemPayload }) => fieldsOf(fieldsOf(systemPayload).uiEvent).prompt_id === prompt_id);

/** Whether the transcript so far shows that a prompt event holds a Stop hook's reason. Gemini CLI's never does. */
export const isStopReason = (event: Fields, records: ReadonlyArray<Fields>): boolean =>
  repeatsReason(event, records) || continuesTurn(event, records);
