import * as Effect from "effect/Effect";

/** A stored format. No type of @effect/schema shows here, so none reaches a user of the library. */
export interface Codec<A> {
  readonly is: (value: unknown) => value is A;
  /** Undefined for text that is damaged, or of another version. */
  readonly decode: (text: string) => A | undefined;
  readonly encode: (value: A) => string;
}

export type TypeOf<Of> = Of extends Codec<infer A> ? A : never;

/** Loaded on first use, because most prompts need no codec, and loading them takes half as long as starting Node. */
export const codecs: Effect.Effect<typeof import("./stored.js")> = Effect.promise(() => import("./stored.js"));
