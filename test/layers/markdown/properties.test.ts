import { expect, it } from "@effect/vitest";
import { Either } from "effect";
import fc from "fast-check";
import { rulesIn } from "../../../src/layers/markdown/parse.js";
import { toMarkdownFile, withMemory, withoutMemories } from "../../../src/layers/markdown/write.js";
import { checkContent } from "../../../src/schema/memory/content.js";
import { checkCues, cueFields, cuesOf } from "../../../src/schema/memory/cues.js";
import { runs } from "../../support/sweeps.js";

const place = { file: ".agents/memory/a.md" };
const read = (markdown) => rulesIn(markdown, place).map(({ memory }) => memory.fields);
const holds = (property) => fc.assert(property, { seed: 1, numRuns: runs(1000) });

const marks = fc.constantFrom(
  ...["\n", "\n", "\n\n", " ", " ", "  ", "    ", "\t", "\u00a0", "\u2028", "\ufeff", "Never", "use tabs", "é", "禁止"],
  ...[
    "# ",
    "- ",
    "1. ",
    "> ",
    "•",
    "```",
    "~~~",
    "`",
    "---",
    "===",
    "|",
    "|-|",
    "**",
    "*",
    "<!--",
    "-->",
    "<a>",
    "</a>",
  ],
  ...[
    "<<<<<<< a",
    "=======",
    ">>>>>>> b",
    "Why: ",
    "when: x",
    "memory",
    "@a.md",
    "[a](b)",
    "[a]: b",
    "https://a.example",
  ],
  ...[":", ";", ",", ".", '"', "'", "\\", "{", "}", "!", "/", "1", "null"],
);
const soup = (maxLength) => fc.array(marks, { minLength: 1, maxLength }).map((parts) => parts.join(""));
const accepted = (arbitrary, check) => arbitrary.map(check).filter(Either.isRight).map(Either.getOrThrow);
const text = accepted(fc.oneof(soup(4), soup(14), fc.string({ unit: "grapheme" })), (one) => checkContent(one));
const cueList = fc.array(soup(4), { maxLength: 2 });
const cues = accepted(fc.record({ paths: cueList, when: cueList, before: cueList }), (all) => checkCues(all, ""))
  .map(cueFields)
  // A stored cue is a clean one, which cleaning again leaves as it is.
  .filter((all) => JSON.stringify(Either.getOrNull(Either.map(checkCues(all, ""), cueFields))) === JSON.stringify(all));
const memory = fc
  .tuple(text, fc.oneof(fc.constant({}), cues), fc.constantFrom("project", "todo"), fc.boolean())
  .map(([content, own, category, pinned]) => ({ content, category, pinned, ...own }));
const essentials = (one) => ({ content: one.content, category: one.category, pinned: !!one.pinned, ...cuesOf(one) });

it("any memory is read as it was written, alone or among others", () =>
  holds(
    fc.property(fc.array(memory, { minLength: 1, maxLength: 4 }), (memories) => {
      const markdown = toMarkdownFile(memories.map((one) => ({ memory: one })));
      expect(read(markdown).map(essentials)).toEqual(memories.map(essentials));
    }),
  ));

/** Each shape is one rule. "W" stands for a word that no other place has. */
const rule = fc.constantFrom(
  "- W W.",
  "* W W. <!-- when: tax; owner: ana -->",
  "1. W W\n   W.",
  "- W:\n  - W\n  - W",
  "- W.\n  ```sh\n  W\n\n  W\n  ```",
  "- W.\n  <!-- when: tax -->",
  "We W the W.",
  "We W:\n- W\n- W\n\n## Next",
  "> We W the W.",
);
const numbered = (markdown) => {
  let count = 0;
  return markdown.replace(/W\b/g, () => `w${count++}x`);
};
const file = fc
  .record({
    rules: fc.array(rule, { minLength: 2, maxLength: 5 }),
    nth: fc.nat(),
    start: fc.constantFrom("", "\ufeff"),
    head: fc.constantFrom("", "---\npaths: a/**\n---\n", "# Title  \n\n"),
    ending: fc.constantFrom("\n", "\r\n"),
    hasLastBreak: fc.boolean(),
  })
  .map(({ rules, nth, start, head, ending, hasLastBreak }) => {
    const at = nth % rules.length;
    const marked = rules.with(at, rules[at].replace(/^[\s\S]*?(?=\n\n##|$)/, "§$&§")).join("\n\n");
    const whole = numbered(start + head + marked + (hasLastBreak ? "\n" : "")).replaceAll("\n", ending);
    const [before, own, after] = whole.split("§");
    return { at, before, after, ending, markdown: before + own + after };
  });

it("removing a memory changes no other byte, and no other memory", () =>
  holds(
    fc.property(file, ({ at, before, after, ending, markdown }) => {
      const memories = read(markdown);
      const changed = withoutMemories(markdown, place, new Set([memories[at].id]));
      expect(changed).toBe(before + after.slice(ending.length));
      expect(read(changed).map(essentials)).toEqual(memories.toSpliced(at, 1).map(essentials));
    }),
  ));

it("editing a memory changes no other byte, and no other memory", () =>
  holds(
    fc.property(file, memory, ({ at, before, after, markdown }, wanted) => {
      const memories = read(markdown);
      const changed = withMemory(markdown, place, { ...wanted, id: memories[at].id }, wanted.content);
      expect([changed?.slice(0, before.length), changed?.slice(changed.length - after.length)]).toEqual([
        before,
        after,
      ]);
      const { rule, memory: edited } = rulesIn(changed, place)[at];
      expect(essentials({ ...edited.fields, content: rule.text })).toEqual(essentials(wanted));
      expect(read(changed).toSpliced(at, 1).map(essentials)).toEqual(memories.toSpliced(at, 1).map(essentials));
    }),
  ));

const line = fc.constantFrom(
  ...["", "", "", "## Heading", "***", "<!-- aside -->", "```", "  ```", "<details>", "</details>", "<div>W</div>"],
  ...["W W.", "W W:", "W W", "Why: W.", "**W W.**", "**W:** W", "- W", "- W:", "  - W", "1. W", "    W", "  W", "> W"],
  ...["| W | W |", "| a | b |\n|-|-|\n| W | W |", "| a |\n|-|\n| `W|W` | W |", "- W <!-- aside --> W", "• W", "-", ">"],
  ...["W [W](https://a.example/W):", "W ![W](a.png)", "- ## Heading\n  W", "> ## Heading\n> W", "<p>W<br>W</p>"],
);

it("no word of a document is lost", () =>
  holds(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      // A lone "-" under text would make that text a heading.
      const markdown = numbered(lines.join("\n")).replace(/^-$/gm, "\n-");
      const kept = read(markdown).map(({ content }) => content);
      const lost = (markdown.match(/w\d+x/g) ?? []).filter((word) => !kept.some((one) => one.includes(word)));
      expect(lost, markdown).toEqual([]);
    }),
  ));
