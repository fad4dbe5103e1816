import assert from "node:assert/strict";
import { registered, shown } from "./host.js";
import { forChat, forRun, forSession, forSubagent, forTrigger, onClear } from "./memory.js";

const run = async (name: string, line: string) =>
  (await registered.find((command) => command.name === name)?.handler(line.split(" "), [], { model: "" }))?.type;
assert.equal(await run("remember", "The auth module uses Clerk."), "info");
assert.equal(await run("remember", "Subscription events are signed."), "info");
assert.equal(await run("memory", "delete nothing"), "error");
await onClear();

const chat: { content: string; memoryCount: number } = await forChat("fix auth");
assert.match(chat.content, /^## Project Context.*Clerk/s);
assert.deepEqual(shown, ["Recalling 1 project memory..."]);

const session = await forSession("one", process.cwd(), ({ update }) => shown.push(update.sessionUpdate));
const prompts: Array<{ systemPrompt: string; memoryCount: number }> = [
  await forRun("System.", "fix auth"),
  await session.appendProjectContext("System.", "fix auth"),
  await forSubagent("System.", { description: "fix auth" }),
  await forTrigger("System.", "auth failed"),
];
assert.deepEqual(prompts, Array(4).fill({ systemPrompt: `System.\n\n${chat.content}`, memoryCount: 1 }));
assert.equal(shown.at(-1), "agent_thought_chunk");
assert.equal((await forTrigger("System.", "docs/intro.md")).memoryCount, 0);
