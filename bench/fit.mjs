import { table } from "./table.mjs";
import { cells, columns, loadTasks, modes, play, recordsOf, source, summary } from "./tasks.mjs";

const { addToIndex, emptyIndex, gatherEvidence, matchPrompt, promptScoresOf, weights } = source;
const names = Object.keys(weights);

/** One example for each memory that an action points at. A memory that is only acceptable counts for a little. */
const examplesOf = (set) =>
  modes.flatMap(([, hasCues]) => {
    const index = emptyIndex();
    addToIndex(index, recordsOf(set, hasCues), new Map());
    return set.tasks.flatMap(({ prompt, steps, relevant, acceptable }) => {
      const { matches, weight } = matchPrompt(index, prompt, "strict");
      const promptScores = promptScoresOf({ candidates: matches, weight });
      const label = (id) => (relevant.includes(id) ? 1 : [...acceptable, ...set.general].includes(id) ? 0.15 : 0);
      return steps
        .flatMap(({ path, words }) =>
          [undefined, words].map((edit) => ({ files: [path], edit, calls: [], promptScores })),
        )
        .flatMap((action) => gatherEvidence(index, action, []))
        .map(({ memory, signals }) => ({ x: names.map((name) => signals[name]), y: label(memory.id) }));
    });
  });

/** Logistic regression by Newton's method, with a small L2 penalty. The first weight is the intercept. */
const fitWeights = (examples, penalty = 0.3) => {
  let w = names.map((name) => (name === "base" ? -3 : 0));
  for (let round = 0; round < 7; round++) {
    // Each row of the Hessian, followed by that weight's gradient.
    const rows = w.map((value, i) => [
      ...w.map((_, j) => (i > 0 && i === j ? penalty : 0)),
      i > 0 ? -penalty * value : 0,
    ]);
    for (const { x, y } of examples) {
      const p = 1 / (1 + Math.exp(-x.reduce((sum, value, i) => sum + value * w[i], 0)));
      for (const [i, row] of rows.entries()) {
        for (let j = 0; j < x.length; j++) row[j] += p * (1 - p) * x[i] * x[j];
        row[x.length] += (y - p) * x[i];
      }
    }
    for (const [i, pivot] of rows.entries()) {
      for (const row of rows.filter((other) => other !== pivot)) {
        const factor = row[i] / pivot[i];
        for (const j of row.keys()) row[j] -= factor * pivot[j];
      }
    }
    w = w.map((value, i) => value + rows[i].at(-1) / rows[i][i]);
  }
  return Object.fromEntries(names.map((name, at) => [name, w[at]]));
};

/** Prints the weights for action-ranking.ts, and the figures of each set under weights that were fitted without it. */
export const benchFit = async (folder) => {
  const sets = loadTasks(folder);
  const examples = sets.map(examplesOf);
  table("Weights, fitted to all sets", ["Signal", "weight"], Object.entries(fitWeights(examples.flat())));
  const played = modes.map(() => []);
  for (const [at, set] of sets.entries()) {
    Object.assign(weights, fitWeights(examples.toSpliced(at, 1).flat()));
    for (const [mode, [, hasCues]] of modes.entries()) played[mode].push(...(await play(set, hasCues)));
  }
  table(
    "Leaving one set out",
    ["Memories", ...columns],
    modes.map(([name], mode) => [name, ...cells(summary(played[mode]))]),
  );
};
