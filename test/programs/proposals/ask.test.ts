import { describe, expect, it } from "@effect/vitest";
import { Effect, TestClock } from "effect";
import { accept, deleteMemory, discardProposals, propose, remember } from "../../../src/index.js";
import { listMemories } from "../../../src/programs/memories/list.js";
import { choose, openQuestions } from "../../../src/programs/proposals/review.js";
import { answerQuestion, questionFor } from "../../../src/programs/proposals/suggest.js";
import { Proposals } from "../../../src/services/Proposals.js";
import { inMemoryCli } from "../../support/in-memory-cli.js";
import { contents, diskWith, record } from "../../support/records.js";

const rule = "Amounts are whole cents.";
const ask = (text, options = {}) => questionFor(text, options, (message) => message);
const tagOf = (text, options = {}) => Effect.map(ask(text, options), ({ _tag }) => _tag);
const tagsOf = (...numbers) => Effect.forEach(numbers, (n) => tagOf(`Queue ${n} is durable.`));
const waiting = Effect.flatMap(Proposals, ({ suggestions }) => Effect.map(suggestions, contents));

const holding = (name, memories, body) =>
  it.effect(name, () => {
    const disk = diskWith(memories);
    return Effect.provide(
      Effect.gen(() => body(disk)),
      disk.layer(),
    );
  });

holding("asks three times in any hour, and leaves the rest in the inbox", [], function* () {
  yield* tagsOf(1);
  yield* TestClock.adjust("59 minutes");
  expect(yield* tagsOf(2, 3, 4)).toEqual(["Question", "Question", "AskedEnough"]);
  expect(yield* waiting).toHaveLength(4);
  yield* TestClock.adjust("1 minute");
  expect(yield* tagsOf(5, 6)).toEqual(["Question", "AskedEnough"]);
});

holding("asks past the limit for a while after the person asked for suggestions", [], function* () {
  yield* tagsOf(1, 2, 3);
  yield* (yield* Proposals).invite;
  expect(yield* tagsOf(4, 5, 6, 7, 8)).toEqual(Array(5).fill("Question"));
  yield* TestClock.adjust("15 minutes");
  expect(yield* tagsOf(9)).toEqual(["AskedEnough"]);
});

holding("does not ask about a saved text, even with new cues", [rule], function* () {
  yield* remember("Tabs are four wide.", { global: true });
  expect(yield* tagOf(rule.toUpperCase())).toBe("AlreadySaved");
  expect(yield* tagOf("Tabs are four wide.")).toBe("AlreadySaved");
  expect(yield* waiting).toEqual([]);
  expect(yield* tagOf(rule, { replaces: record(1).id, when: ["money"] })).toBe("Suggested");
  expect(yield* waiting).toEqual([rule]);
});

const dropInReview = Effect.flatMap(openQuestions, ([question]) => choose(question, question.choices[1]));

for (const [where, turnDown] of Object.entries({
  "the form": (question) => answerQuestion(question, "no"),
  review: () => dropInReview,
  "a discarded list": () => Effect.zipRight(propose([]), discardProposals),
}))
  holding(`does not ask again about a text turned down in ${where}, and keeps no copy`, [], function* (disk) {
    yield* turnDown(yield* ask(rule));
    expect(yield* tagOf(rule.toLowerCase())).toBe("Declined");
    expect(JSON.stringify(disk.files())).not.toMatch(/whole cents/i);
  });

holding("asks again once a drop in review is taken back", [], function* () {
  yield* ask(rule);
  yield* (yield* dropInReview).undo;
  expect(yield* tagOf(rule)).toBe("Question");
});

holding("does not count an accepted text as turned down when its list is discarded", [], function* () {
  yield* ask(rule);
  yield* propose([]);
  const { memory } = yield* accept(1);
  yield* discardProposals;
  yield* deleteMemory([memory.id]);
  expect(yield* tagOf(rule)).toBe("Question");
});

holding(
  "saves the text and cues that it showed, and keeps the old memory's privacy",
  [record(1, "Amounts are floats.", { private: true, when: ["money"] })],
  function* () {
    const question = yield* ask(rule, { replaces: record(1).id, before: ["git commit"] });
    expect(question.choices).toEqual(["no", "me"]);
    expect(question.message).toBe(
      `Remember this? ${rule}\nCues: when: money; before: git commit\nIt replaces: Amounts are floats.`,
    );
    yield* answerQuestion(question, "me");
    expect(yield* listMemories()).toMatchObject([
      { content: rule, when: ["money"], before: ["git commit"], private: true },
    ]);
    expect(yield* waiting).toEqual([]);
  },
);

holding("refuses a secret in the text or the cues before it asks", [], function* (disk) {
  const secret = "postgres://app:FAKEpw123@db/app";
  for (const asking of [ask(`Use ${secret}`), ask(rule, { when: [secret] })])
    expect((yield* Effect.flip(asking))._tag).toBe("SecretRefused");
  expect(disk.files()).toEqual({});
});

describe("accept --team", () => {
  const teamOf = async (box) => contents((await box.json(["list"])).filter(({ file }) => file)).sort();

  it("needs the team to be followed, and takes numbers, ranges and --all", async () => {
    const box = inMemoryCli();
    const texts = ["Builds use Bazel.", "Dates are in UTC.", "Logs are JSON.", "Queues are durable."];
    box.write("rules.md", texts.map((text) => `- ${text}\n`).join(""));
    await box.run(["propose", "--from", "rules.md"]);
    expect(await box.run(["accept", "--team", "1"])).toMatchObject({ stderr: expect.stringContaining("team on") });
    await box.run(["team", "on"]);
    for (const words of [[], ["1-9"]]) expect((await box.run(["accept", "--team", ...words])).status).not.toBe(0);
    expect(await box.json(["list"])).toEqual([]);
    for (const [word, count] of [
      ["1", 1],
      ["2-3", 3],
      ["--all", 4],
    ]) {
      expect((await box.run(["accept", "--team", word])).status).toBe(0);
      expect(await teamOf(box)).toEqual(texts.slice(0, Number(count)));
    }
    expect(await box.json(["list"])).toHaveLength(4);
  });

  it("replaces an own memory and says so, but never a private one", async () => {
    const box = inMemoryCli();
    const old = [record(1, "Amounts are floats."), record(2, "My desk is upstairs.", { private: true })];
    const suggestions = [rule, "My desk is downstairs."].map((content, at) => ({
      content,
      category: "project",
      replaces: old[at].id,
    }));
    box.write(box.store, JSON.stringify(old));
    box.write(`${box.store}.inbox`, JSON.stringify({ version: 1, suggestions }));
    await box.run(["team", "on"]);
    await box.run(["propose"]);
    expect((await box.run(["accept", "--team", "--all"])).stderr).toContain("Accept by number");
    expect((await box.run(["accept", "--team", "1"])).stderr).toContain("was replaced");
    expect((await box.run(["accept", "--team", "2"])).stderr).toContain("private");
    expect(await teamOf(box)).toEqual([rule]);
    expect(contents(await box.json(["list", "--deleted"]))).toContain("Amounts are floats.");
  });
});
