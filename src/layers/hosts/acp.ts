import type * as Layer from "effect/Layer";
import type { AcpOptions, Listener } from "../../schema/host-options.js";
import type { Proposing } from "../../services/capabilities.js";
import { nodePlatform } from "../core.js";
import { liveHost } from "../live-host.js";
import { callbackNotifier } from "../notifier.js";

/** Make one for each ACP session: it has that session's directory, notices and proposal list. */
export const layer = ({ sessionId, cwd, sessionUpdate, conversation }: AcpOptions): Layer.Layer<Proposing> => {
  const tell: Listener = (text) =>
    sessionUpdate?.({
      sessionId,
      update: { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: `${text}\n` } },
    });
  return liveHost(nodePlatform(cwd), callbackNotifier(tell, tell), conversation);
};
