import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import { nodePlatform } from "../../layers/core.js";
import { recordHookFailure } from "../../layers/hook-failure.js";
import { oneLine } from "../../rules/text.js";

export const gaveUp = "The hook gave up after 2 s.";

/** Counted from the start of the process, with a little left for ending it. */
export const remainingMs = (): number => 1950 - process.uptime() * 1000;

/** Runs a step of a hook against the deadline. Never rejects: a failure is kept for `status`, and `orElse` answers. */
export const attempt = <A>(
  { agent, cwd }: { readonly agent: string; readonly cwd: string },
  work: Effect.Effect<A, { readonly message: string }>,
  orElse: (message: string) => A,
): Promise<A> =>
  work.pipe(
    // Ahead of the deadline, so that there is time to stop git, release a lock and leave a note.
    Effect.timeoutFail({ duration: Math.max(0, remainingMs() - 150), onTimeout: () => ({ message: gaveUp }) }),
    Effect.catchAllCause((cause) => {
      const message = oneLine(Cause.prettyErrors(cause)[0]?.message ?? gaveUp);
      return recordHookFailure(agent, message).pipe(Effect.provide(nodePlatform(cwd)), Effect.as(orElse(message)));
    }),
    Effect.runPromise,
  );
