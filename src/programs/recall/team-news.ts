import * as Effect from "effect/Effect";
import { isInTeamFolder, problemText, teamFolder } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory.js";
import { teamOnCommand } from "../../schema/slash.js";
import { textOf } from "../../schema/text/json.js";
import { counted, oneLine } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import { Markdown } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import { Pools, type TeamNews } from "../../services/Pools.js";
import { projectRoot } from "../../services/RepoIdentity.js";

const maxNamed = 5;

const someOf = (files: ReadonlyArray<string>): string =>
  oneLine(files.slice(0, maxNamed).join(", ")) +
  (files.length > maxNamed ? ` and ${files.length - maxNamed} more` : "");

const invitation = (memories: ReadonlyArray<Memory>, commandPrefix: string): string => {
  const places = new Set(memories.map(({ file }) => (isInTeamFolder(textOf(file)) ? `${teamFolder}/` : textOf(file))));
  return `This repository shares ${counted(memories.length)} in ${someOf([...places])}. To give your agents what it holds, run: ${teamOnCommand(commandPrefix)}`;
};

/** For somebody who is looking for a memory, and does not follow the files that may hold it. */
export const unfollowedHints: Effect.Effect<ReadonlyArray<string>, never, Reading> = Effect.gen(function* () {
  const { team } = yield* Pools;
  const markdown = yield* Markdown;
  const memories = (yield* team.isFollowed) ? [] : (yield* markdown.readTeam(yield* projectRoot)).memories;
  return memories.length === 0 ? [] : [invitation(memories, yield* readCommandPrefix)];
});

const sentencesOf = (news: TeamNews, commandPrefix: string): ReadonlyArray<string> => {
  if (news._tag === "NotFollowed") return [invitation(news.memories, commandPrefix)];
  if (news._tag === "NotesAreRead")
    return [
      `You follow the team's memories, which now include these notes: ${someOf(news.files)}. See them with: ${commandPrefix} team`,
    ];
  const { files, problems } = news;
  return [
    ...(files.length > 0
      ? [`The team's memories have changed in ${someOf(files)}. See them with: ${commandPrefix} list --team`]
      : []),
    ...problems.slice(0, 1).map(problemText),
    ...(problems.length > 1 ? [`There are more problems. See them with: ${commandPrefix} team`] : []),
  ];
};

/** Tells the person, once, that the team's files in a checkout have changed, or that there are some to follow. */
export const tellTeamNews = Effect.fnUntraced(function* (root: string) {
  const { notice, isSilent } = yield* Notifier;
  const { team } = yield* Pools;
  const news = isSilent ? undefined : yield* team.takeNews(root);
  if (news) yield* Effect.forEach(sentencesOf(news, yield* readCommandPrefix), notice);
});
