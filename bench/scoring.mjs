import { readdirSync, readFileSync } from "node:fs";

/** The sets in a folder of bench/sets, each with its file's name. */
export const loadSets = (folder) => {
  const directory = new URL(`sets/${folder}/`, import.meta.url);
  return readdirSync(directory).map((file) => ({
    name: file.replace(".json", ""),
    ...JSON.parse(readFileSync(new URL(file, directory), "utf8")),
  }));
};

/** A set's memories as records of a store, oldest first. */
export const asRecords = (memories) =>
  memories.map((memory, at) => ({ ...memory, timestamp: new Date(Date.UTC(2025, 0, 1) + at * 1000).toISOString() }));

const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;

/** `engine(records)` gives a function from a prompt to the ids that it injects. */
export const scoreRecall = async (sets, engine) => {
  const rows = [];
  for (const { memories, prompts } of sets) {
    const recall = await engine(asRecords(memories));
    for (const { kind, text, relevant, acceptable } of prompts) {
      const injected = await recall(text);
      const found = mean(relevant.map((id) => injected.includes(id)));
      rows.push({ kind, found, good: injected.map((id) => relevant.includes(id) || acceptable.includes(id)) });
    }
  }
  const wanting = rows.filter(({ found }) => !Number.isNaN(found));
  return {
    found: mean(wanting.map(({ found }) => found)),
    precision: mean(rows.flatMap(({ good }) => good)),
    quiet: mean(rows.filter(({ found }) => Number.isNaN(found)).map(({ good }) => good.every(Boolean))),
    foundLong: mean(wanting.filter(({ kind }) => kind === "long").map(({ found }) => found)),
  };
};

/** `propose(messages)` gives the proposals of one conversation. */
export const scoreProposals = async ({ conversations }, propose) => {
  const states = (proposal, fact) =>
    fact.key.every((key) => proposal.content.toLowerCase().includes(key.toLowerCase()));
  const facts = [];
  const useful = [];
  for (const conversation of conversations) {
    const proposals = await propose(conversation.messages);
    useful.push(...proposals.map((proposal) => conversation.facts.some((fact) => states(proposal, fact))));
    facts.push(
      ...conversation.facts.map((fact) => ({ ...fact, proposal: proposals.find((one) => states(one, fact)) })),
    );
  }
  const flagged = (reversal) =>
    mean(
      facts
        .filter((fact) => fact.proposal && Boolean(fact.reversal) === reversal)
        .map(({ proposal }) => proposal.warnings.includes("Possible assistant position reversal.")),
    );
  return {
    found: mean(facts.map(({ proposal }) => proposal !== undefined)),
    precision: mean(useful),

    flagged: flagged(true),
    falseFlags: flagged(false),
    each: useful.length / conversations.length,
  };
};

/** For each prompt, a store of three: the first memory that it needs, if any, and others that it has no use for. */
export const tinyStores = (sets) =>
  sets.flatMap(({ memories, prompts }) =>
    prompts.map((prompt, at) => {
      const needed = memories.filter(({ id }) => id === prompt.relevant[0]);
      const others = memories.filter(({ id }) => !prompt.relevant.includes(id) && !prompt.acceptable.includes(id));
      return {
        memories: [...needed, ...others.slice(at)].slice(0, 3),
        prompts: [{ ...prompt, relevant: needed.map(({ id }) => id) }],
      };
    }),
  );
