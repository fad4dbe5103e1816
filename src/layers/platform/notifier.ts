import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Listener } from "../../schema/host-options.js";
import { printable } from "../../schema/text/text.js";
import { Notifier } from "../../services/Notifier.js";

/** Calls a host's listener without waiting for it, and ignores its errors. */
const callListener = (listener: Listener | undefined, text: string): Effect.Effect<void> =>
  Effect.ignore(Effect.try(() => void Promise.resolve(listener?.(printable(text))).catch(() => undefined)));

/** Passes notices and warnings to a host's listeners. Each warning is passed once. */
export const layerCallbacks = (onNotice?: Listener, onWarning?: Listener): Layer.Layer<Notifier> => {
  const warned = new Set<string>();
  const warnOnce = (text: string) =>
    Effect.when(callListener(onWarning, text), () => !warned.has(text) && Boolean(warned.add(text)));
  return Layer.succeed(Notifier, {
    notice: (text) => callListener(onNotice, text),
    isSilent: onNotice === undefined,
    warn: (warnings) => Effect.forEach(warnings, warnOnce, { discard: true }),
  });
};
