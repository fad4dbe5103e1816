import { truncate } from "../../../schema/text/text.js";
import { type Block, blocksOf, type Inline, inlineOf } from "./markdown.js";
import { endsInColon, isSentence, sentencesOf, unwrapped } from "./sentences.js";

/** A piece of text with its headings and lead-ins. These come from structure alone, so any language works. */
export interface Passage extends Inline, Pick<Block, "kind" | "isQuoted"> {
  /** Outermost first, as are the lead-ins. */
  readonly headings: ReadonlyArray<Heading>;
  readonly leadIns: ReadonlyArray<string>;
  /** Whether it introduces the passages after it, which then list it in their `leadIns`. */
  readonly isLeadIn: boolean;
  /** A lead-in or heading, not among those above, that may still govern it. */
  readonly doubtfulLeadIn?: string | undefined;
}

export interface Heading {
  readonly text: string;
  readonly depth: number;
}

type Piece = Block & Inline;

export const maxLeadInLength = 240;
/** The heading depths of an XML-style tag and of a bold line: outside and inside Markdown's 1 to 6. */
const tagDepth = 0;
const boldDepth = 7;

/** Shortens text for use as a prefix: a long one keeps only its last sentence, and a final colon is dropped. */
const asLeadIn = (text: string): string =>
  truncate(text.length <= maxLeadInLength ? text : (sentencesOf(text).at(-1) ?? ""), maxLeadInLength).replace(
    / ?[:：]$/,
    "",
  );

/** A bold line that is no sentence does the work of a heading. */
const isBoldHeading = (line: string): boolean =>
  /^[^\w*]{0,4}(\*\*|__)[^*_]{1,80}\1[:：]?$/.test(line) && !isSentence(line);

const piecesOf = (block: Block, isProse: (line: string) => boolean): ReadonlyArray<Piece> => {
  if (block.kind === "code") return [{ ...block, text: block.source, unlinked: block.source, linksToSection: false }];
  const lines = block.source
    .split("\n")
    .map((line) => line.trim())
    .filter(isProse);
  return (block.kind === "paragraph" ? unwrapped(lines) : [lines.join(" ")])
    .map((source): Piece => {
      const isHeading = block.kind === "paragraph" && block.depth === 0 && isBoldHeading(source);
      return { ...block, source, ...inlineOf(source), ...(isHeading ? { kind: "heading", depth: boldDepth } : {}) };
    })
    .filter(({ text }) => text !== "");
};

/** Whether `lead` introduces `piece`, given that it introduces everything up to `previous`, the piece before. */
const isUnder = (piece: Piece, lead: Piece, previous: Piece): boolean => {
  if (piece.kind === "heading") return false;
  if (piece.depth > lead.depth) return true;
  if (lead.kind === "item") return piece.depth === lead.depth && piece.kind !== "item";
  if (lead.kind !== "paragraph" || piece.depth < lead.depth || (piece.kind === "item" && lead.depth > 0)) return false;
  if (piece.kind === "row") return previous === lead || previous.kind === "row";
  // After a colon, plain lines are a list without bullets, which ends where another opens.
  const isBareList = previous === lead || (previous.kind === "paragraph" && !endsInColon(piece.text));
  return endsInColon(lead.text) && isBareList && previous.depth === lead.depth;
};

export const passagesOf = (
  markdown: string,
  isProse: (line: string) => boolean = () => true,
): ReadonlyArray<Passage> => {
  const pieces = blocksOf(markdown).flatMap((block) => piecesOf(block, isProse));
  const closedTags = new Set(pieces.map(({ source }) => /^<\/([\w-]+)>$/.exec(source)?.[1]));
  const passages: Array<Passage> = [];
  let headings: ReadonlyArray<Heading> = [];
  let leads: ReadonlyArray<{ readonly lead: Piece; readonly text: string }> = [];
  for (const [at, piece] of pieces.entries()) {
    leads = leads.filter(({ lead }) => isUnder(piece, lead, pieces[at - 1] ?? lead)).slice(-12);
    const [, closes, tag] = /^<(\/?)([\w-]+)>$/.exec(piece.source) ?? [];
    if (tag !== undefined) {
      const opened = headings.findLastIndex(({ text, depth }) => depth === tagDepth && text === tag);
      if (closes) headings = opened < 0 ? headings : headings.slice(0, opened);
      else if (closedTags.has(tag)) headings = [...headings.slice(-12), { text: tag, depth: tagDepth }];
    } else if (piece.kind === "heading") {
      // Bold lines have no levels, so one that follows another at once stands under it.
      const isNested = piece.depth === boldDepth && pieces[at - 1]?.kind === "heading";
      headings = [
        ...(isNested ? headings.slice(-12) : headings.filter(({ depth }) => depth < piece.depth)),
        { text: asLeadIn(piece.text), depth: piece.depth },
      ];
    } else {
      const next = pieces[at + 1];
      const isLeadIn =
        piece.kind !== "code" && piece.kind !== "row" && next !== undefined && isUnder(next, piece, piece);
      passages.push({ ...piece, headings, leadIns: leads.map(({ text }) => text), isLeadIn });
      if (isLeadIn) leads = [...leads, { lead: piece, text: asLeadIn(piece.text) }];
    }
  }
  return passages;
};

/** Prefixes the text with its lead-ins. */
export const withLeadIns = (leadIns: ReadonlyArray<string>, text: string): string =>
  [...leadIns.map((lead) => (isSentence(lead) ? lead : `${lead}:`)), text].join(" ");
