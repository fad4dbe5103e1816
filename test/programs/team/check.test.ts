import { expect, it } from "@effect/vitest";
import { onTerminal } from "../../support/sandbox.js";
import { clone, conflict, fact, file, follower, secret } from "./clone.js";

it("passes sound notes, with globs for ignored paths and keys that are not ours", async () => {
  const box = clone({
    ".gitignore": "dist/\n.env\n",
    "web/AGENTS.md": "- Use tabs.\n",
    [file]: `- ${fact} <!-- paths: dist/**, .env, web/**; owner: ops -->\n`,
  });
  expect(await box.run(["check"])).toMatchObject({ status: 0, stdout: expect.stringContaining("2 memories") });
});

it("fails with the file and line of each fault, without team on, and never prints a secret", async () => {
  const lines = [
    "- A. <!-- paths: gone/** -->",
    `- ${secret}`,
    "- B. <!-- wen: x -->",
    "- C. <!-- checked: gone.go@d1903487 -->",
  ];
  const box = clone({ [file]: `${lines.join("\n")}\n${conflict}` });
  const { status, stdout, stderr } = await box.run(["check"]);
  expect([status, stdout.match(/^\S+:\d+/gm)]).toEqual([1, [1, 2, 3, 4, 5].map((line) => `${file}:${line}`)]);
  expect(stdout + stderr).not.toContain("FAKE");
  const { problems } = await box.json(["check"]);
  expect(problems.map(({ kind }) => kind)).toEqual(["glob", "secret", "key", "checked", "conflict"]);
});

it("offers a renamed folder's new glob in check, status and review, where one key takes it", async () => {
  const rules = (glob) => `---\npaths: ${glob}\n---\n- Amounts are whole cents.\n- Entries are never updated.\n`;
  const box = await follower({ "ledger/sum.go": "package ledger\n", [file]: rules("ledger/**") });
  box.git("branch", "other");
  box.git("mv", "ledger", "books");
  box.commit();
  for (const command of ["check", "status", "review"])
    expect(await box.said(command)).toMatch(/rules\.md:2: The glob ledger\/\*\* .* books\/\*\*/);
  await onTerminal(box, "review", [
    ["use books/**", "r"],
    ["That was all", "q"],
  ]);
  expect(box.read(file)).toBe(rules("books/**"));
  expect((await box.run(["check"])).status).toBe(0);
});

it("gives the new path of a checked file that was renamed", async () => {
  const box = await follower({ "ledger/sum.go": "package ledger\n" });
  await box.save("--team", "Amounts are rounded in ledger/sum.go.");
  box.commit();
  box.git("mv", "ledger", "books");
  box.commit();
  expect(await box.said("check")).toContain("may now be books/sum.go");
  const [{ choices }] = await box.json(["review"]);
  expect(choices[0].command).toContain("rounded in books/sum.go.");
});
