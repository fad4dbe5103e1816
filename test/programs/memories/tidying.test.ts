import { expect, it } from "@effect/vitest";
import { contents } from "../../support/records.js";
import { onTerminal, sandbox } from "../../support/sandbox.js";

const untidy = () => {
  const box = sandbox();
  const old = {
    id: "0ld0ld00",
    content: "Faxes go to the lobby.",
    category: "project",
    timestamp: "2020-01-01T00:00:00Z",
  };
  box.write(box.store, JSON.stringify([old]));
  box.commit();
  box.git("checkout", "-qb", "next");
  box.write("next/a.ts", "");
  box.commit();
  box.git("checkout", "-q", "main");
  for (const args of [
    ["Deploys go out on Monday."],
    ["Deploys go out on Friday."],
    ["--path", "legacy/**", "Keep out of there."],
    ["--pin", "--path", "next/**", "Still being built."],
  ])
    box.run(["remember", ...args]);
  box.run(["hook", "claude"], { input: JSON.stringify({ prompt: "friday", session_id: "s", cwd: box.cwd }) });
  box.write(
    `${box.store}.inbox`,
    JSON.stringify({ version: 1, suggestions: [{ content: "Use tabs.", category: "project" }] }),
  );
  return box;
};

it("lists by pin and by use", () => {
  const box = untidy();
  expect(contents(box.json(["list", "--pinned"]))).toEqual(["Still being built."]);
  expect(box.json(["list", "--unused"])).toHaveLength(3);
  expect(box.json(["list", "--sort", "used"])[0]).toMatchObject({
    content: "Deploys go out on Friday.",
    usedAt: expect.any(String),
  });
});

it("without a terminal, prints each question with commands that settle it", () => {
  const box = untidy();
  const questions = box.json(["review"]);
  expect(questions.map(({ kind }) => kind)).toEqual(["suggestion", "similar", "gone", "unused"]);
  expect(box.run(["review"]).stdout).toContain("To delete it: nanocoder-memory delete 0ld0ld00");
  for (const { choices } of questions.slice(1)) box.run(choices.at(-1).command.replaceAll("'", "").split(" ").slice(1));
  expect([box.json(["review"]).length, box.json(["list"]).length]).toEqual([1, 5]);
});

it("on a terminal, takes one key a step, and undoes a step", async () => {
  const box = untidy();
  const { status } = await onTerminal(box, "review", [
    ["y = save it", "y"],
    ["keep the first", "u"],
    ["y = save it", "s"],
    ["keep the first", "1"],
    ["drop those globs", "u"],
    ["keep the first", "2"],
    ["drop those globs", "d"],
    ["k = keep it", "k"],
    ["That was all", "q"],
  ]);
  expect([status, contents(box.json(["list"]))]).toEqual([
    0,
    ["Faxes go to the lobby.", "Deploys go out on Friday.", "Still being built."],
  ]);
  expect(box.json(["review"]).map(({ kind }) => kind)).toEqual(["suggestion"]);
});
