/** A list, split at each comma and space, as a pattern for any entry. An entry is a pattern too, to cover its endings. */
export const anyOf = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*,\s+/)
    .join("|")})`;
