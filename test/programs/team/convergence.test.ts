import { expect, it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { afterChange } from "../../../src/programs/team/own-entries.js";
import { entryOfLine, planSync } from "../../../src/programs/team/plan.js";
import { applyChange } from "../../../src/schema/memory/changes.js";
import { revised } from "../../../src/schema/memory/versions.js";
import { readSharedLines } from "../../../src/schema/team/read-lines.js";
import { writeSharedLines } from "../../../src/schema/team/write-lines.js";

import { runs } from "../../support/sweeps.js";

// A commit is the file's text. A merge takes the lines that both have, and puts the rest between git's markers.
const merge = (ours, theirs) => {
  const [a, b] = [ours, theirs].map((text) => text.split("\n"));
  const only = (lines, others) => lines.filter((line) => !others.includes(line));
  return [
    ...a.filter((line) => b.includes(line)),
    "<<<<<<< HEAD",
    ...only(a, b),
    "=======",
    ...only(b, a),
    ">>>>>>> theirs",
  ].join("\n");
};

const play = (steps) => {
  const people = [2020, 2026, 2031].map((year) => ({
    now: `${year}-01-01T00:00:00.000Z`,
    live: [],
    trash: [],
    state: { revisions: {}, deleted: [] },
    file: "",
  }));
  const commits = [""];
  const owed = new Set();
  const apply = (person, change) => {
    const { memories, displaced } = applyChange(person.live, change);
    Object.assign(person, { live: memories, trash: [...person.trash, ...displaced] });
  };
  const act = (person, change) => {
    apply(person, change);
    person.state = afterChange(person.state, change);
  };
  const sync = (person, writes = 3) => {
    const lines = readSharedLines("file", person.file).right;
    expect(lines.bad).toEqual([]);
    const plan = planSync(person, lines.lines.map(entryOfLine), person.now);
    apply(person, plan);
    if (writes > 1) person.file = writeSharedLines(person.file, plan.entries, []);
    if (writes > 2) person.state = plan.state;
    commits.push(person.file);
  };
  const given = new Set();
  for (const [at, [who, move, pick]] of steps.entries()) {
    const person = people[who];
    const memory = person.live[pick % person.live.length];
    const text = pick % 3 === 0 ? `Common fact ${pick % 2}.` : `Fact ${at}.`;
    const isFree = person.live.every(({ content }) => content !== text);
    if (move === "add" && isFree) {
      act(person, { append: [{ id: `id${pick}x${at}`, content: text, category: "project", timestamp: person.now }] });
      owed.add(text);
    } else if (move === "edit" && memory && isFree) {
      act(person, { put: [revised(memory, { ...memory, content: text }, person.now)] });
      given.add(memory.content);
      owed.add(text);
    } else if (move === "delete" && memory) {
      act(person, { remove: [memory] });
      given.add(memory.content);
    } else if (move === "cue" && memory) act(person, { put: [{ ...memory, when: [`word${at}`], pinned: true }] });
    else if (move === "checkout") person.file = commits[pick % commits.length];
    else if (move === "merge") person.file = merge(person.file, people[pick % 3].file);
    else if (move === "killed") sync(person, 1 + (pick % 2));
    if (["sync", "merge", "checkout"].includes(move)) sync(person);
  }
  let main = people.map(({ file }) => file).reduce(merge);
  for (const person of [...people, ...people, ...people]) {
    person.file = main;
    sync(person);
    main = person.file;
  }
  return { people, main, owed: [...owed].filter((text) => !given.has(text)) };
};

const moves = ["add", "edit", "edit", "delete", "cue", "sync", "merge", "merge", "checkout", "killed"];
const step = FastCheck.tuple(FastCheck.nat(2), FastCheck.constantFrom(...moves), FastCheck.nat(50));

it("three people converge, and lose no text that nobody deleted or edited", () => {
  FastCheck.assert(
    FastCheck.property(FastCheck.array(step, { minLength: 10, maxLength: 80, size: "max" }), (steps) => {
      const { people, main, owed } = play(steps);
      const [first, ...others] = people.map(({ live }) =>
        live.map(({ id, content, when }) => `${id} ${content} ${when}`).sort(),
      );
      expect([others, people.map(({ file }) => file)]).toEqual([
        [first, first],
        [main, main, main],
      ]);
      const texts = people[0].live.map(({ content }) => content);
      expect(texts).toEqual(expect.arrayContaining(owed));
      expect(new Set(texts).size).toBe(texts.length);
    }),
    { seed: 13, numRuns: runs(300) },
  );
});
