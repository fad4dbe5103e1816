import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { toMessages } from "../../../src/layers/agents/transcripts.js";
import { sandbox } from "../../support/sandbox.js";

// The shapes are those of Copilot CLI 1.0.102, Qwen Code 0.24.4 and Gemini CLI 0.72.0.

const fact = "The mascot is an otter.";
const prompt = `:remember ${fact}`;

const said = (content) => ({ type: "user.message", data: { content } });
const stopped = (reason) => ({
  type: "hook.end",
  data: { hookType: "agentStop", success: true, output: { decision: "block", reason } },
});

const typed = (text) => ({ uuid: "u", type: "user", message: { role: "user", parts: [{ text }] } });
const answered = (prompt_id) => ({
  uuid: "t",
  type: "system",
  systemPayload: { uiEvent: { "event.name": "qwen-code.api_response", prompt_id } },
});
const turn = [typed("fix auth"), answered("one#1")];

it.each([
  ["copilot", "a Stop hook's reason", [said("fix auth"), stopped(prompt)], {}, false],
  ["copilot", "a reason behind a queued prompt", [stopped(prompt), said("and the tests")], {}, false],
  ["copilot", "typed after another reason", [stopped("Run the tests.")], {}, true],
  ["copilot", "typed after the same reason was delivered", [stopped(prompt), said(prompt)], {}, true],
  ["qwen", "a Stop hook's reason", turn, { prompt_id: "one#1" }, false],
  ["qwen", "typed, with an id used before", turn, { prompt_id: "one#1", submitted_prompt: prompt }, true],
  ["qwen", "typed over ACP", turn, { prompt_id: "one#2" }, true],
  ["qwen", "typed over ACP, with an id used before", [...turn, typed(prompt)], { prompt_id: "one#1" }, true],
])("%s saves a command only if it was typed: %s", async (agent, _, records, fields, isTyped) => {
  const box = sandbox();
  const transcript = join(box.env.HOME, ".copilot/session-state/one/events.jsonl");
  box.write(transcript, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const event = { session_id: "one", cwd: box.cwd, prompt, ...fields };
  const input = JSON.stringify(agent === "copilot" ? event : { ...event, transcript_path: transcript });
  const { stdout } = await box.run(["hook", agent], { input });
  expect(stdout.includes('"block"')).toBe(isTyped);
  expect((await box.json(["list"])).map(({ content }) => content)).toEqual(isTyped ? [fact] : []);
});

const reason = "We never deploy on Fridays.";

it("a Stop hook's reason is not the person's message in Copilot CLI, until the person types it", () => {
  const records = [said("fix auth"), stopped(reason), said(reason)];
  expect(toMessages(records)).toEqual([{ role: "user", content: "fix auth" }]);
  expect(toMessages([...records, said(reason)]).at(-1)).toEqual({ role: "user", content: reason });
});

it("a Stop hook's reason is not the person's message in Gemini CLI", () => {
  const record = { id: "a", type: "user", content: [{ text: reason }], displayContent: [{ text: "fix auth" }] };
  expect(toMessages([record])).toEqual([{ role: "user", content: "fix auth" }]);
});
