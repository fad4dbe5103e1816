import { expect, it } from "@effect/vitest";
import { contents } from "../../support/records.js";
import { onTerminal, sandbox } from "../../support/sandbox.js";

const untidy = async () => {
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
    await box.run(["remember", ...args]);
  await box.run(["hook", "claude"], { input: JSON.stringify({ prompt: "friday", session_id: "s", cwd: box.cwd }) });
  box.write(
    `${box.store}.inbox`,
    JSON.stringify({ version: 1, suggestions: [{ content: "Use tabs.", category: "project" }] }),
  );
  return box;
};

it("lists by pin and by use", async () => {
  const box = await untidy();
  expect(contents(await box.json(["list", "--pinned"]))).toEqual(["Still being built."]);
  expect(await box.json(["list", "--unused"])).toHaveLength(3);
  expect((await box.json(["list", "--sort", "used"]))[0]).toMatchObject({
    content: "Deploys go out on Friday.",
    usedAt: expect.any(String),
  });
});

it("without a terminal, prints each question with commands that settle it", async () => {
  const box = await untidy();
  const questions = await box.json(["review"]);
  expect(questions.map(({ kind }) => kind)).toEqual(["suggestion", "similar", "gone", "unused"]);
  expect((await box.run(["review"])).stdout).toContain("To delete it: nanocoder-memory delete 0ld0ld00");
  for (const { choices } of questions.slice(1))
    await box.run(choices.at(-1).command.replaceAll("'", "").split(" ").slice(1));
  expect([(await box.json(["review"])).length, (await box.json(["list"])).length]).toEqual([1, 5]);
});

it("on a terminal, takes one key a step, and undoes a step", async () => {
  const box = await untidy();
  const { status } = await onTerminal(box, "review", [
    ["y = save it", "y"],
    ["keep the first", "u"],
    ["y = save it", "s"],
    ["keep the first", "1"],
    ["drop that glob", "u"],
    ["keep the first", "2"],
    ["drop that glob", "d"],
    ["k = keep it", "k"],
    ["That was all", "q"],
  ]);
  expect([status, contents(await box.json(["list"]))]).toEqual([
    0,
    ["Faxes go to the lobby.", "Deploys go out on Friday.", "Still being built."],
  ]);
  expect((await box.json(["review"])).map(({ kind }) => kind)).toEqual(["suggestion"]);
});
