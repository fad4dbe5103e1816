import * as Layer from "effect/Layer";
import type { Writing } from "../../services/capabilities.js";
import { coreOn, nodePlatform, Writable } from "../core.js";
import { callbackNotifier } from "../notifier.js";

export interface Options {
  /** The working directory. The default is the process's. */
  readonly cwd?: string | undefined;
}

/** For one-shot runs: notices and warnings go to stderr, and writes are allowed. */
export const layer = ({ cwd }: Options = {}): Layer.Layer<Writing> =>
  Layer.merge(coreOn(nodePlatform(cwd), callbackNotifier(console.error, console.error)), Writable);
