import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { codecs } from "../../schema/codec.js";
import { purgedMark } from "../../schema/memory/memory.js";
import { type InboxFile, proposalLimits, type Suggestion } from "../../schema/proposals/proposals.js";
import { comparable } from "../../schema/text/text.js";
import { Inbox } from "../../services/Inbox.js";
import { type SideFileNeeds, sideFile } from "../store/side-file.js";

const without = ({ suggestions }: InboxFile, contents: ReadonlyArray<string>): ReadonlyArray<Suggestion> => {
  const unwanted = new Set([purgedMark, ...contents].map(comparable));
  return suggestions.filter(({ content }) => !unwanted.has(comparable(content)));
};

export const layerInboxFile: Layer.Layer<Inbox, never, SideFileNeeds> = Layer.effect(
  Inbox,
  Effect.map(
    sideFile(
      "inbox",
      Effect.map(codecs, ({ inbox }) => inbox),
      { suggestions: [] },
    ),
    (file) => ({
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
    }),
  ),
);
