import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { layerNode } from "../../layers/platform/node.js";
import { recordHookFailure } from "../../layers/settings/hook-status.js";
import { oneLine } from "../../schema/text/text.js";

/** A hook must not hold up a prompt. Proposing is the person's own request, and may take most of the 10 s that agents allow. */
export const secondsFor = ({ text = "", kind }: { readonly kind?: string; readonly text?: string }): number =>
  kind === "command" && /^\W*memory\s+(?:propose|accept)\b/i.test(text) ? 8 : 2;

export const gaveUp = (seconds: number): string => `The hook gave up after ${seconds} s.`;

/** Counted from the start of the process, with a little left for ending it. */
export const remainingMs = (seconds: number): number => (seconds - process.uptime()) * 1000 - 50;

/** Runs a step of a hook against the deadline. Never rejects: a failure is kept for `status`, and `orElse` answers. */
export const attempt = async <A>(
  event: { readonly agent: string; readonly cwd: string; readonly kind?: string; readonly text?: string },
  work: Effect.Effect<A, { readonly message: string }>,
  orElse: (message: string) => A,
): Promise<A> => {
  const seconds = secondsFor(event);
  const fiber = Effect.runFork(work);
  // Ahead of the deadline, so that there is time to stop git, release a lock and leave a note.
  const timer = setTimeout(() => fiber.unsafeInterruptAsFork(fiber.id()), Math.max(0, remainingMs(seconds) - 150));
  const exit = await new Promise<Exit.Exit<A, unknown>>((done) => fiber.addObserver(done));
  clearTimeout(timer);
  if (Exit.isSuccess(exit)) return exit.value;
  const message = oneLine(Cause.prettyErrors(exit.cause)[0]?.message ?? gaveUp(seconds));
  await recordHookFailure(event.agent, message).pipe(Effect.provide(layerNode(event.cwd)), Effect.runPromise);
  return orElse(message);
};
