import * as Effect from "effect/Effect";

/** Loaded on first use, because most prompts need no codec, and loading them takes half as long as starting Node. */
export const codecs: Effect.Effect<typeof import("./stored.js")> = Effect.promise(() => import("./stored.js"));
