import { expect, it } from "@effect/vitest";
import { passagesOf } from "../../../src/layers/markdown/passages.js";

const fence = "```sh\ngit push\n```";
const table = "| a | b |\n|-|-|\n| c | d |";
const passage = (notes, text) => passagesOf(notes).find((one) => one.text === text);
const nested = (depth) => Array.from({ length: depth }, (_, at) => `${"  ".repeat(at)}- L${at}`).join("\n");

it.each([
  `Never:\n- A\n${fence}\n- B`,
  `Never:\n1. A\n${fence}\n${fence}\n2. B`,
  `Never:\n- A\n  - C\n${fence}\n- D\n${fence}\n- B`,
])("%j carries its lead-in past the code, which does not take it", (notes) => {
  expect(passage(notes, "B")).toMatchObject({ leadIns: ["Never"], doubtfulLeadIn: undefined });
  expect(passage(notes, "git push").leadIns).toEqual([]);
});

it.each([
  ["Never:\n- A\n\nThis matters.\n\n- B", "Never"],
  ["Never:\n- A\n\n> Ask first.\n\n- B", "Never"],
  [`Never:\n- A\n\n${table}\n\n- B`, "Never"],
  [`Never:\n- A\n\nFor example:\n${fence}\n- B`, "Never"],
  [`Never:\n1. A\n${fence}\n- B`, "Never"],
  [`These are banned.\n- A\n${fence}\n- B`, "These are banned."],
  [`- Never:\n  - A\n${fence}\n  - B`, "Never"],
  ["1. Never:\n- A\n- B", "Never"],
  ["- Never:\n- A\n- B", "Never"],
  ["Never:\n\nIn Postgres:\n- A\n\nIn Redis:\n- B", "Never"],
  ["Never:\n\nOn staging:\n\nIn Postgres:\n- B", "Never"],
  ["You must never:\n### Postgres\n- B", "You must never"],
  ["# Shop\nYou must never\n## Postgres\n- B", "You must never"],
  ["These are banned.\n### Postgres\n- B", "These are banned."],
  ["Avoid the following.\n- A\n\nAsk why.\n\n- B", "Avoid the following."],
  ["You must never\n### Postgres\n- B", "You must never"],
  ["## Rules\n禁止：\n### Postgres\n- A\n### Redis\n#### Keys\nB", "禁止"],
  ["### Rules\nNiemals:\n### Postgres\n- B", "Niemals"],
  ["Jamais :\n\n**Postgres**\n- A\n\n**Redis**\n**Keys**\n- B", "Jamais"],
  ["**Never**\n### Postgres\n- B", "Never"],
  ["**Never do these.**\n### Postgres\n- B", "Never do these."],
  ["**Never**\n**Frontend**\n- A\n\n**Backend**\n- B", "Never"],
  ["**Never**\n**Frontend**\n- A\n**Backend**\n- B", "Never"],
  ["**Never**\n**Frontend**\n**React**\n- A\n\n**Backend**\n- B", "Never"],
])("in %j, B may be under %j", (notes, lead) => {
  expect(passage(notes, "B").doubtfulLeadIn).toBe(lead);
});

it.each([
  "Never:\n- A\n\nAlways:\n- B",
  "Never:\n- A\n\nB",
  `Never:\n- A\n${fence}\n## Git\n- B`,
  "We use Go.\n- A\n\nWe use Vue.\n- B",
  "We use Go.\n### Tests\n- B",
  "# Shop\nA shop for hats\n## Tests\n- B",
  "## Rules\nNever:\n### Postgres\n- A\n## Git\n- B",
  "**Never**\n**Frontend**\n- B",
  "**Never**\n**Frontend**\n- A\n## Git\n- B",
  "**Never**\n- A\n\n**Always**\n- B",
  "- Never:\n  - A\n- B",
  `1. Run:\n${fence}\n2. B`,
  "<bad>\nNever:\n- A\n\n</bad>\n- B",
])("in %j, B is not in doubt", (notes) => expect(passage(notes, "B").doubtfulLeadIn).toBeUndefined());

it.each(["**Always**\n- A\n**Never**\n- B", "Always:\n- A\nNever:\n- B"])(
  "%j needs no blank line before its second list",
  (notes) => {
    const { headings, leadIns } = passage(notes, "B");
    expect([...headings.map(({ text }) => text), ...leadIns]).toEqual(["Never"]);
    expect(passage(notes, "A")).toBeDefined();
  },
);

it.each([11, 12, 13, 30])("a list nested %i deep is read whole, and so is the rest", (depth) => {
  const notes = `Never:\n${nested(depth)}\n- B\n\n## Git\n- Squash.`;
  const above = Array.from({ length: depth - 1 }, (_, at) => `L${at}`);
  expect(passage(notes, `L${depth - 1}`)).toMatchObject({ kind: "item", leadIns: ["Never", ...above] });
  expect(passage(notes, "B").leadIns).toEqual(["Never"]);
  expect(passage(notes, "Squash.")).toMatchObject({ headings: [{ text: "Git" }], leadIns: [] });
});

it("an item under too many lead-ins to carry is in doubt", () => {
  const { leadIns, doubtfulLeadIn } = passage(`Never:\n${nested(200)}`, "L199");
  expect([leadIns.length, leadIns[0], doubtfulLeadIn]).toEqual([32, "Never", "L31"]);
});

it.each(["- ", "> ", "> - "])("the rest is read after 50,000 of %j", (unit) =>
  expect(passagesOf(`${unit.repeat(50_000)}A\n\nB`).at(-1).text).toBe("B"),
);
