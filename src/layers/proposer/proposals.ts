import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Ref from "effect/Ref";
import { codecs } from "../../schema/codec.js";
import { purgedPlaceholder } from "../../schema/memory/memory.js";
import {
  emptyList,
  type InboxFile,
  proposalLimits,
  type SavedProposals,
  type Suggestion,
} from "../../schema/proposals/proposals.js";
import { comparable } from "../../schema/text/text.js";
import { Notifier } from "../../services/Notifier.js";
import { Proposals } from "../../services/Proposals.js";
import { makeSideFile, type SideFile, type SideFileNeeds } from "../store/side-file.js";

/** Where a host keeps its numbered list. */
export type ListStorage = Effect.Effect<SideFile<SavedProposals>, never, SideFileNeeds>;

/** The list belongs to this value, so it lasts across every `Effect.provide` of the host's layer. */
export const listInMemory = (): ListStorage => {
  const list = Ref.unsafeMake(emptyList);
  const mutex = Effect.unsafeMakeSemaphore(1);
  return Effect.succeed({
    read: list,
    transaction: (use) => mutex.withPermits(1)(Effect.flatMap(list, (now) => use(now, (next) => Ref.set(list, next)))),
  });
};

export const listInFile = (suffix: string): ListStorage =>
  makeSideFile("project", { suffix, codec: Effect.map(codecs, ({ proposalList }) => proposalList), empty: emptyList });

const without = ({ suggestions }: InboxFile, contents: ReadonlyArray<string>): ReadonlyArray<Suggestion> => {
  const unwanted = new Set([purgedPlaceholder, ...contents].map(comparable));
  return suggestions.filter(({ content }) => !unwanted.has(comparable(content)));
};

export const layerProposals = (storage: ListStorage): Layer.Layer<Proposals, never, SideFileNeeds | Notifier> =>
  Layer.effect(
    Proposals,
    Effect.gen(function* () {
      const { warn } = yield* Notifier;
      const list = yield* storage;
      const codec = Effect.map(codecs, ({ inbox }) => inbox);
      const inbox = yield* makeSideFile<InboxFile>("project", { suffix: "inbox", codec, empty: { suggestions: [] } });

      /** Failing to update the inbox is only a warning, since the memory may already be saved. */
      const removeSuggestions = (contents: ReadonlyArray<string>): Effect.Effect<void> =>
        Effect.flatMap(inbox.read, (before) =>
          without(before, contents).length === before.suggestions.length
            ? Effect.void
            : inbox.transaction((now, save) => save({ suggestions: without(now, contents) })),
        ).pipe(Effect.catchAll(({ message }) => warn([message])));

      return Proposals.of({
        list: list.read,
        suggestions: Effect.map(inbox.read, (now) => without(now, [])),
        suggest: (added) =>
          inbox.transaction((now, save) => {
            const texts = added.map(({ content }) => content);
            const [others, cues] = Arr.partition(
              [...without(now, texts), ...added],
              ({ isCuesOnly = false }) => isCuesOnly,
            );
            return save({
              suggestions: [
                ...others.slice(-proposalLimits.suggestions),
                ...cues.slice(-proposalLimits.cueSuggestions),
              ],
            });
          }),
        modify: (change) =>
          list.transaction((before, save) =>
            Effect.gen(function* () {
              const { result, list: after = before, settled = [] } = yield* change(before);
              if (settled.length > 0) yield* removeSuggestions(settled);
              yield* save(after);
              return result;
            }),
          ),
      });
    }),
  );
