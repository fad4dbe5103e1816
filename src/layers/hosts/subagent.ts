import type * as Layer from "effect/Layer";
import type { BackgroundOptions } from "../../schema/host-options.js";
import type { Reading } from "../../services/capabilities.js";
import { coreOn, nodePlatform } from "../core.js";
import { callbackNotifier } from "../notifier.js";

/** Silent and read-only. Recall on the task's text. */
export const layer = ({ cwd, projectRoot = cwd, onWarning }: BackgroundOptions = {}): Layer.Layer<Reading> =>
  coreOn(nodePlatform(projectRoot), callbackNotifier(undefined, onWarning));
