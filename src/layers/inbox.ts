import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { purgedMark } from "../rules/purge.js";
import { comparable } from "../rules/text.js";
import { type InboxFile, isInboxFile, proposalLimits, type Suggestion } from "../schema/proposals.js";
import type { FileLock } from "../services/FileLock.js";
import type { Files } from "../services/Files.js";
import { Inbox } from "../services/Inbox.js";
import type { RepoIdentity } from "../services/RepoIdentity.js";
import { sideFile } from "./side-file.js";

const without = ({ suggestions }: InboxFile, contents: ReadonlyArray<string>): ReadonlyArray<Suggestion> => {
  const unwanted = new Set([purgedMark, ...contents].map(comparable));
  return suggestions.filter(({ content }) => !unwanted.has(comparable(content)));
};

export const FileInbox: Layer.Layer<Inbox, never, Files | FileLock | RepoIdentity> = Layer.effect(
  Inbox,
  Effect.map(sideFile("inbox", isInboxFile, { suggestions: [] }), (file) => ({
    read: Effect.map(file.read, (inbox) => without(inbox, [])),
    add: (suggestion) =>
      file.modify((inbox) => {
        const suggestions = [...without(inbox, [suggestion.content]), suggestion].slice(-proposalLimits.suggestions);
        return Effect.succeed([undefined, { suggestions }]);
      }),
    remove: (contents) =>
      Effect.flatMap(file.read, (now) =>
        without(now, contents).length === now.suggestions.length
          ? Effect.void
          : file.modify((inbox) => Effect.succeed([undefined, { suggestions: without(inbox, contents) }])),
      ),
  })),
);
