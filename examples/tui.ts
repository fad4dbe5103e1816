import { openMemory } from "nanocoder-memory";

const messages = [{ role: "user", content: "We always use pnpm, never npm." }];
const memory = await openMemory({
  host: "tui",
  cwd: process.cwd(),
  onNotice: (text) => console.log(`(info) ${text}`),
  conversation: () => messages,
});

// Register these two with the command registry.
const [remember, manage] = memory.commands;
console.log(await remember?.handler("The auth module uses Clerk.".split(" "), messages));
console.log(await manage?.handler(["propose"], messages));

// For each message, and then for each tool call:
const chat = await memory.startConversation();
console.log((await chat.appendProjectContext("You are a coding agent.", "fix auth")).systemPrompt);
console.log((await chat.afterToolCall("read_file", { path: "src/index.ts" })).block);

// On /clear, and on exit:
await chat.forget();
await memory.conversationCleared();
await memory.close();
