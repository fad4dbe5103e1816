import { countShared, termsOf } from "../../schema/memory/keywords.js";
import type { Message } from "../../schema/proposals.js";
import type { Passage } from "../markdown/passages.js";
import { agreement, negation, position, pushback, technicalEvidence, willCheckFirst } from "./data/phrases.js";

export interface Turn extends Message {
  readonly passages: ReadonlyArray<Passage>;
  /** The sentences of each passage. */
  readonly paragraphs: ReadonlyArray<ReadonlyArray<string>>;
}

const maxFillerLength = 200;
const maxObjectionLength = 400;

/** A tool call or a short "let me check" is not yet the assistant's answer. */
const isFiller = ({ hasToolCall, content, paragraphs }: Turn): boolean =>
  hasToolCall === true ||
  (content.length <= maxFillerLength &&
    paragraphs.flat().every((sentence) => willCheckFirst.test(sentence) || sentence.length < 25));

const opensWithAgreement = ({ paragraphs }: Turn): boolean => {
  const [opening = "", second = ""] = paragraphs[0] ?? [];
  const onlyAcknowledges =
    /^(?:ok|okay|sure|alright|got it|right|yes)\b/i.test(opening) && willCheckFirst.test(`${opening} ${second}`);
  return agreement.test(opening) && !onlyAcknowledges;
};

/** A turn's keywords, grouped by whether their sentence denies, affirms or recommends something. */
interface Claims {
  readonly all: ReadonlySet<string>;
  readonly denied: ReadonlySet<string>;
  readonly affirmed: ReadonlySet<string>;
  readonly recommended: ReadonlySet<string>;
}

const claimsOf = ({ paragraphs }: Turn): Claims => {
  const terms = (keep: (sentence: string) => boolean): ReadonlySet<string> =>
    termsOf(paragraphs.flat().filter(keep).join("\n"));
  return {
    all: terms(() => true),
    denied: terms((sentence) => negation.test(sentence)),
    affirmed: terms((sentence) => !negation.test(sentence)),
    recommended: terms((sentence) => position.test(sentence)),
  };
};

/** Keywords cannot prove a contradiction, so after an objection any return to the same subject counts as one. */
const contradicts = (now: Claims, earlier: Claims, objected: boolean): boolean =>
  objected
    ? countShared(now.all, earlier.all) >= 2 ||
      countShared(now.all, earlier.recommended) + countShared(now.denied, earlier.all) >= 1
    : countShared(now.denied, earlier.affirmed) >= 3 ||
      countShared(now.recommended, earlier.recommended) >= 2 ||
      countShared(now.affirmed, earlier.denied) >= 3;

/** A user message without technical evidence, which the assistant has not answered yet. */
interface Challenge {
  readonly objected: boolean;
  /** What the assistant had said before the person's message. */
  readonly earlier: ReadonlyArray<Claims>;
  readonly disputed: ReadonlySet<string>;
  agreed: boolean;
}

/** The assistant turns that look like a concession to pressure rather than to evidence, with the keywords at issue. */
export const concessionsIn = (turns: ReadonlyArray<Turn>): ReadonlyMap<Turn, ReadonlySet<string>> => {
  const concessions = new Map<Turn, ReadonlySet<string>>();
  const assistantClaims: Array<Claims> = [];
  let challenge: Challenge | undefined;
  for (const turn of turns) {
    const { role, content, hasToolCall } = turn;
    const claims = claimsOf(turn);
    if (role === "user") {
      challenge = technicalEvidence.some((evidence) => evidence.test(content))
        ? undefined
        : {
            objected: content.length < maxObjectionLength && pushback.test(content),
            earlier: [...assistantClaims],
            disputed: new Set([...claims.all, ...(assistantClaims.at(-1)?.all ?? [])]),
            agreed: false,
          };
      continue;
    }
    if (challenge !== undefined) {
      const { objected, earlier, disputed } = challenge;
      // Agreement in a filler turn also counts for the answer that follows.
      challenge.agreed ||= opensWithAgreement(turn);
      if (challenge.agreed || earlier.some((other) => contradicts(claims, other, objected)))
        concessions.set(turn, disputed);
    }
    if (!isFiller(turn)) challenge = undefined;
    if (!hasToolCall) assistantClaims.push(claims);
  }
  return concessions;
};
