import { Effect } from "effect";
import { PlainHost, remember, startConversation } from "nanocoder-memory";

const program = Effect.gen(function* () {
  yield* remember("The auth module uses Clerk.");
  yield* remember("Amounts are whole cents.", { paths: ["ledger/**"] });

  const chat = yield* startConversation();
  const { systemPrompt } = yield* chat.appendProjectContext("You are a coding agent.", "fix auth");
  const { block } = yield* chat.afterAction({ files: ["ledger/sum.go"] });
  console.log(`${systemPrompt}\n\n${block}`);
});

await Effect.runPromise(program.pipe(Effect.provide(PlainHost.layer())));
