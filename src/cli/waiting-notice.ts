import * as Effect from "effect/Effect";
import { textIn } from "../layers/platform/files.js";
import { makeFileSentLog } from "../layers/recall/sent-log.js";
import { untold } from "../programs/deliver.js";
import { readSettings } from "../programs/settings.js";
import { purgedMark } from "../rules/store/purge.js";
import { counted } from "../rules/text/text.js";
import { fieldsOf, itemsOf, parseJson } from "../schema/json.js";
import { Files } from "../services/Files.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import type { Settings } from "../services/Settings.js";
import type { Workspace } from "../services/Workspace.js";

/** Tells the person of each suggestion once, whichever conversation comes next. It loads no codec, to stay quick. */
export const waitingNotice = (
  spelling: string,
): Effect.Effect<string, never, Files | RepoIdentity | Workspace | Settings> =>
  Effect.gen(function* () {
    const { file } = yield* (yield* RepoIdentity).project;
    const { suggestions } = fieldsOf(parseJson(yield* textIn(yield* Files, `${file}.inbox`)));
    const waiting = itemsOf(suggestions).filter((suggestion) => fieldsOf(suggestion).content !== purgedMark);
    if (waiting.length === 0 || !(yield* readSettings).enabled.value) return "";
    const log = yield* makeFileSentLog({ agent: "inbox", session: file, subagent: "" });
    const news = yield* untold(
      log,
      waiting.map((suggestion) => JSON.stringify(suggestion)),
    );
    return news.length === 0
      ? ""
      : `${counted(waiting.length, "suggested memory waits", "suggested memories wait")} for you. Review with: ${spelling} propose`;
  }).pipe(Effect.orElseSucceed(() => ""));
