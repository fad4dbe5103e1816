import { Terminal } from "@effect/platform/Terminal";
import * as Effect from "effect/Effect";
import type { Scope } from "effect/Scope";
import type { Standalone } from "../../layers/hosts/binary.js";
import type { MemoryError } from "../../schema/errors.js";

/** Puts the terminal in raw mode for the scope, and gives an effect for the next key. Ctrl+C interrupts. */
export const openKeyboard: Effect.Effect<Effect.Effect<string>, never, Terminal | Scope> = Effect.map(
  Effect.flatMap(Terminal, (terminal) => terminal.readInput),
  (input) =>
    Effect.matchEffect(input.take, {
      onFailure: () => Effect.interrupt,
      onSuccess: ({ key }) => (key.ctrl && ["c", "d"].includes(key.name) ? Effect.interrupt : Effect.succeed(key.name)),
    }),
);

export type Screen = Effect.Effect<void, MemoryError, Standalone | Terminal>;
