/** Matches a sentence's end. Code spans match too, so that the punctuation inside them is skipped. */
const sentenceEnd = /`[^`]{0,200}`|(?<!\b(?:e\.g|i\.e|vs|cf|approx|incl))[.!?]["')]?(?= )|[。！？]/g;

export const sentencesOf = (text: string): ReadonlyArray<string> => {
  const ends = Array.from(text.matchAll(sentenceEnd))
    .filter(([found]) => !found.startsWith("`"))
    .map(({ index, 0: found }) => index + found.length);
  return [...ends, text.length].map((end, at) => text.slice(ends[at - 1] ?? 0, end).trim()).filter(Boolean);
};

export const isSentence = (text: string): boolean => /[.!。！]["')*]{0,3}$/.test(text.slice(-4));

export const endsInColon = (text: string): boolean => /[:：]\*{0,3}$/.test(text.slice(-4));

/** Whether `line` continues a line that was wrapped in mid-sentence. */
const continues = (before: string, line: string): boolean =>
  !isSentence(before) &&
  !endsInColon(before) &&
  !/^(?:\p{Extended_Pictographic}|\*\*|@)/u.test(line) &&
  (before.length > 70 || (before.length > 30 && /^[\p{Ll}`(]/u.test(line)));

/** Appends each part to the text before it, with a space, where `joins` says so. */
export const joinWhen = (
  parts: ReadonlyArray<string>,
  joins: (last: string, next: string, at: number) => boolean,
): ReadonlyArray<string> => {
  const joined: Array<string> = [];
  for (const [at, part] of parts.entries())
    joined.push(at > 0 && joins(joined.at(-1) ?? "", part, at) ? `${joined.pop()} ${part}` : part);
  return joined;
};

/** Groups only wrapped lines, because people also write one rule a line with no blank lines between. */
export const groupWrapped = (lines: ReadonlyArray<string>): ReadonlyArray<ReadonlyArray<string>> => {
  const groups: Array<Array<string>> = [];
  for (const [at, line] of lines.entries()) {
    if (at > 0 && continues(lines[at - 1] ?? "", line)) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return groups;
};

/** Labels that qualify the rule above them, as in "Why: ...". */
export const qualifyingLabel =
  /^(?:why|reasons?|rationale|because|applies(?: to| when)?|how to apply|scope|exceptions?|(?:checked|enforced|verified) by)$/i;

export const pointsForward = /\b(?:following|below|these)\b/i;

/** A text with none of these is probably not English, so our word lists cannot tell whether it forbids. */
export const commonEnglish = /\b(?:the|an?|is|are|to|of|and|in|on|for|with|that|this|it|we|uses?)\b/i;
