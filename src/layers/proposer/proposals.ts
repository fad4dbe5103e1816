import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Ref from "effect/Ref";
import { codecs } from "../../schema/codec.js";
import { purgedPlaceholder } from "../../schema/memory.js";
import {
  emptyList,
  type InboxFile,
  proposalLimits,
  type SavedProposals,
  type Suggestion,
} from "../../schema/proposals.js";
import { hashOf } from "../../schema/text/hash.js";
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

const declinedHash = (content: string): string => hashOf(comparable(content), 12);

/** The times within the last minutes. One in the future, from a clock that was set back, is dropped. */
const within = (times: ReadonlyArray<number> = [], minutes: number, now: number): ReadonlyArray<number> =>
  times.filter((time) => time <= now && now - time < minutes * 60_000);

const make = Effect.fnUntraced(function* (storage: ListStorage) {
  const { warn } = yield* Notifier;
  const list = yield* storage;
  const codec = Effect.map(codecs, ({ inbox }) => inbox);
  const inbox = yield* makeSideFile<InboxFile>("project", { suffix: "inbox", codec, empty: { suggestions: [] } });

  /** Failing to update the inbox is only a warning, since the memory may already be saved. */
  const settle = Effect.fnUntraced(
    function* (contents: ReadonlyArray<string>, isDeclined: boolean) {
      const before = yield* inbox.read;
      if (!isDeclined && without(before, contents).length === before.suggestions.length) return;
      yield* inbox.transaction((now, save) => {
        const declined = Arr.union(now.declined ?? [], contents.map(declinedHash)).slice(-proposalLimits.declined);
        return save({ ...now, suggestions: without(now, contents), ...(isDeclined && { declined }) });
      });
    },
    Effect.catchAll(({ message }) => warn([message])),
  );

  /** Uses up one invited question, or else one of this hour's. False if none is left. */
  const claimQuestion = inbox.transaction(
    Effect.fnUntraced(function* (before, save) {
      const now = yield* Clock.currentTimeMillis;
      const invitedAt = within(before.invitedAt, proposalLimits.invited.minutes, now);
      const askedAt = within(before.askedAt, 60, now);
      if (invitedAt.length > 0) yield* save({ ...before, invitedAt: invitedAt.slice(1) });
      else if (askedAt.length < proposalLimits.questionsAnHour) yield* save({ ...before, askedAt: [...askedAt, now] });
      else return false;
      return true;
    }),
  );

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
          ...now,
          ...(now.declined && { declined: Arr.difference(now.declined, texts.map(declinedHash)) }),
          suggestions: [...others.slice(-proposalLimits.suggestions), ...cues.slice(-proposalLimits.cueSuggestions)],
        });
      }),
    wasDeclined: (content) => Effect.map(inbox.read, ({ declined = [] }) => declined.includes(declinedHash(content))),
    claimQuestion,
    invite: Effect.flatMap(Clock.currentTimeMillis, (now) =>
      inbox.transaction((before, save) =>
        save({ ...before, invitedAt: Arr.replicate(now, proposalLimits.invited.questions) }),
      ),
    ),
    modify: (change) =>
      list.transaction((before, save) =>
        Effect.gen(function* () {
          const { result, list: after = before, settled = [], isDeclined = false } = yield* change(before);
          if (settled.length > 0) yield* settle(settled, isDeclined);
          yield* save(after);
          return result;
        }),
      ),
  });
});

export const layerProposals = (storage: ListStorage): Layer.Layer<Proposals, never, SideFileNeeds | Notifier> =>
  Layer.effect(Proposals, make(storage));
