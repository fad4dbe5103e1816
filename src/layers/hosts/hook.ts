import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { HookEvent } from "../../schema/agents/hook-events.js";
import { itemsOf } from "../../schema/text/json.js";
import { Conversation } from "../../services/Conversation.js";
import type { Platform, Proposing } from "../../services/capabilities.js";
import { LockPatience } from "../../services/FileLock.js";
import { SentLog } from "../../services/SentLog.js";
import { layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { listInFile } from "../proposer/proposals.js";
import { readTranscriptFile } from "../proposer/transcripts.js";
import { conversationKey, makeFileSentLog } from "../recall/sent-log.js";
import { core, proposing } from "./core.js";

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
export const hookHost = (event: HookEvent): Layer.Layer<Proposing | SentLog | Platform> =>
  Layer.mergeAll(
    proposing(listInFile(`proposals-${conversationKey(event)}`)),
    event.messages === undefined
      ? transcriptAt(event.transcript)
      : Layer.succeed(Conversation, { messages: Effect.succeed(itemsOf(event.messages)) }),
    Layer.effect(SentLog, makeFileSentLog(event)),
    Layer.succeed(LockPatience, 1000),
  ).pipe(Layer.provideMerge(core(layerNode(event.cwd), layerCallbacks())));
