import { Effect } from "effect";
import { PlainHost, remember, SubagentHost, startConversation } from "nanocoder-memory";

const save = remember("The auth module uses Clerk.");
await Effect.runPromise(save.pipe(Effect.provide(PlainHost.layer())));

const layer = SubagentHost.layer({ projectRoot: process.cwd() });
const task = ["Task: review the auth module", "Check how Clerk is set up."].join("\n");
const program = Effect.flatMap(startConversation(), (chat) => chat.appendProjectContext("You are a reviewer.", task));
console.log((await Effect.runPromise(program.pipe(Effect.provide(layer)))).systemPrompt);

// @ts-expect-error A subagent is read-only: its layer has no WriteAccess.
export const refused = () => Effect.runPromise(save.pipe(Effect.provide(layer)));
