import * as Layer from "effect/Layer";
import type { PlainOptions } from "../../schema/host-options.js";
import type { Writing } from "../../services/capabilities.js";
import { coreOn, nodePlatform, Writable } from "../core.js";
import { callbackNotifier } from "../notifier.js";

/** For one-shot runs: notices and warnings go to stderr, and writes are allowed. */
export const layer = ({ cwd }: PlainOptions = {}): Layer.Layer<Writing> =>
  Layer.merge(coreOn(nodePlatform(cwd), callbackNotifier(console.error, console.error)), Writable);
