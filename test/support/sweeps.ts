// A sweep runs in full under `npm run test:slow`, which takes every file that imports this one. `npm test` runs a sample.
export const isExhaustive = import.meta.env.MODE === "slow";

/** The `numRuns` of a property. With a seed, the sample is the start of the full sweep. */
export const runs = (full) => (isExhaustive ? full : Math.ceil(full / 10));

/** All the items, or every `step`th one. */
export const sampleOf = (items, step) => items.filter((_, at) => isExhaustive || at % step === 0);
