import { expect, it } from "@effect/vitest";
import { scanNotes } from "../../../src/layers/proposer/notes/scan-notes.js";

const drafts = (notes, place) => scanNotes(notes, place).map(({ draft }) => draft);
const texts = (notes, place) => drafts(notes, place).map(({ content }) => content);

it.each([
  ["- ❌ Use floats.", ["❌ Use floats."]],
  ["## 禁止事項\n- Use floats.", ['Under "禁止事項": Use floats.']],
  [
    "**Never**\n- Use floats.\n\n**Always**\n- Use cents.",
    ['Under "Never": Use floats.', 'Under "Always": Use cents.'],
  ],
  [
    "## Never\n### In production\n- Push.\n## Git\n- Squash.",
    ['Under "Never > In production": Push.', 'Under "Git": Squash.'],
  ],
  ["<verboten>\n- Push.\n</verboten>\n- Squash.", ['Under "verboten": Push.', "Squash."]],
  ["<details>\n<summary>Never</summary>\n\n- Push.\n</details>", ['Under "Never": Push.']],
  ["- Jamais :\n  - forcer\n  - supprimer\n- Squash merges", ["Jamais: forcer", "Jamais: supprimer", "Squash merges"]],
  ["The following are banned.\n\n- Floats", ["The following are banned. Floats"]],
  ["Never:\nforce push\nskip hooks", ["Never: force push", "Never: skip hooks"]],
  ["Run the tests with:\n\n```sh\nmake test\n```", ["Run the tests with: `make test`"]],
  ["| Do | Don't |\n|-|-|\n| cents | floats |\n| UTC | |", ["Do: cents; Don't: floats", "Do: UTC"]],
  [
    "- Keep the handlers thin, with all\n  logic in **services**.",
    ["Keep the handlers thin, with all logic in services."],
  ],
  ["-\u00a0Use tabs.", ["Use tabs."]],
  ["**Never**\n\n**In production**\n- Push.", ['Under "Never > In production": Push.']],
  ["> [!IMPORTANT]\n> Always run migrations first.", ["Always run migrations first."]],
  ["# CLAUDE.md\r\n\r\n\u001b[32m- Use tabs.\u001b[0m\r\n", ["Use tabs."]],
])("%j means alone what it meant in place", (notes, expected) => expect(texts(notes)).toEqual(expected));

it.each([
  "Lint only src/**/*.ts and lib/**/*.js",
  "Accept *args and **kwargs in __init__",
  "Wait 2**attempt or 3**n seconds",
  "Routes look like /users/{id}",
  "<Table> comes from the design package.",
  "WARNING: never run it twice.",
  ">= 90% coverage is required.",
])("%j is proposed unchanged", (line) => expect(texts(`- ${line}`)).toEqual([line]));

it.each([
  "[![build](https://example.com/b.svg)](https://example.com)",
  "- [Testing](#testing)\n- https://example.com\n- See the section above.",
  "@rules.md",
  "```sh\nmake all the things\n```",
  "<!-- a comment\n\nthat goes on. -->",
  "- The token is FAKEtoken123",
  "> ".repeat(20_000),
])("no fact %#", (notes) => expect(texts(notes)).toEqual([]));

it.each([
  ['paths:\n  - "api/**"\n  - **/*.sql', ["api/**", "**/*.sql"]],
  ["description: >\n  Old code: keep out.\nglobs: *.{ts,tsx}, legacy/**", ["**/*.{ts,tsx}", "legacy/**"]],
  ['applyTo: "**"', undefined],
])("front matter %j gives the paths", (yaml, paths) => {
  expect(drafts(`---\n${yaml}\n---\n- Use tabs.`).map((draft) => [draft.content, draft.paths])).toEqual([
    ["Use tabs.", paths],
  ]);
});

it("names a package in the text and the paths", () => {
  const paths = ["packages/web/**"];
  expect(drafts("## packages/web\n- Use Vitest.", { matchesFile: (glob) => glob === paths[0] })).toMatchObject([
    { content: 'Under "packages/web": Use Vitest.', paths },
  ]);
  expect(drafts("- Use Vitest.", { folder: "packages/web" })).toMatchObject([
    { content: "In packages/web: Use Vitest.", paths },
  ]);
});

it("drops only the title of a whole project's notes", () => {
  const notes = "# Shop\n## A\n- One.\n## B\n- Two.\n## C\n- Three.";
  expect(texts(notes, { file: "AGENTS.md" })[0]).toBe('Under "A": One.');
  expect(texts(notes, { file: ".cursor/rules/banned.mdc" })[0]).toBe('Under "Shop > A": One.');
});
