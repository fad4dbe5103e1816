import * as Either from "effect/Either";
import { type Draft, proposalLimits } from "../../schema/proposals.js";
import { inferCategory } from "../store/categories.js";
import { checkContent } from "../store/content.js";
import { preview } from "../text/secrets.js";
import { comparable } from "../text/text.js";
import { type Block, proseBlocks, sentencesOf } from "./prose.js";

const leansOnPrevious = /^(?:it|its|this|that|these|those|they|otherwise|instead|so|but|then|for example)\b/i;

const forbids = /\b(?:never|not|don['’]?ts?|avoid|forbidden|banned|anti-?patterns?)\b/i;

const isUnder = (block: Block, other: Block): boolean =>
  other.kind === "heading"
    ? block.kind !== "heading"
    : block.kind === "item" && (other.kind === "paragraph" || block.indent > other.indent);

/** A paragraph's sentences, each with those that make no sense without it. */
const factsOf = (paragraph: string): ReadonlyArray<string> => {
  const facts: Array<string> = [];
  for (const sentence of sentencesOf(paragraph)) {
    facts.push(facts.length > 0 && leansOnPrevious.test(sentence) ? `${facts.pop()} ${sentence}` : sentence);
  }
  return facts;
};

/** A person wrote these notes to last, so every list item and statement is proposed, with no need for a cue. */
export const scanNotes = (markdown: string): ReadonlyArray<Draft> => {
  const drafts = new Map<string, Draft>();
  /** The heading, and the lines ending in a colon, that the current block stands under. */
  let above: ReadonlyArray<Block> = [];
  // In notes, unlike in a conversation, a quote is the writer's own emphasis.
  for (const block of proseBlocks(markdown.replace(/^ {0,3}> ?(?:\[!\w+\])?/gm, ""))) {
    const { kind, text } = block;
    above = above.filter((other) => isUnder(block, other));
    const topic = above.at(-1)?.text.replace(/:$/, "") ?? "";
    if (kind === "heading" || text.endsWith(":")) above = [...above.slice(-8), block];
    if (kind === "heading") continue;
    for (const fact of kind === "item" ? [text] : factsOf(text)) {
      const isFragment = fact.length < 25 && !/[.。!]$/.test(fact);
      // Without its "Never:", an item would say the opposite.
      const needsTopic = isFragment || (kind === "item" && forbids.test(topic));
      const content = needsTopic && topic !== "" ? `${topic}: ${fact}` : fact;
      if (/[:?]$/.test(fact) || (isFragment && kind !== "item") || Either.isLeft(checkContent(content))) continue;
      const evidence = preview(
        content === fact && topic !== "" ? `${topic}: ${fact}` : content,
        proposalLimits.evidence,
      );
      drafts.set(comparable(content), {
        content,
        category: inferCategory(content),
        source: "explicit-user",
        evidence,
        warnings: [],
      });
    }
  }
  return [...drafts.values()];
};
