import * as Arr from "effect/Array";
import { hashOf } from "../../schema/text/hash.js";
import { comparable } from "../../schema/text/text.js";
import { locationPrefix, type Passage, withLeadIns } from "./passages.js";
import { joinWhen, sentencesOf } from "./sentences.js";

// Release 0.2.0 imported notes as copies, each with a hash of its line. These are those hashes, so they must not change.

const maxParagraphLength = 400;
const refersToPrevious = /^(?:it|its|this|that|these|those|they|otherwise|instead|so|but|then|for example)\b/i;

/** That release cut a long paragraph between sentences. */
const statementsOf = ({ text, kind }: Passage): ReadonlyArray<string> => {
  if (kind === "code") return [`\`${text}\``];
  if (kind !== "paragraph" || text.length <= maxParagraphLength) return [text];
  return joinWhen(
    sentencesOf(text),
    (last, next) => refersToPrevious.test(next) || last.length + next.length < maxParagraphLength,
  );
};

/** Each hash that a copy of this passage may bear: of its line, and of the line with its title or a doubtful lead-in. */
export const oldLineHashes = (passage: Passage): ReadonlyArray<string> => {
  const { kind, headings, leadIns, doubtfulLeadIn = "" } = passage;
  const [sections, [title]] = Arr.partition(headings, ({ depth }) => depth === 1);
  const contexts = new Set([doubtfulLeadIn, (title?.text ?? "") + doubtfulLeadIn].filter(Boolean));
  return (kind === "heading" ? [] : statementsOf(passage)).flatMap((statement) => {
    const line = hashOf(comparable(withLeadIns([...locationPrefix("", sections), ...leadIns], statement)), 12);
    return [line, ...[...contexts].map((context) => hashOf(line + comparable(context), 12))];
  });
};
