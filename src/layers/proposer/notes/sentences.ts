const sentenceEnd = /`[^`]{0,200}`|(?<!\b(?:e\.g|i\.e|vs|cf|approx|incl))[.!?]["')]?(?= )|[。！？]/g;

export const sentencesOf = (text: string): ReadonlyArray<string> => {
  const ends = Array.from(text.matchAll(sentenceEnd))
    .filter(([found]) => !found.startsWith("`"))
    .map(({ index, 0: found }) => index + found.length);
  return [...ends, text.length].map((end, at) => text.slice(ends[at - 1] ?? 0, end).trim()).filter(Boolean);
};

export const isSentence = (text: string): boolean => /[.!。！]["')*]{0,3}$/.test(text.slice(-4));

export const endsInColon = (text: string): boolean => /[:：]\*{0,3}$/.test(text.slice(-4));

/** A line goes on with the one before it when that was wrapped in mid-sentence. */
const continues = (before: string, line: string): boolean =>
  !isSentence(before) &&
  !endsInColon(before) &&
  !/^(?:\p{Extended_Pictographic}|\*\*|@)/u.test(line) &&
  (before.length > 70 || (before.length > 30 && /^[\p{Ll}`(]/u.test(line)));

/** People also write one rule a line, with no blank lines between. */
export const unwrapped = (lines: ReadonlyArray<string>): ReadonlyArray<string> => {
  const joined: Array<string> = [];
  for (const [at, line] of lines.entries()) {
    joined.push(at > 0 && continues(lines[at - 1] ?? "", line) ? `${joined.pop()} ${line}` : line);
  }
  return joined;
};
