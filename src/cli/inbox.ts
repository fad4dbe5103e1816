import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { readTextOrEmpty } from "../layers/platform/files.js";
import { layerProposals, listInMemory } from "../layers/proposer/proposals.js";
import { openSentLog } from "../layers/recall/sent-log.js";
import type { SideFileNeeds } from "../layers/store/side-file.js";
import { readSettings } from "../programs/memories/settings.js";
import { claimUnsent } from "../programs/recall/deliver.js";
import { purgedPlaceholder } from "../schema/memory.js";
import { fieldsOf, itemsOf, parseJson } from "../schema/text/json.js";
import { counted } from "../schema/text/text.js";
import type { Notifier } from "../services/Notifier.js";
import type { Machine } from "../services/Platform.js";
import { Proposals } from "../services/Proposals.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import type { Settings } from "../services/Settings.js";

/** Tells the person of each suggestion once, whichever conversation comes next. It loads no codec, to stay quick. */
export const waitingNotice = (
  commandPrefix: string,
): Effect.Effect<string, never, FileSystem | RepoIdentity | Machine | Settings> =>
  Effect.gen(function* () {
    const identity = yield* RepoIdentity;
    const { file } = yield* identity.project;
    const { suggestions } = fieldsOf(parseJson(yield* readTextOrEmpty(yield* FileSystem, `${file}.inbox`)));
    const waiting = itemsOf(suggestions).filter((suggestion) => fieldsOf(suggestion).content !== purgedPlaceholder);
    if (waiting.length === 0 || !(yield* readSettings).enabled.value) return "";
    const log = yield* openSentLog({ agent: "inbox", session: file, subagent: "" });
    const news = yield* claimUnsent(
      log,
      waiting.map((suggestion) => JSON.stringify(suggestion)),
    );
    return news.length === 0
      ? ""
      : `${counted(waiting.length, "suggested memory waits", "suggested memories wait")} for you. Review with: ${commandPrefix} propose`;
  }).pipe(Effect.orElseSucceed(() => ""));

/** The person asked for suggestions, so the server may ask about each of them. */
export const inviteQuestions: Effect.Effect<void, never, SideFileNeeds | Notifier> = Effect.ignore(
  Effect.provide(
    Effect.flatMap(Proposals, ({ invite }) => invite),
    layerProposals(listInMemory()),
  ),
);
