import * as Either from "effect/Either";
import { type Draft, proposalLimits } from "../../schema/proposals.js";
import { inferCategory } from "../categories.js";
import { checkContent } from "../content.js";
import { preview } from "../secrets.js";
import { comparable } from "../text.js";
import { proseBlocks, sentencesOf } from "./prose.js";

const leansOnPrevious = /^(?:it|its|this|that|these|those|they|otherwise|instead|so|but|then|for example)\b/i;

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
  let topic = "";
  for (const { kind, text } of proseBlocks(markdown)) {
    if (kind === "heading" || text.endsWith(":")) topic = text.replace(/:$/, "");
    if (kind === "heading") continue;
    for (const fact of kind === "item" ? [text] : factsOf(text)) {
      const isFragment = fact.length < 25 && !/[.。!]$/.test(fact);
      const content = isFragment && topic !== "" ? `${topic}: ${fact}` : fact;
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
