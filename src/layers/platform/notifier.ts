import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Listener } from "../../schema/host-options.js";
import { printable } from "../../schema/text/text.js";
import { Notifier } from "../../services/Notifier.js";

/** A host's callback is not waited for, and its failure is not ours. */
const tell = (listener: Listener | undefined, text: string): Effect.Effect<void> =>
  Effect.ignore(Effect.try(() => void Promise.resolve(listener?.(printable(text))).catch(() => undefined)));

export const makeCallbackNotifier = (onNotice?: Listener, onWarning?: Listener): Notifier["Type"] => {
  const told = new Set<string>();
  return Notifier.of({
    notice: (text) => tell(onNotice, text),
    warn: (warnings) =>
      Effect.forEach(
        warnings,
        (text) => Effect.when(tell(onWarning, text), () => !told.has(text) && Boolean(told.add(text))),
        {
          discard: true,
        },
      ),
  });
};

export const layerCallbacks = (onNotice?: Listener, onWarning?: Listener): Layer.Layer<Notifier> =>
  Layer.succeed(Notifier, makeCallbackNotifier(onNotice, onWarning));
