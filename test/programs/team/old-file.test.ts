import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { clone, fact, follower, secret } from "./clone.js";

const oldFile = ".nanocoder-memory.jsonl";
const header = { format: "nanocoder-memory", version: 1 };
const holding = (...lines) => ({
  [oldFile]: [header, ...lines].map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""),
});
const hasOldFile = (box) => existsSync(join(box.cwd, oldFile));
const twoTexts = ["<<<<<<< a", { id: "a1", content: fact }, "=======", { id: "a1", content: "Use tabs." }, ">>>>>>> b"];

it("is announced, and read once followed, without its bad lines, which also stop a conversion", async () => {
  const box = clone(holding("oops", { content: secret }, { id: "d", deleted: true }, ...twoTexts));
  expect((await box.prompt("deploys")).notice).toContain(oldFile);
  expect(await box.said("team", "on")).toContain("team convert");
  expect(await box.listed()).toEqual([fact, "Use tabs."]);
  expect(await box.said("team", "convert")).toContain(`${oldFile}:2`);
  expect(box.git("status", "-s")).toBe("");
});

it.each([[[]], [["--global"]]])("is imported %j", async (flags) => {
  const box = clone(holding(...twoTexts));
  await box.run(["import", ...flags, oldFile]);
  expect(await box.listed(...flags)).toEqual([fact, "Use tabs."]);
});

it("is converted with every text, category, cue, pin, hash and unknown field", async () => {
  const kept = {
    content: "Sums:\n# in a.go",
    category: "architecture",
    paths: ["a.go"],
    when: ["refund"],
    before: ["git tag"],
    pinned: true,
  };
  const git = { commit: "c".repeat(40), files: { "a.go": "d1903487".repeat(5) } };
  const box = await follower({ "a.go": "", ...holding({ ...kept, git, ticket: "OPS-12" }, ...twoTexts) });
  expect(await box.said("team", "convert")).toContain("Teammates must upgrade");
  expect(await box.json(["list", "--pinned"])).toMatchObject([kept]);
  expect(box.teamText()).toMatch(/a\.go@d1903487.*ticket: OPS-12/);
  expect([await box.listed(), hasOldFile(box)]).toEqual([[fact, kept.content, "Use tabs."], false]);
  expect(await box.said("team", "convert")).toContain("nothing to convert");
});

it.each([
  [["edit", "a1", "Never on Friday."], "- Never on Friday. <!-- ticket: OPS-12 -->\n- Use tabs.\n"],
  [["delete", "a1"], "- Use tabs.\n"],
])("is converted first by %j", async (args, text) => {
  const box = await follower(holding({ id: "a1", content: fact, ticket: "OPS-12" }, { content: "Use tabs." }));
  expect(await box.said(...args)).toContain("Teammates must upgrade");
  expect([box.teamText(), hasOldFile(box)]).toEqual([text, false]);
});

it("gives the right memory back from an edit, though its line has moved", async () => {
  const box = await follower(holding({ id: "a1", content: fact }, { content: "Use tabs." }));
  const { memory } = await box.json(["edit", "--pin", "a1"]);
  expect(await box.json(["list", "--pinned"])).toMatchObject([{ id: memory.id, content: fact }]);
});
