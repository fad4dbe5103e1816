import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { HookEvent } from "../../rules/agents/hooks.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing } from "../../services/capabilities.js";
import { LockPatience } from "../../services/FileLock.js";
import { SentLog } from "../../services/SentLog.js";
import { coreOn, nodePlatform, Writable } from "../core.js";
import { callbackNotifier } from "../notifier.js";
import { fileProposalList } from "../proposal-list.js";
import { CueProposer } from "../proposer.js";
import { conversationKey, makeFileSentLog } from "../sent-log.js";
import { readTranscriptFile } from "../transcripts.js";

/** An agent may not have written its transcript yet, and then nothing has been said. */
const transcriptAt = (path: string): Layer.Layer<Conversation, never, FileSystem> =>
  Layer.effect(
    Conversation,
    Effect.map(FileSystem, (fs) => ({
      messages: Effect.flatMap(
        Effect.orElseSucceed(fs.stat(path), () => undefined),
        (info) => (info?.size ? readTranscriptFile(fs, path) : Effect.succeed([])),
      ),
    })),
  );

/** For one call of a hook: the conversation is the agent's transcript, with a proposal list of its own. */
export const hookHost = (event: HookEvent): Layer.Layer<Proposing | SentLog> =>
  Layer.mergeAll(
    Writable,
    CueProposer,
    transcriptAt(event.transcript),
    fileProposalList(`proposals-${conversationKey(event)}`),
    Layer.effect(SentLog, makeFileSentLog(conversationKey(event))),
    Layer.succeed(LockPatience, 1000),
  ).pipe(Layer.provideMerge(coreOn(nodePlatform(event.cwd), callbackNotifier())));
