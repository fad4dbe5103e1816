import type { Category } from "../../schema/memory.js";

/** First match wins. */
export const categoryWords: ReadonlyArray<readonly [Category, RegExp]> = [
  [
    "bugFix",
    /\b(?:bugs?|buggy|(?:bug|hot)?fix(?:e[sd])?|regressions?|fail(?:ures?|ed|ing|s)|flak(?:es?|y|iness)|crash(?:e[sd])?|workarounds?|known issues?|root cause|race conditions?|deadlock(?:s|ed)?)\b/i,
  ],
  ["refactor", /\b(?:refactor(?:s|ed|ing)?|migrat(?:e[sd]?|ing|ions?)|rewrit(?:es?|ing|ten)|rewrote)\b/i],
  [
    "todo",
    /\b(?:to-?dos?|follow[ -]?ups?|(?<!\b(?:or|and|seconds|minutes|hours|days) )later|defer(?:s|red)?|unresolved|postponed|parked|backlog|on hold|still needs?|not yet)\b/i,
  ],
  [
    "architecture",
    /\b(?:architectur(?:es?|al)|adapters?|middlewares?|providers?|databases?|storage|schemas?|abstractions?|microservices?|monorepo|monolith)\b/i,
  ],
  [
    "codingStyle",
    /\b(?:styles?|conventions?|format(?:s|ting|ted|ters?)?|naming|(?:camel|snake|kebab|pascal)[ _-]?case|lint(?:s|ers?|ing)?|eslint|prettier|indent(?:s|ed|ation)?|semicolons?|(?:single|double) quotes)\b/i,
  ],
];
