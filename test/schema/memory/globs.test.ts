import { expect, it } from "@effect/vitest";
import fc from "fast-check";
import picomatch from "picomatch";
import { globMatches } from "../../../src/schema/memory/globs.js";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

it("matches what picomatch does", () => {
  const joined = (parts, separator, maxLength) =>
    fc.array(parts, { minLength: 1, maxLength }).map((all) => all.join(separator));
  const name = joined(fc.constantFrom("a", "b", "a*", "*b", "?", "[ab]", "[!a]", "{a,bb}", "{b,{a,ab}}"), "", 3).filter(
    (one) => !one.includes("**"),
  );
  const glob = joined(fc.oneof(name, fc.constantFrom("*", "**")), "/", 3).filter((one) => !/\/\*\*$/.test(one));
  const path = joined(joined(fc.constantFrom("a", "b"), "", 3), "/", 4);
  fc.assert(
    fc.property(glob, path, (glob, path) => {
      const parents = path.split("/").map((_, at, names) => names.slice(0, at + 1).join("/"));
      expect(globMatches(glob, path)).toBe(parents.some((one) => picomatch.isMatch(one, glob, { posix: true })));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it.each([
  [`${"{,}".repeat(40)}x`, "x", true],
  [`${"{a,b}".repeat(40)}`, "a".repeat(40), true],
  [`${"*a".repeat(60)}*b`, "a".repeat(200), false],
  [`${"**/a/".repeat(30)}b`, "a/".repeat(1000), false],
  [`{${"a,".repeat(99)}`, "a", false],
])("ends on the glob %s", (glob, path, expected) => {
  expect(globMatches(glob, path)).toBe(expected);
});

const recalled = async (box, file) => contents((await box.json(["recall", "--file", file])).memories);

it.each(["[...slug]", "[[...opt]]", "[user-id]", "[id]"])("takes app/%s for the folder of that name", async (name) => {
  const box = sandbox();
  for (const folder of [name, "s", "d", "o"]) box.write(`app/${folder}/page.tsx`, "");
  expect((await box.json(["remember", "--path", `app/${name}/**/*.tsx`, "Guard it."])).warnings).toEqual([]);
  expect(await recalled(box, `app/${name}/page.tsx`)).toEqual(["Guard it."]);
  for (const folder of ["s", "d", "o"]) expect(await recalled(box, `app/${folder}/page.tsx`)).toEqual([]);
});

it("excludes with !, in recall and in review, and refuses globs that can match nothing", async () => {
  const box = sandbox();
  box.write("src/a.ts", "");
  const text = "Nothing in src/gen/ or elsewhere exports a default.";
  expect((await box.json(["remember", "--path", "**/*.ts", "--path", "!./src/gen/**", text])).warnings).toEqual([]);
  expect([await recalled(box, "src/a.ts"), await recalled(box, "src/gen/b.ts"), await box.json(["review"])]).toEqual([
    [text],
    [],
    [],
  ]);
  expect((await box.run(["remember", "--path", "!src/**", "Other."])).stderr).toContain("only excludes");
  expect((await box.run(["remember", "--path", "{a,b}".repeat(7), "Other."])).stderr).toContain("at most 100");
});
