import { Effect } from "effect";
import { appendProjectContext, PlainHost, remember } from "nanocoder-memory";

const program = Effect.gen(function* () {
  yield* remember("The auth module uses Clerk.");
  return yield* appendProjectContext("You are a coding agent.", "fix auth");
});

const { systemPrompt } = await Effect.runPromise(program.pipe(Effect.provide(PlainHost.layer())));
console.log(systemPrompt);
