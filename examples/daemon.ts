import { ManagedRuntime } from "effect";
import { appendProjectContext, DaemonHost, propose, remember } from "nanocoder-memory";

// Built once. It sees other processes' saves and settings without a restart.
const daemon = ManagedRuntime.make(DaemonHost.layer({ projectRoot: process.cwd(), onWarning: console.warn }));

await daemon.runPromise(remember("The auth module uses Clerk."));
const { systemPrompt } = await daemon.runPromise(
  appendProjectContext("You run a skill.", "Task: audit the auth module"),
);
console.log(systemPrompt);
await daemon.dispose();

// @ts-expect-error A daemon has no conversation to propose from.
export const refused = () => daemon.runPromise(propose());
