/** Turns a list of regex fragments, separated by a comma and a space, into one pattern that matches any of them. */
export const anyOf = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*,\s+/)
    .join("|")})`;
