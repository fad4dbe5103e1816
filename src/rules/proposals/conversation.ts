import { type Draft, inferredWarning, type Message, proposalLimits, reversalWarning } from "../../schema/proposals.js";
import { termsOf } from "../recall/keywords.js";
import { inferCategory } from "../store/categories.js";
import { findSecret } from "../text/secrets.js";
import { comparable, truncate } from "../text/text.js";
import { generalQuestion } from "./data/proposal-cues.js";
import { paragraphsOf } from "./prose.js";
import { concessionsIn, type Turn } from "./reversal.js";
import { isDurable, type Standing, statementsIn } from "./statements.js";

export interface Scored {
  readonly draft: Draft;
  readonly score: number;
}

/** The sentence, with its neighbours where they fit and hold no credential. */
const evidenceFor = (sentences: ReadonlyArray<string>, at: number): string => {
  const around = [
    [at - 1, at + 2],
    [at - 1, at + 1],
    [at, at + 2],
  ].map(([from = 0, to]) => sentences.slice(Math.max(0, from), to).join(" "));
  const fitting = around.find((text) => text.length <= proposalLimits.evidence && findSecret(text) === undefined);
  return fitting ?? truncate(sentences[at] ?? "", proposalLimits.evidence);
};

/** A long reply concedes in its first paragraph, or where it comes back to what was disputed. */
const isAbout = (disputed: ReadonlySet<string> | undefined, sentence: string, opensReply: boolean): boolean =>
  opensReply || [...termsOf(sentence)].filter((term) => disputed?.has(term)).length >= 2;

/** The durable statements of the last 40 messages, in the order said. Only exact repeats merge. */
export const scanConversation = (messages: ReadonlyArray<Message>): ReadonlyArray<Scored> => {
  const turns: ReadonlyArray<Turn> = messages
    .slice(-proposalLimits.messages)
    .map((message) => ({ ...message, paragraphs: paragraphsOf(message.content) }));
  const concessions = concessionsIn(turns);
  const found = new Map<string, Scored>();
  const saidByUser = new Map<string, string>();

  let inLesson = false;
  for (const turn of turns) {
    const conceded = concessions.has(turn);
    const byUser = turn.role === "user";
    if (byUser) inLesson = generalQuestion.test(turn.content);
    const usual: Standing = byUser
      ? turn === turns[0]
        ? "openingMessage"
        : "fromUser"
      : inLesson
        ? "lesson"
        : "fromAssistant";
    for (const sentences of turn.paragraphs) {
      for (const [at, sentence] of sentences.entries()) {
        const context =
          conceded && !inLesson && isAbout(concessions.get(turn), sentence, sentences === turn.paragraphs[0])
            ? "concession"
            : usual;
        for (const statement of statementsIn(sentence, context)) {
          const { content, score } = statement;
          const key = comparable(content);
          if (!(byUser || isDurable(statement)) || findSecret(sentence) !== undefined) continue;
          const evidence = evidenceFor(sentences, at);
          if (byUser) saidByUser.set(key, evidence);
          if (!isDurable(statement) || (found.has(key) && !conceded)) continue;
          const warnings = conceded ? [inferredWarning, reversalWarning] : [inferredWarning];
          found.set(key, {
            score,
            draft: { content, category: inferCategory(content), source: "conversation-inferred", evidence, warnings },
          });
        }
      }
    }
  }
  // Whatever the person said in their own words, before or after, needs no warning.
  return Array.from(found, ([key, { draft, score }]): Scored => {
    const evidence = saidByUser.get(key);
    return {
      score,
      draft: evidence === undefined ? draft : { ...draft, source: "explicit-user", evidence, warnings: [] },
    };
  });
};

/** At most `room` drafts, in the order said. When there are more, the person's own stay, then the most durable. */
export const bestOf = (found: ReadonlyArray<Scored>, room: number): ReadonlyArray<Draft> => {
  const warned = ({ draft }: Scored): number => Math.sign(draft.warnings.length);
  const kept = new Set(
    found
      .toReversed()
      .sort((a, b) => warned(a) - warned(b) || b.score - a.score)
      .slice(0, room),
  );
  return found
    .filter((one) => kept.has(one))
    .sort((a, b) => warned(a) - warned(b))
    .map(({ draft }) => draft);
};
