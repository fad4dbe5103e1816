import { ManagedRuntime } from "effect";
import { AcpHost, runSlashCommand, startConversation } from "nanocoder-memory";

// On session/new: one runtime for the session, in the session's directory.
const messages: Array<{ role: string; content: string }> = [];
const session = ManagedRuntime.make(
  AcpHost.layer({
    sessionId: "session-1",
    cwd: process.cwd(),
    sessionUpdate: (params) => console.log(JSON.stringify({ jsonrpc: "2.0", method: "session/update", params })),
    conversation: messages,
  }),
);

const chat = await session.runPromise(startConversation());

// On session/prompt: answer our commands, and recall for everything else.
for (const text of ["/remember The auth module uses Clerk.", "fix auth"]) {
  const result = await session.runPromise(runSlashCommand(text));
  if (result._tag !== "NotACommand") console.log(result.markdown);
  else console.log((await session.runPromise(chat.appendProjectContext("You are a coding agent.", text))).systemPrompt);
}
await session.dispose();
