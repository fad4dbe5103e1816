import * as Layer from "effect/Layer";
import type { BackgroundOptions } from "../../schema/host-options.js";
import type { WithServices, Writing } from "../../services/capabilities.js";
import { writable } from "./core.js";
import * as SubagentHost from "./subagent.js";

/** Silent, with explicit writes and no proposals. Build it once: it sees other processes' changes at once. */
export const layer = (options: BackgroundOptions & WithServices = {}): Layer.Layer<Writing> =>
  Layer.merge(SubagentHost.layer(options), writable);
