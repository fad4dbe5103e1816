import { forbids } from "../../schema/memory/data/change-words.js";
import { truncate } from "../../schema/text/text.js";
import { type Block, blocksOf, type Inline, inlineOf } from "./blocks.js";
import { endsInColon, groupWrapped, isSentence, pointsForward, sentencesOf } from "./sentences.js";

/** A piece of text with its headings and lead-ins. These come from structure alone, so any language works. */
export interface Passage extends Inline, Pick<Block, "kind" | "isQuoted" | "source" | "line" | "top"> {
  /** Outermost first, as are the lead-ins. */
  readonly headings: ReadonlyArray<Heading>;
  readonly leadIns: ReadonlyArray<string>;
  /** A lead-in or heading, not among those above, that may still govern it. */
  readonly doubtfulLeadIn?: string | undefined;
  /** How many lines were joined to make it. */
  readonly lineCount: number;
}

export interface Heading {
  readonly text: string;
  readonly depth: number;
  readonly line: number;
}

type Piece = Block & Inline & Pick<Passage, "lineCount">;

export const maxLeadInLength = 240;
/** The heading depths of an XML-style tag and of a bold line: outside and inside Markdown's 1 to 6. */
const tagDepth = 0;
export const boldDepth = 7;
/** Further lead-ins count only as doubtful, which keeps the cost linear. */
const maxLeadIns = 32;

const tagLine = /^<(\/?)([\w-]+)>$/;

/** Shortens text for use as a prefix: a long one keeps only its last sentence, and a final colon is dropped. */
export const asLeadIn = (text: string): string =>
  truncate(text.length <= maxLeadInLength ? text : (sentencesOf(text).at(-1) ?? ""), maxLeadInLength).replace(
    / ?[:：]$/,
    "",
  );

/** A bold line that is no sentence does the work of a heading. */
const isBoldHeading = (line: string): boolean =>
  /^[^\w*]{0,4}(\*\*|__)[^*_]{1,80}\1[:：]?$/.test(line) && !isSentence(line);

const piecesOf = (block: Block, isProse: (line: string) => boolean): ReadonlyArray<Piece> => {
  if (block.kind === "code") return [{ ...block, text: block.source, unlinked: block.source, lineCount: 1 }];
  const lines = block.source
    .split("\n")
    .map((line) => line.trim())
    .filter(isProse);
  let next = block.line;
  return (block.kind === "paragraph" ? groupWrapped(lines) : [lines])
    .map((group): Piece => {
      const source = group.join(" ");
      const isHeading = block.kind === "paragraph" && block.depth === 0 && isBoldHeading(source);
      next += group.length;
      const piece = { ...block, source, ...inlineOf(source), line: next - group.length, lineCount: group.length };
      return isHeading ? { ...piece, kind: "heading", depth: boldDepth } : piece;
    })
    .filter(({ text }) => text !== "");
};

/** Whether `lead` introduces `piece`, given that it introduces everything up to `previous`, the piece before. */
const isUnder = (piece: Piece, lead: Piece, previous: Piece): boolean => {
  if (piece.kind === "heading") return false;
  // The next item may open with code or a list, so kind and depth alone do not show that it is another.
  if (lead.depth > 0 && piece.top !== lead.top) return false;
  if (piece.depth > lead.depth) return true;
  if (lead.kind === "item") return piece.depth === lead.depth && piece.kind !== "item";
  if (lead.kind !== "paragraph" || piece.depth < lead.depth || (piece.kind === "item" && lead.depth > 0)) return false;
  if (piece.kind === "row") return previous === lead || previous.kind === "row";
  // After a colon, plain lines are a list without bullets, which ends where another opens.
  const isBareList = previous === lead || (previous.kind === "paragraph" && !endsInColon(piece.text));
  return endsInColon(lead.text) && isBareList && previous.depth === lead.depth;
};

/** A lead-in or heading that may apply to more pieces than Markdown's structure says. It becomes their `doubtfulLeadIn`. */
interface Reach {
  readonly text: string;
  readonly covers: (piece: Piece) => boolean;
  readonly endsAt: (piece: Piece, next: Piece | undefined) => boolean;
}

const isEntry = (piece: Piece | undefined): boolean => piece?.kind === "item" || piece?.kind === "row";
const isTopParagraph = ({ kind, depth, isQuoted }: Piece): boolean => kind === "paragraph" && depth === 0 && !isQuoted;
const isLabel = (piece: Piece): boolean => isTopParagraph(piece) && endsInColon(piece.text);
const endsSection = ({ kind, source }: Piece): boolean => kind === "heading" || tagLine.test(source);

/** A line that is wholly bold, or a few words that break off. */
const openEnded = /^(?:\*\*[^*[]+\*\*|[\p{L} '’]{1,60}(?:…|\.{3})?)$/u;

/** Finds a line such as "Never do these" by its words, since it has no colon. Without it, the items would say the opposite. */
const announcesBan = (lead: Piece): boolean =>
  isTopParagraph(lead) && forbids.test(lead.text) && (pointsForward.test(lead.text) || openEnded.test(lead.source));

/** Whether `lead` reads as an introduction to `heading`. Near the title, a line without a colon is a tagline. */
const introducesHeading = (lead: Piece, heading: Piece): boolean =>
  endsInColon(lead.text) ||
  announcesBan(lead) ||
  (lead.kind === "heading"
    ? lead.depth === boldDepth
    : isTopParagraph(lead) && heading.depth > 2 && openEnded.test(lead.source));

/** How far `lead` may reach, judged by the piece after it and by the depth of the heading that it stands under. */
const reachOf = (lead: Piece, next: Piece, sectionDepth: number): Omit<Reach, "text"> | undefined => {
  if (lead.kind === "code" || lead.kind === "row" || tagLine.test(lead.source)) return undefined;
  // Before a sub-heading, it may govern that heading's siblings too. Before any other, only that section.
  if (next.kind === "heading") {
    const endDepth = next.depth > sectionDepth ? next.depth - 1 : next.depth;
    const endsAt = (piece: Piece): boolean => piece !== next && piece.kind === "heading" && piece.depth <= endDepth;
    return introducesHeading(lead, next) && next.depth >= sectionDepth ? { covers: () => true, endsAt } : undefined;
  }
  // An item's own list may have lost its indentation, or been cut off by a block that has none.
  if (lead.kind === "item" && endsInColon(lead.text)) {
    const isFlat = next.kind === "item" && next.marker === lead.marker;
    const isSibling = ({ marker, depth }: Piece): boolean =>
      marker !== undefined && (marker === lead.marker ? !isFlat : depth < lead.depth);
    return {
      covers: ({ kind, marker = "" }) => kind === "item" && marker.search(/\S/) >= (lead.marker ?? "").search(/\S/),
      endsAt: (piece) => endsSection(piece) || isLabel(piece) || isSibling(piece),
    };
  }
  if (lead.kind !== "paragraph" || lead.depth > 0) return undefined;
  // Before another label, it may govern that label's siblings too.
  if (isLabel(lead) && isLabel(next)) return { covers: isEntry, endsAt: endsSection };
  // Its list or table may resume after an aside. Only words that introduce as clearly begin a new one.
  const introduces = endsInColon(lead.text) || announcesBan(lead) ? isLabel : isTopParagraph;
  return isEntry(next)
    ? {
        covers: ({ kind }) => kind === next.kind,
        endsAt: (piece, after) => endsSection(piece) || (introduces(piece) && isEntry(after)),
      }
    : undefined;
};

/** A heading is a passage too, and the last of its own `headings`. */
export const passagesOf = (
  markdown: string,
  isProse: (line: string) => boolean = () => true,
): ReadonlyArray<Passage> => {
  const pieces = blocksOf(markdown).flatMap((block) => piecesOf(block, isProse));
  const closedTags = new Set(pieces.map(({ source }) => /^<\/([\w-]+)>$/.exec(source)?.[1]));
  const passages: Array<Passage> = [];
  let headings: ReadonlyArray<Heading> = [];
  let leads: ReadonlyArray<{ readonly lead: Piece; readonly text: string; readonly first: Piece }> = [];
  let reaches: ReadonlyArray<Reach> = [];
  let previous: Piece | undefined;
  for (const [at, piece] of pieces.entries()) {
    const next = pieces[at + 1];
    // Code that was not indented ends a list for Markdown, but not for its writer if the same bullets follow.
    if (piece.kind === "code" && piece.depth === 0 && previous?.kind !== "heading" && previous?.depth) {
      leads = leads.filter(
        ({ lead, first }) =>
          isLabel(lead) && first.marker !== undefined && (next?.kind === "code" || next?.marker === first.marker),
      );
      passages.push({ ...piece, headings, leadIns: [] });
      continue;
    }
    leads = leads.filter(({ lead }) => isUnder(piece, lead, previous ?? lead)).slice(0, maxLeadIns + 1);
    previous = piece;
    reaches = reaches.filter(({ endsAt }) => !endsAt(piece, next));
    const sectionDepth = headings.findLast(({ depth }) => depth < boldDepth)?.depth ?? tagDepth;
    const [, closes, tag] = (piece.kind === "paragraph" && tagLine.exec(piece.source)) || [];
    if (tag !== undefined) {
      const opened = headings.findLastIndex(({ text, depth }) => depth === tagDepth && text === tag);
      if (closes) headings = opened < 0 ? headings : headings.slice(0, opened);
      else if (closedTags.has(tag))
        headings = [...headings.slice(-12), { text: tag, depth: tagDepth, line: piece.line }];
    } else if (piece.kind === "heading") {
      // Bold lines have no levels, so one that follows another at once stands under it.
      const isNested = piece.depth === boldDepth && pieces[at - 1]?.kind === "heading";
      headings = [
        ...(isNested ? headings.slice(-12) : headings.filter(({ depth }) => depth < piece.depth)),
        { text: asLeadIn(piece.text), depth: piece.depth, line: piece.line },
      ];
      passages.push({ ...piece, headings, leadIns: [] });
    } else {
      const isLeadIn =
        piece.kind !== "code" && piece.kind !== "row" && next !== undefined && isUnder(next, piece, piece);
      const leadIns = leads.slice(0, maxLeadIns).map(({ text }) => text);
      const isCarried = (text: string): boolean => leadIns.includes(text) || headings.some((one) => one.text === text);
      const doubtful = leads[maxLeadIns] ?? reaches.find(({ text, covers }) => covers(piece) && !isCarried(text));
      passages.push({ ...piece, headings, leadIns, doubtfulLeadIn: doubtful?.text });
      if (isLeadIn) leads = [...leads, { lead: piece, text: asLeadIn(piece.text), first: next }];
    }
    const reach = next && reachOf(piece, next, sectionDepth);
    if (reach) reaches = [...reaches.slice(-maxLeadIns), { ...reach, text: asLeadIn(piece.text) }];
  }
  return passages;
};

/** Prefixes the text with its lead-ins. */
export const withLeadIns = (leadIns: ReadonlyArray<string>, text: string): string =>
  [...leadIns.map((lead) => (isSentence(lead) ? lead : `${lead}:`)), text].join(" ");

/** Names the folder and headings without interpreting them, since a heading may forbid or merely group. */
export const locationPrefix = (folder: string, headings: ReadonlyArray<Heading>): ReadonlyArray<string> => {
  const under = headings.length === 0 ? "" : `"${headings.map(({ text }) => text).join(" > ")}"`;
  if (folder === "") return under === "" ? [] : [`Under ${under}`];
  return [under === "" ? `In ${folder}` : `In ${folder}, under ${under}`];
};
