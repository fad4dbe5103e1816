import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { poolName } from "../scripts/pool-name.mjs";
import { scratchProject } from "../scripts/scratch.mjs";
import { asRecords, loadSets } from "./scoring.mjs";

const sets = loadSets("recall");
const facts = sets.flatMap(({ memories }) => memories);

export const prompts = sets.flatMap((set) => set.prompts);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A real repository whose store holds the sets' facts, taken round again with a number once they run out. */
export const projectWith = (count) => {
  const { cwd, env } = scratchProject();
  const records = asRecords(
    Array.from({ length: count }, (_, at) => {
      const { content, category } = facts[at % facts.length];
      return { id: randomUUID(), content: at < facts.length ? content : `${content} (note${at})`, category };
    }),
  );
  const store = join(env.NANOCODER_DATA_DIR, "memory", poolName("git@example.com:acme/shop.git"));
  mkdirSync(dirname(store), { recursive: true });
  writeFileSync(store, JSON.stringify(records, null, 2));
  return { cwd, env, store, records };
};
