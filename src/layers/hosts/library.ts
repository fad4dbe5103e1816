import * as Layer from "effect/Layer";
import type { AcpOptions, BackgroundOptions, Listener, PlainOptions, TuiOptions } from "../../schema/host-options.js";
import type { Proposing, Reading, WithServices, Writing } from "../../services/capabilities.js";
import { layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { core, liveHost, writable } from "./core.js";

/** For an interactive chat: notices go to a callback, and proposals come from its live conversation. */
export const TuiHost = {
  layer: ({
    cwd,
    onNotice,
    onWarning = onNotice,
    conversation,
    services,
  }: TuiOptions & WithServices = {}): Layer.Layer<Proposing> =>
    liveHost(layerNode(cwd), layerCallbacks(onNotice, onWarning), conversation, services),
};

/** Make one for each ACP session: it has that session's directory, notices and proposal list. */
export const AcpHost = {
  layer: ({
    sessionId,
    cwd,
    sessionUpdate,
    conversation,
    services,
  }: AcpOptions & WithServices): Layer.Layer<Proposing> => {
    const tell: Listener = (text) =>
      sessionUpdate?.({
        sessionId,
        update: { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: `${text}\n` } },
      });
    return liveHost(layerNode(cwd), layerCallbacks(tell, tell), conversation, services);
  },
};

/** For one-shot runs: notices and warnings go to stderr unless the host takes them, and writes are allowed. */
export const PlainHost = {
  layer: ({
    cwd,
    onNotice = console.error,
    onWarning = console.error,
    services,
  }: PlainOptions & WithServices = {}): Layer.Layer<Writing> =>
    Layer.merge(core(layerNode(cwd), layerCallbacks(onNotice, onWarning), services), writable),
};

/** Silent and read-only. Recall on the part of the task that varies. */
export const SubagentHost = {
  layer: ({
    cwd,
    projectRoot = cwd,
    onWarning,
    services,
  }: BackgroundOptions & WithServices = {}): Layer.Layer<Reading> =>
    core(layerNode(projectRoot), layerCallbacks(undefined, onWarning), services),
};

/** Silent, with explicit writes and no proposals. Build it once: it sees other processes' changes at once. */
export const DaemonHost = {
  layer: (options: BackgroundOptions & WithServices = {}): Layer.Layer<Writing> =>
    Layer.merge(SubagentHost.layer(options), writable),
};
