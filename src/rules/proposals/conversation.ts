import { type Draft, inferredWarning, type Message, proposalLimits, reversalWarning } from "../../schema/proposals.js";
import { termsOf } from "../recall/keywords.js";
import { inferCategory } from "../store/categories.js";
import { findSecret } from "../text/secrets.js";
import { comparable, truncate } from "../text/text.js";
import { codeLine, logLine } from "./data/output-lines.js";
import { asksForOptions, generalQuestion } from "./data/proposal-cues.js";
import { pushback, saysNo, turnedDown } from "./data/reversal-cues.js";
import type { Passage } from "./passages.js";
import { passagesOf } from "./passages.js";
import { concessionsIn, type Turn } from "./reversal.js";
import { sentencesOf } from "./sentences.js";
import { isDurable, isQuestion, type Standing, statementsIn } from "./statements.js";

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

const turnOf = (message: Message): Turn => {
  const passages = passagesOf(message.content, (line) => !logLine.test(line) && !codeLine.test(line)).filter(
    ({ kind, isQuoted }) => !isQuoted && (kind === "item" || kind === "paragraph"),
  );
  return { ...message, passages, paragraphs: passages.map(({ text }) => sentencesOf(text)) };
};

/** Whether the person's next words turn down something that the statement names. */
const isOverruled = (statement: string, answer: Turn | undefined): boolean => {
  const [opening = ""] = answer?.paragraphs[0] ?? [];
  const denied = termsOf(saysNo.test(opening) ? (turnedDown.exec(opening)?.[1] ?? "") : "");
  return denied.size > 0 && [...termsOf(statement)].some((term) => denied.has(term));
};

/** What the person had asked for, which tells how to take the assistant's reply. */
const standingAfter = (asked: string, { kind }: Passage): Standing =>
  generalQuestion.test(asked)
    ? "lesson"
    : kind !== "item"
      ? "fromAssistant"
      : asksForOptions.test(asked)
        ? "option"
        : "listed";

/** The durable statements of the last 40 messages, in the order said. Only exact repeats merge. */
export const scanConversation = (messages: ReadonlyArray<Message>): ReadonlyArray<Scored> => {
  const turns = messages.slice(-proposalLimits.messages).map(turnOf);
  const concessions = concessionsIn(turns);
  const found = new Map<string, Scored>();
  const saidByUser = new Map<string, string>();
  let asked = "";
  for (const [place, turn] of turns.entries()) {
    const conceded = concessions.has(turn);
    const byUser = turn.role === "user";
    if (byUser) asked = turn.content.slice(0, 500);
    const answer = byUser ? undefined : turns.slice(place).find(({ role }) => role === "user");
    // To agree with a question is to answer it.
    const gaveIn = conceded && !generalQuestion.test(asked) && (pushback.test(asked) || !isQuestion(asked));
    for (const [index, passage] of turn.passages.entries()) {
      const sentences = turn.paragraphs[index] ?? [];
      const usual = byUser ? "fromUser" : standingAfter(asked, passage);
      const label =
        passage.kind === "item"
          ? passage.leadIns.length > 0
            ? passage.leadIns
            : passage.headings.slice(-1).map(({ text }) => text)
          : [];
      for (const [at, sentence] of sentences.entries()) {
        const standing = gaveIn && isAbout(concessions.get(turn), sentence, index === 0) ? "concession" : usual;
        for (const statement of statementsIn(sentence, standing, label)) {
          const { content, score } = statement;
          const key = comparable(content);
          if (!(byUser || isDurable(statement)) || findSecret(`${content}\n${sentence}`) !== undefined) continue;
          const evidence = evidenceFor(sentences, at);
          if (byUser) saidByUser.set(key, evidence);
          if (!isDurable(statement) || (found.has(key) && !conceded) || isOverruled(content, answer)) continue;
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
