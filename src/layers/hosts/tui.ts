import type * as Layer from "effect/Layer";
import type { TuiOptions } from "../../schema/host-options.js";
import type { Proposing, WithServices } from "../../services/capabilities.js";
import { layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { liveHost } from "./core.js";

/** For an interactive chat: notices go to a callback, and proposals come from its live conversation. */
export const layer = ({
  cwd,
  onNotice,
  onWarning = onNotice,
  conversation,
  services,
}: TuiOptions & WithServices = {}): Layer.Layer<Proposing> =>
  liveHost(layerNode(cwd), layerCallbacks(onNotice, onWarning), conversation, services);
