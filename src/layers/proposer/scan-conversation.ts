import { inferCategory } from "../../schema/memory/categories.js";
import { countShared, termsOf } from "../../schema/memory/keywords.js";
import { type Draft, inferredWarning, type Message, proposalLimits, reversalWarning } from "../../schema/proposals.js";
import { findSecret } from "../../schema/text/secrets.js";
import { comparable, truncate } from "../../schema/text/text.js";
import { type Passage, passagesOf } from "../markdown/passages.js";
import { sentencesOf } from "../markdown/sentences.js";
import {
  asksForOptions,
  codeLine,
  generalQuestion,
  logLine,
  negation,
  pushback,
  saysNo,
  turnedDown,
} from "./data/phrases.js";
import { concessionsIn, type Turn } from "./reversal.js";
import { isDurable, isQuestion, type Speaker, statementsIn, withReferents } from "./statements.js";

export interface RankedDraft {
  readonly draft: Draft;
  readonly rank: number;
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
const isConcession = (disputed: ReadonlySet<string>, sentence: string, opensReply: boolean): boolean =>
  opensReply || countShared(termsOf(sentence), disputed) >= 2;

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
  return denied.size > 0 && countShared(termsOf(statement), denied) > 0;
};

/** Classifies a passage of the assistant's reply by what the person had asked for. */
const speakerOfReply = (asked: string, { kind }: Passage): Speaker =>
  generalQuestion.test(asked)
    ? "lesson"
    : kind !== "item"
      ? "fromAssistant"
      : asksForOptions.test(asked)
        ? "option"
        : "listed";

/** The words that introduce a list item: its lead-ins, or else the nearest heading. */
const labelOf = ({ kind, leadIns, headings }: Passage): ReadonlyArray<string> =>
  kind !== "item" ? [] : leadIns.length > 0 ? leadIns : headings.slice(-1).map(({ text }) => text);

/** The durable statements of the last 40 messages, in the order said. Only exact repeats merge. */
export const scanConversation = (messages: ReadonlyArray<Message>): ReadonlyArray<RankedDraft> => {
  const turns = messages.slice(-proposalLimits.messages).map(turnOf);
  const concessions = concessionsIn(turns);
  const found = new Map<string, RankedDraft>();
  const saidByUser = new Map<string, string>();
  let asked = "";
  for (const [turnIndex, turn] of turns.entries()) {
    const disputed = concessions.get(turn);
    const conceded = disputed !== undefined;
    const byUser = turn.role === "user";
    if (byUser) asked = turn.content.slice(0, 500);
    const answer = byUser ? undefined : turns.slice(turnIndex).find(({ role }) => role === "user");
    // Agreeing with a plain question is an answer, not a concession.
    const gaveIn = conceded && !generalQuestion.test(asked) && (pushback.test(asked) || !isQuestion(asked));
    const statements = turn.passages.flatMap((passage, index) => {
      // Without a prohibition that may govern it, a passage could say the opposite of what was meant.
      if (negation.test(sentencesOf(passage.doubtfulLeadIn ?? "").at(-1) ?? "")) return [];
      const sentences = withReferents(turn.paragraphs[index] ?? []);
      const usualSpeaker = byUser ? "fromUser" : speakerOfReply(asked, passage);
      return sentences.flatMap((sentence, at) => {
        const speaker = gaveIn && isConcession(disputed, sentence, index === 0) ? "concession" : usualSpeaker;
        return statementsIn(sentence, speaker, labelOf(passage)).map((statement) => ({ statement, sentences, at }));
      });
    });
    for (const { statement, sentences, at } of statements) {
      const { content, rank } = statement;
      const key = comparable(content);
      if (!(byUser || isDurable(statement)) || findSecret(`${content}\n${sentences[at]}`) !== undefined) continue;
      const evidence = evidenceFor(sentences, at);
      if (byUser) saidByUser.set(key, evidence);
      if (!isDurable(statement) || (found.has(key) && !conceded) || isOverruled(content, answer)) continue;
      const warnings = conceded ? [inferredWarning, reversalWarning] : [inferredWarning];
      found.set(key, {
        rank,
        draft: { content, category: inferCategory(content), source: "conversation-inferred", evidence, warnings },
      });
    }
  }
  // A statement that the person also made, earlier or later, needs no warning.
  return Array.from(found, ([key, { draft, rank }]): RankedDraft => {
    const evidence = saidByUser.get(key);
    return {
      rank,
      draft: evidence === undefined ? draft : { ...draft, source: "explicit-user", evidence, warnings: [] },
    };
  });
};

/** At most `room` drafts: those without a warning first, and the best first within each group. */
export const bestDrafts = (found: ReadonlyArray<RankedDraft>, room: number): ReadonlyArray<Draft> => {
  const warned = ({ draft }: RankedDraft): number => Math.sign(draft.warnings.length);
  return found
    .toSorted((a, b) => warned(a) - warned(b) || b.rank - a.rank)
    .slice(0, room)
    .map(({ draft }) => draft);
};
