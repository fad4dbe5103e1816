import type * as Layer from "effect/Layer";
import type { AcpOptions, Listener } from "../../schema/host-options.js";
import type { Proposing, WithServices } from "../../services/capabilities.js";
import { layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { liveHost } from "./core.js";

/** Make one for each ACP session: it has that session's directory, notices and proposal list. */
export const layer = ({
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
};
