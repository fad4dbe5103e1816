import { expect, it } from "@effect/vitest";
import fc from "fast-check";
import { detailsOf } from "../../../src/schema/memory/details.js";
import { isMemory } from "../../../src/schema/memory.js";
import { trashEntry } from "../../../src/schema/stored.js";
import { record } from "../../support/records.js";

const isText = (value) => typeof value === "string";
const changesTo = (valid) =>
  fc.dictionary(fc.constantFrom(...Object.keys(valid), "pinned", "other"), fc.jsonValue({ maxDepth: 1 }), {
    maxKeys: 2,
  });
const holds = (valid, check) =>
  fc.assert(
    fc.property(changesTo(valid), (change) => check({ ...valid, ...change })),
    { seed: 3, numRuns: 500 },
  );

it("takes a record for a memory when its four fields are text, in the store and in the trash", () =>
  holds(record(1), (memory) => {
    const expected = [memory.id, memory.content, memory.category, memory.timestamp].every(isText);
    expect(isMemory(memory)).toBe(expected);
    expect(trashEntry.is({ memory, reason: "deleted", deletedAt: "", operation: "" })).toBe(expected);
  }));

it("takes a citation that has a commit and a hash for each file", () =>
  holds({ commit: "abcd", branch: "main", files: { "a.ts": "abcd" } }, (git) => {
    const { commit, files } = git;
    const hasHashes =
      files?.constructor !== Array && files !== null && typeof files === "object" && Object.values(files).every(isText);
    expect(detailsOf({ git }).git).toBe(isText(commit) && hasHashes ? git : undefined);
  }));

it("reads a field of the wrong type as absent", () => {
  const odd = { pinned: "yes", private: 1, paths: [7, "src/**"], when: "cache", notes: [], updatedAt: 5, was: {} };
  expect(detailsOf(odd)).toEqual({
    pinned: false,
    private: false,
    paths: ["src/**"],
    when: ["cache"],
    before: [],
    was: [],
  });
});
