import type * as Layer from "effect/Layer";
import type { TuiOptions } from "../../schema/host-options.js";
import type { Proposing } from "../../services/capabilities.js";
import { nodePlatform } from "../core.js";
import { liveHost } from "../live-host.js";
import { callbackNotifier } from "../notifier.js";

/** For an interactive chat: notices go to a callback, and proposals come from its live conversation. */
export const layer = ({ cwd, onNotice, onWarning = onNotice, conversation }: TuiOptions = {}): Layer.Layer<Proposing> =>
  liveHost(nodePlatform(cwd), callbackNotifier(onNotice, onWarning), conversation);
