import { expect, it } from "@effect/vitest";
import { ourProposals, ourRecall } from "../../../bench/ours.mjs";
import { loadSets, scoreProposals, scoreRecall, tinyStores } from "../../../bench/scoring.mjs";

const main = loadSets("recall");
const extra = loadSets("recall-extra");
const groups = { main, extra, "stores of 3": tinyStores(main) };

// The figures reached, rounded down. Raise them when a change does better.
it.each([
  ["main", "strict", { found: 0.55, precision: 0.47, quiet: 0.94, foundLong: 0.4 }],
  ["main", "adaptive", { found: 0.62, precision: 0.53, quiet: 0.88, foundLong: 0.79 }],
  ["extra", "strict", { found: 0.31, precision: 0.52, quiet: 0.92 }],
  ["extra", "adaptive", { found: 0.43, precision: 0.6, quiet: 0.8 }],
  ["stores of 3", "strict", { found: 0.6, precision: 0.95, quiet: 1 }],
  ["stores of 3", "adaptive", { found: 0.74, precision: 0.89, quiet: 0.97 }],
])("recall on %s, %s, keeps its quality", async (group, matching, floors) => {
  const scores = await scoreRecall(groups[group], ourRecall(matching));
  for (const [figure, floor] of Object.entries(floors))
    expect.soft(scores[figure], figure).toBeGreaterThanOrEqual(floor);
});

it.each([
  ["main", { found: 0.97, precision: 0.87, flagged: 1 }, 0.08],
  ["tuning", { found: 0.9, precision: 0.78, flagged: 1 }, 0],
  ["held-out", { found: 0.78, precision: 0.71, flagged: 0.87 }, 0],
])("proposals on %s keep their quality", async (name, floors, falseFlags) => {
  const set = loadSets("proposals").find((one) => one.name === name);
  const scores = await scoreProposals(set, ourProposals);
  for (const [figure, floor] of Object.entries(floors))
    expect.soft(scores[figure], figure).toBeGreaterThanOrEqual(floor);
  expect(scores.falseFlags).toBeLessThanOrEqual(falseFlags);
});
