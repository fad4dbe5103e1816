import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { itemsOf } from "../../schema/text/json.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing, Reading } from "../../services/capabilities.js";
import type { Platform } from "../../services/Platform.js";
import type { HookEvent } from "../agents/formats/description.js";
import { readTranscriptFile, toMessages } from "../agents/transcripts.js";
import { layerBlockingFiles, layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { listInFile } from "../proposer/proposals.js";
import { conversationKey } from "../recall/sent-log.js";
import { core, proposing } from "./core.js";

/** An agent may not have written its transcript yet, and then nothing has been said. */
const transcriptAt = (path: string): Layer.Layer<Conversation, never, FileSystem> =>
  Layer.effect(
    Conversation,
    Effect.map(FileSystem, (fs) => ({
      toMessages,
      messages: Effect.flatMap(
        Effect.orElseSucceed(fs.stat(path), () => undefined),
        (info) => (info?.size ? readTranscriptFile(fs, path) : Effect.succeed([])),
      ),
    })),
  );

/** For the events that only recall. */
export const recallHost = (cwd: string): Layer.Layer<Reading | Platform> =>
  core(layerNode(cwd, layerBlockingFiles), layerCallbacks());

/** For one call of a hook: the conversation is the agent's transcript, with a proposal list of its own. */
export const chatHost = (event: HookEvent, cwd = event.cwd): Layer.Layer<Proposing | Platform> =>
  Layer.mergeAll(
    proposing(listInFile(`proposals-${conversationKey(event)}`)),
    event.messages === undefined
      ? transcriptAt(event.transcript)
      : Layer.succeed(Conversation, { toMessages, messages: Effect.succeed(itemsOf(event.messages)) }),
  ).pipe(Layer.provideMerge(recallHost(cwd)));
