import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { Memory } from "../../schema/memory/memory.js";
import { sharedFileName } from "../../schema/team/state.js";
import { isSafeToSend } from "../../schema/team/team-file.js";
import { counted } from "../../schema/text/text.js";
import { CommandPrefix } from "../../services/Input.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Notifier } from "../../services/Notifier.js";
import { Team, type TeamNews } from "../../services/Team.js";
import { hidingWarning } from "../memories/warnings.js";

const invitation = (count: number, commandPrefix: string): string =>
  `This repository shares ${counted(count)} in ${sharedFileName}. To give your agents what it holds, run: ${commandPrefix} team on`;

/** For somebody who is looking for a memory, and does not follow the file that may hold it. */
export const unfollowedHints: Effect.Effect<ReadonlyArray<string>, never, Team> = Effect.gen(function* () {
  const team = yield* Team;
  const { length } = (yield* team.isFollowed) ? [] : (yield* team.read).memories;
  return length === 0 ? [] : [invitation(length, yield* CommandPrefix)];
}).pipe(Effect.orElseSucceed(() => []));

const sentencesOf = (news: TeamNews, own: ReadonlyArray<Memory>, commandPrefix: string): ReadonlyArray<string> => {
  if (news._tag === "NotFollowed") return [invitation(news.count, commandPrefix)];
  const { added, edited, removed, warnings } = news;
  const changes = Object.entries({ added: added.length, edited: edited.length, removed })
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${count} ${verb}`);
  const unused = [...added, ...edited].filter((memory) => !isSafeToSend(memory)).length;
  const hidden = [...added, ...edited].filter(({ id }) => own.some((memory) => memory.id === id)).length;
  return [
    ...(changes.length > 0
      ? [`The team's memories have changed: ${changes.join(", ")}. See them with: ${commandPrefix} list --team`]
      : []),
    ...(hidden > 0 ? [hidingWarning(hidden, commandPrefix)] : []),
    ...(unused > 0
      ? [`${counted(unused, "new line is", "new lines are")} not used. For the reason, run: ${commandPrefix} team`]
      : []),
    ...warnings.slice(0, 1),
    ...(warnings.length > 1 ? [`The file has more problems. See them with: ${commandPrefix} team`] : []),
  ];
};

/**
 * Tells the person, once, that the team's memories have changed, or that there are some to follow. `Team` is optional so
 * that the released programs need no new service.
 */
export const tellTeamNews: Effect.Effect<void, never, Notifier> = Effect.gen(function* () {
  const { notice, isSilent } = yield* Notifier;
  const team = isSilent ? undefined : Option.getOrUndefined(yield* Effect.serviceOption(Team));
  const news = team && (yield* team.takeNews);
  if (news === undefined) return;
  const own = yield* Effect.serviceOptional(MemoryStore).pipe(
    Effect.flatMap(({ read }) => read),
    Effect.match({ onFailure: () => [], onSuccess: ({ memories }) => memories }),
  );
  yield* Effect.forEach(sentencesOf(news, own, yield* CommandPrefix), notice);
});
