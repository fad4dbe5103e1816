/** Builds a pattern from a list split at commas and line breaks. Apostrophes are optional: people omit them. */
export const alternatives = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*(?:,\s|\n)\s*/)
    .join("|")
    .replaceAll("'", "['’]?")})`;

export const anywhere = (list: string): RegExp => new RegExp(`\\b${alternatives(list)}(?!\\w)`, "i");

export const atStart = (list: string): RegExp => new RegExp(`^${alternatives(list)}(?![\\w'’])`, "i");
