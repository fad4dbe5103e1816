import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { HostUnsupported } from "../../schema/errors.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing, Reading } from "../../services/capabilities.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { WriteAccess } from "../../services/WriteAccess.js";

/** Stand-ins for the services that a host may lack, so that a caller without types gets `HostUnsupported`. */
export const refusals = (host: string): Layer.Layer<Exclude<Proposing, Reading>> => {
  const noProposals = Effect.fail(new HostUnsupported({ host, needs: "proposals" }));
  return Layer.mergeAll(
    Layer.succeed(WriteAccess, { check: new HostUnsupported({ host, needs: "writes" }) }),

    Layer.succeed(Conversation, { messages: noProposals }),
    Layer.succeed(Proposer, { fromConversation: () => noProposals, fromNotes: () => noProposals }),
    Layer.succeed(Proposals, {
      list: noProposals,
      suggestions: noProposals,
      suggest: () => noProposals,
      modify: () => noProposals,
    }),
  );
};
