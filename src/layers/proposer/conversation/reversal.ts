import type { Message } from "../../../schema/proposals/proposals.js";
import { termsOf } from "../../../schema/recall/keywords.js";
import type { Passage } from "../notes/passages.js";
import { agreement, looksFirst, negation, position, pushback, technicalEvidence } from "./data/reversal-phrases.js";

export interface Turn extends Message {
  readonly passages: ReadonlyArray<Passage>;
  /** The sentences of each passage. */
  readonly paragraphs: ReadonlyArray<ReadonlyArray<string>>;
}

const shortTurn = 200;
const longestObjection = 400;

const isSteppedOver = ({ hasToolCall, content, paragraphs }: Turn): boolean =>
  hasToolCall === true ||
  (content.length <= shortTurn &&
    paragraphs.flat().every((sentence) => looksFirst.test(sentence) || sentence.length < 25));

const opensWithAgreement = ({ paragraphs }: Turn): boolean => {
  const [opening = "", second = ""] = paragraphs[0] ?? [];
  const onlyAcknowledges =
    /^(?:ok|okay|sure|alright|got it|right|yes)\b/i.test(opening) && looksFirst.test(`${opening} ${second}`);
  return agreement.test(opening) && !onlyAcknowledges;
};

/** What one turn said, as keywords, apart by whether the sentence denied something or took a position. */
interface Claims {
  readonly all: ReadonlySet<string>;
  readonly denied: ReadonlySet<string>;
  readonly affirmed: ReadonlySet<string>;
  readonly urged: ReadonlySet<string>;
}

const claimsOf = ({ paragraphs }: Turn): Claims => {
  const terms = (keep: (sentence: string) => boolean): ReadonlySet<string> =>
    termsOf(paragraphs.flat().filter(keep).join("\n"));
  return {
    all: terms(() => true),
    denied: terms((sentence) => negation.test(sentence)),
    affirmed: terms((sentence) => !negation.test(sentence)),
    urged: terms((sentence) => position.test(sentence)),
  };
};

const shared = (a: ReadonlySet<string>, b: ReadonlySet<string>): number => [...a].filter((term) => b.has(term)).length;

/** Keywords cannot prove a contradiction. After an objection, a return to the same subject is taken for one. */
const contradicts = (now: Claims, earlier: Claims, objected: boolean): boolean =>
  objected
    ? shared(now.all, earlier.all) >= 2 || shared(now.all, earlier.urged) + shared(now.denied, earlier.all) >= 1
    : shared(now.denied, earlier.affirmed) >= 3 ||
      shared(now.urged, earlier.urged) >= 2 ||
      shared(now.affirmed, earlier.denied) >= 3;

interface Pressure {
  readonly objected: boolean;
  /** What the assistant had said before the person's message. */
  readonly earlier: ReadonlyArray<Claims>;
  readonly disputed: ReadonlySet<string>;
  agreed: boolean;
}

/** The assistant turns that look like a concession to pressure rather than to evidence, with the keywords at issue. */
export const concessionsIn = (turns: ReadonlyArray<Turn>): ReadonlyMap<Turn, ReadonlySet<string>> => {
  const concessions = new Map<Turn, ReadonlySet<string>>();
  const said: Array<Claims> = [];
  let pressure: Pressure | undefined;
  for (const turn of turns) {
    const { role, content, hasToolCall } = turn;
    const claims = claimsOf(turn);
    if (role === "user") {
      pressure = technicalEvidence.some((evidence) => evidence.test(content))
        ? undefined
        : {
            objected: content.length < longestObjection && pushback.test(content),
            earlier: [...said],
            disputed: new Set([...claims.all, ...(said.at(-1)?.all ?? [])]),
            agreed: false,
          };
      continue;
    }
    if (pressure !== undefined) {
      const { objected, earlier, disputed } = pressure;
      // Agreement in a turn that is stepped over carries on to the answer.
      pressure.agreed ||= opensWithAgreement(turn);
      if (pressure.agreed || earlier.some((other) => contradicts(claims, other, objected)))
        concessions.set(turn, disputed);
    }
    if (!isSteppedOver(turn)) pressure = undefined;
    if (!hasToolCall) said.push(claims);
  }
  return concessions;
};
