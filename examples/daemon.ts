import { ManagedRuntime } from "effect";
import { DaemonHost, propose, remember, startConversation } from "nanocoder-memory";

// Built once. It sees other processes' saves and settings without a restart.
const daemon = ManagedRuntime.make(DaemonHost.layer({ projectRoot: process.cwd(), onWarning: console.warn }));

await daemon.runPromise(remember("The auth module uses Clerk."));

// For each run: a new conversation, whose query is only the trigger's payload.
const chat = await daemon.runPromise(startConversation());
const { systemPrompt } = await daemon.runPromise(chat.appendProjectContext("You run a skill.", "src/auth/module.ts"));
console.log(systemPrompt);
await daemon.dispose();

// @ts-expect-error A daemon has no conversation to propose from.
export const refused = () => daemon.runPromise(propose());
