import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { resolveIds } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import type { Ambiguous, NotFound } from "../../schema/outcomes.js";
import { GlobalScope } from "../../services/GlobalScope.js";
import { GlobalStore } from "../../services/GlobalStore.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { recordsIn } from "./short-ids.js";

/** Runs a program on the global pool if `isGlobal`, and otherwise on the project's. */
export const inPool =
  (isGlobal: boolean | undefined) =>
  <A, E, R>(program: Effect.Effect<A, E, R>): Effect.Effect<A, E, R | GlobalScope> =>
    isGlobal ? Effect.flatMap(GlobalScope, (services) => Effect.provide(program, services)) : program;

interface Affected {
  readonly memories: ReadonlyArray<Memory>;
  readonly warnings: ReadonlyArray<string>;
}

type Among = ReadonlyArray<"live" | "trashed">;

/** The ids that name a global memory, and the others. An id that is ambiguous across the pools is refused. */
export const splitByPool = (
  prefixes: ReadonlyArray<string>,
  among: Among,
): Effect.Effect<
  Either.Either<Readonly<Record<"project" | "global", ReadonlyArray<string>>>, Ambiguous | NotFound>,
  never,
  MemoryStore | GlobalStore
> =>
  Effect.gen(function* () {
    const held = (store: Parameters<typeof recordsIn>[0]): Effect.Effect<ReadonlyArray<Memory>> =>
      Effect.map(recordsIn(store), (records) => among.flatMap((kind) => records[kind]));
    const global = yield* held(yield* GlobalStore);
    if (global.length === 0) return Either.right({ project: prefixes, global: [] });
    const project = yield* held(yield* MemoryStore);
    return Either.map(resolveIds([...project, ...global], prefixes), (found) => {
      const idsIn = (pool: ReadonlyArray<Memory>): ReadonlyArray<string> =>
        found.map(({ id }) => id).filter((id) => pool.some((memory) => memory.id === id));
      // A memory that was moved is in the project's trash and in the global pool.
      return {
        project: idsIn(project),
        global: idsIn(global).filter((id) => among.length > 1 || !idsIn(project).includes(id)),
      };
    });
  });

/** Runs a program that takes ids on each pool that holds some of them, and joins the outcomes. */
export const inEitherPool = <Done extends Affected, Refused extends { readonly message: string }, E, R>(
  prefixes: ReadonlyArray<string>,
  among: Among,
  program: (prefixes: ReadonlyArray<string>) => Effect.Effect<Done | Refused, E, R>,
): Effect.Effect<Done | Refused | Ambiguous | NotFound, E, R | MemoryStore | GlobalStore | GlobalScope> =>
  Effect.gen(function* () {
    const split = yield* splitByPool(prefixes, among);
    if (Either.isLeft(split)) return split.left;
    const { project, global } = split.right;
    const isRefused = (outcome: Done | Refused): outcome is Refused => "message" in outcome;
    if (project.length === 0) return yield* inPool(true)(program(global));
    const first = yield* program(project);
    if (global.length === 0 || isRefused(first)) return first;
    const second = yield* inPool(true)(program(global));
    return isRefused(second)
      ? second
      : {
          ...first,
          memories: [...first.memories, ...second.memories],
          warnings: [...first.warnings, ...second.warnings],
        };
  });
