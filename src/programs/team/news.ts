import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { sharedFileName } from "../../schema/team/state.js";
import { isSafeToSend } from "../../schema/team/team-file.js";
import { counted } from "../../schema/text/text.js";
import { CommandPrefix } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { Team, type TeamNews } from "../../services/Team.js";

const sentencesOf = (news: TeamNews, commandPrefix: string): ReadonlyArray<string> => {
  if (news._tag === "NotFollowed") {
    return [
      `This repository shares ${counted(news.count)} in ${sharedFileName}. To give your agents what it holds, run: ${commandPrefix} team on`,
    ];
  }
  const { added, edited, removed, warnings } = news;
  const changes = Object.entries({ added: added.length, edited: edited.length, removed })
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${count} ${verb}`);
  const unused = [...added, ...edited].filter((memory) => !isSafeToSend(memory)).length;
  return [
    ...(changes.length > 0
      ? [`The team's memories have changed: ${changes.join(", ")}. See them with: ${commandPrefix} list --team`]
      : []),
    ...(unused + warnings.length > 0
      ? [`${sharedFileName} has lines that are not used, or conflict markers. For details, run: ${commandPrefix} team`]
      : []),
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
  if (news) yield* Effect.forEach(sentencesOf(news, yield* CommandPrefix), notice);
});
