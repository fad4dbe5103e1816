import { Effect } from "effect";
import { recall, remember } from "nanocoder-memory";
import { inMemoryDisk } from "nanocoder-memory/testing";

const layer = inMemoryDisk().layer({ origin: "git@example.com:acme/shop.git" });

const program = Effect.zipRight(remember("The auth module uses Clerk."), recall("fix auth"));
const { block } = await Effect.runPromise(program.pipe(Effect.provide(layer)));
console.log(block);
