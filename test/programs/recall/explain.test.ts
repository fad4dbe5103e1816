import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { explainRecall, recall, setSetting, toggleMemory } from "../../../src/index.js";
import { inMemoryCli } from "../../support/in-memory-cli.js";
import { contents, diskWith, record } from "../../support/records.js";
import { inTurn } from "../../support/sandbox.js";

const memories = [
  record(1, "Use tabs.", { pinned: true }),
  record(2, `Webhook retries: ${"long ".repeat(300)}`),
  record(3, "Webhook retries stop after two."),
  record(4, "Stripe signs each payload."),
  record(5, "Unrelated."),
];
const test = (name, body) => it.live(name, () => Effect.provide(Effect.gen(body), diskWith(memories).layer()));
const verdicts = ({ candidates }) =>
  Object.fromEntries(candidates.map(({ memory, verdict }) => [memory.id[7], verdict]));

test("gives recall's own result, with the keywords and a reason for each candidate", function* () {
  const prompt = "why do the Stripe webhook retries stop?";
  const why = yield* explainRecall(prompt);
  expect(why).toMatchObject({ ...(yield* recall(prompt)), keywords: ["stripe", "webhook", "retries", "stop"] });
  expect(verdicts(why)).toEqual({ 1: "pinned", 2: "budget", 3: "kept", 4: "single-hit" });
  expect(why.candidates[1].matched).toEqual(["webhook", "retries", "stop"]);
  expect(verdicts(yield* explainRecall(prompt, { limit: 1 }))[2]).toBe("limit");
});

test("says when adaptive matching would find more", function* () {
  const prompt = `Stripe payload signs wrong\n${Array.from({ length: 40 }, (_, at) => 1000 + at).join(" ")}`;
  const why = yield* explainRecall(prompt);
  expect([verdicts(why)[4], contents(why.adaptiveWouldAdd)]).toEqual(["coverage", ["Stripe signs each payload."]]);
  yield* setSetting("matching", "adaptive");
  expect(yield* explainRecall(prompt)).toMatchObject({ memories: [memories[0], memories[3]], adaptiveWouldAdd: [] });
});

test("says when memory is off", function* () {
  yield* toggleMemory;
  expect(yield* explainRecall("webhook")).toMatchObject({ enabled: false, candidates: [], block: "" });
});

it("recall --explain prints it, and recall's help and bad usage are those of every command", async () => {
  const box = inMemoryCli();
  box.write(box.store, JSON.stringify(memories));
  const { stdout } = await box.run(["recall", "Stripe webhook retries stop", "--explain"]);
  expect(stdout).toMatch(
    /^Keywords \(4\): stripe webhook retries stop\n[\s\S]*matched: stripe\n\s+dropped: single hit/,
  );
  expect((await box.run(["recall", "--help"])).stdout).toContain("--explain");
  expect(
    await inTurn(
      [["recall"], ["recall", "--frob", "x"], ["recall", "--limit", "x", "y"]],
      async (args) => (await box.run(args)).status,
    ),
  ).toEqual([2, 2, 2]);
});
