import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { recordHookFailure } from "../../layers/settings/hook-status.js";
import { oneLine } from "../../schema/text/text.js";
import { shortcut } from "./shortcut.js";

export const gaveUp = "The hook gave up after 2 s.";

/** Counted from the start of the process, with a little left for ending it. */
export const remainingMs = (): number => 1950 - process.uptime() * 1000;

/** Runs a step of a hook against the deadline. Never rejects: a failure is kept for `status`, and `orElse` answers. */
export const attempt = async <A>(
  { agent, cwd }: { readonly agent: string; readonly cwd: string },
  work: Effect.Effect<A, { readonly message: string }>,
  orElse: (message: string) => A,
): Promise<A> => {
  const fiber = Effect.runFork(work);
  // Ahead of the deadline, so that there is time to stop git, release a lock and leave a note.
  const timer = setTimeout(() => fiber.unsafeInterruptAsFork(fiber.id()), Math.max(0, remainingMs() - 150));
  const exit = await new Promise<Exit.Exit<A, unknown>>((done) => fiber.addObserver(done));
  clearTimeout(timer);
  if (Exit.isSuccess(exit)) return exit.value;
  const message = oneLine(Cause.prettyErrors(exit.cause)[0]?.message ?? gaveUp);
  await recordHookFailure(agent, message).pipe(shortcut(cwd), Effect.runPromise);
  return orElse(message);
};
