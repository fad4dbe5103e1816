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

// For each message:
const { systemPrompt } = await memory.appendProjectContext("You are a coding agent.", "fix auth");
console.log(systemPrompt);

// On /clear, and on exit:
await memory.conversationCleared();
await memory.close();
