import assert from "node:assert/strict";
import { registered, type SubagentTask, shown } from "./host.js";
import { chat, openSession, plain, queryOf, subagents, tui } from "./memory.js";

const run = async (name: string, line: string) =>
  (await registered.find((command) => command.name === name)?.handler(line.split(" "), [], { model: "" }))?.type;
assert.equal(await run("remember", "The auth module uses Clerk."), "success");
assert.equal(await run("remember", "--path billing/** Subscription events are signed."), "success");
assert.equal(await run("memory", "list"), "info");
assert.equal(await run("memory", "delete nothing"), "error");
await tui.conversationCleared();

const section: { content: string; memoryCount: number } = await chat.buildProjectContextSection("fix auth");
assert.match(section.content, /^## Project Context.*Clerk/s);
assert.deepEqual(shown, ["Recalling 1 project memory..."]);
assert.match((await chat.afterToolCall("read_file", { path: "billing/hook.ts" })).block, /signed/);
await chat.forget();

const forTask = async (task: SubagentTask) =>
  (await subagents.startConversation()).appendProjectContext("System.", queryOf(task));
const forTrigger = (file: string) =>
  forTask({ description: "Handle the subscription event", context: { trigger: { payload: { file } } } });

const session = await openSession("one", process.cwd(), ({ update }) => shown.push(update.sessionUpdate));
const prompts: Array<{ systemPrompt: string; memoryCount: number }> = [
  await (await plain.startConversation()).appendProjectContext("System.", "fix auth"),
  await (await session.startConversation()).appendProjectContext("System.", "fix auth"),
  await forTask({ description: "fix auth" }),
  await forTrigger("auth failed"),
];
assert.deepEqual(prompts, Array(4).fill({ systemPrompt: `System.\n\n${section.content}`, memoryCount: 1 }));
assert.equal(shown.at(-1), "agent_thought_chunk");
assert.equal((await forTrigger("docs/intro.md")).memoryCount, 0);
await session.close();
