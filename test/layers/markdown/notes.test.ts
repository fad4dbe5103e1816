import { expect, it } from "@effect/vitest";
import { draftsIn, parseMarkdown } from "../../../src/layers/markdown/parse.js";

const drafts = (notes, place) => draftsIn(notes, { file: "", ...place }).map(({ draft }) => draft);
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
  ["- Jamais :\n  - forcer\n  - supprimer\n- Squash merges", ["Jamais :\n- forcer\n- supprimer", "Squash merges"]],
  ["The following are banned.\n\n- Floats", ["The following are banned. Floats"]],
  ["Never:\nforce push\nskip hooks", ["Never:\nforce push\nskip hooks"]],
  ["Run the tests with:\n\n```sh\nmake test\n```", ["Run the tests with:\n```sh\nmake test\n```"]],
  ["| Do | Don't |\n|-|-|\n| cents | floats |\n| UTC | |", ["Do: cents; Don't: floats", "Do: UTC"]],
  [
    "- Keep the handlers thin, with all\n  logic in **services**.",
    ["Keep the handlers thin, with all logic in **services**."],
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
  "- [Testing](#testing)\n- https://example.com",
  "@rules.md",
  "[![npm][image]][url]\n[![ci][11]][1]",
  "[image]: https://example.com/a/long/path/to/the/badge/of/the/last/build/on/main.svg\n[url]: ./docs/a.md",
  '<a name="top"></a>\n\n- <img alt="Logo" src="logo.png">',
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

it.each([
  ["- Run this first:\n  ```sh\n  make db\n  ```\n- Squash.", ["Run this first:\n```sh\nmake db\n```", "Squash."]],
  ["- Run this first.\n```sh\nmake db\n```\n- Squash.", ["Run this first.\n```sh\nmake db\n```", "Squash."]],
  ["## Commits\n\n```\ntype: subject\n\n# body\n```", ['Under "Commits": ```\ntype: subject\n\n# body\n```']],
  ["- Keep handlers\n  thin.\n- Keep tests\nquick.", ["Keep handlers thin.", "Keep tests quick."]],
  [
    "Retry when both hold:\n\n- it is a read\n- it timed out",
    ["Retry when both hold:\n- it is a read\n- it timed out"],
  ],
  ["- Retry when both hold:\n  - a read\n  - a timeout", ["Retry when both hold:\n- a read\n- a timeout"]],
  ["| Use cents | Use UTC |\n|-|-|", ["Use cents; Use UTC"]],
  ["- Squash\n- ```\n  <a>\n  ```\n- 1. Tag", ["Squash", "```\n<a>\n```", "1. Tag"]],
  ["- See the section above.", ["See the section above."]],
])("%j is read in whole rules", (notes, expected) => expect(texts(notes)).toEqual(expected));

it.each([
  ["", "\n"],
  ["", "\n\n"],
  ["- ", "\n"],
])("a heading over labelled lines is one rule, with %j before and %j between them", (bullet, gap) => {
  const body = (n) => [`**Why:** reason ${n}.`, `**Applies to:** part ${n}.`, `**Checked by:** test ${n}.`];
  const numbers = [1, 2, 3, 4, 5, 6, 7];
  const lines = (n) => body(n).map((line) => bullet + line);
  const notes = numbers.map((n) => `## Rule ${n}\n\n${lines(n).join(gap)}\n`).join("\n");
  expect(texts(notes)).toEqual(numbers.map((n) => `Rule ${n}: ${lines(n).join("\n")}`));
});

it.each([
  [".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: "api/**/*.ts"', "paths", ["api/**/*.ts"]],
  [".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: ["*.ts", "db/*"]', "paths", ["**/*.ts", "db/*"]],
  [".kiro/steering/a.md", "inclusion: manual", "manual", []],
  [".windsurf/rules/a.md", "trigger: manual\nglobs: *.ts", "manual", []],
  [".windsurf/rules/a.md", "trigger: always_on\nglobs: *.ts", "always", []],
  [".agents/memory/a.md", 'paths: "**"', "paths", ["**"]],
])("%s with %j applies by %s", (file, yaml, trigger, globs) => {
  expect(parseMarkdown(`---\n${yaml}\n---\n- Use tabs.`, { file })).toMatchObject({ trigger, globs });
});

it("takes each cue from the nearest place that gives it", () => {
  const notes = `---\npaths: a/**\nwhen: tax\n---\n- One. <!-- when: refund, fee -->\n## B\n<!-- paths: b/*.{sh,yml}; before: git tag -->\n\nTwo.`;
  expect(drafts(notes).map(({ paths, when, before }) => [paths, when, before])).toEqual([
    [["a/**"], ["refund", "fee"], undefined],
    [["b/*.{sh,yml}"], ["tax"], ["git tag"]],
  ]);
});
