import { miniSearch, plainRule } from "./engines.mjs";
import { ourProposals, ourRecall } from "./ours.mjs";
import { loadSets, scoreProposals, scoreRecall, tinyStores } from "./scoring.mjs";
import { table } from "./table.mjs";

const engines = {
  strict: ourRecall("strict"),
  adaptive: ourRecall("adaptive"),
  "plain rule": plainRule,
  MiniSearch: miniSearch,
};

const scoreAll = async (sets) => {
  const scores = [];
  for (const [name, engine] of Object.entries(engines)) scores.push({ name, ...(await scoreRecall(sets, engine)) });
  return scores;
};

/** Prints the recall and proposal figures. */
export const benchQuality = async () => {
  const main = loadSets("recall");
  const extra = loadSets("recall-extra");
  const isHeldOut = ({ name }) => name.startsWith("held-out");
  const groups = { "four repositories": main, "held out": extra.filter(isHeldOut) };

  for (const [group, sets] of Object.entries(groups)) {
    const scores = await scoreAll(sets);

    table(
      `Recall: ${group}`,
      ["Engine", "found", "precision", "quiet", "found, long prompts"],
      scores.map(Object.values),
    );
  }

  const rows = [];
  const alone = [...main, ...extra].map((set) => [set.name, [set]]);
  for (const [name, sets] of [...alone, ["stores of 3", tinyStores(main)]]) {
    const triple = ({ found, precision, quiet }) => [found, precision, quiet].map((n) => n.toFixed(2)).join(" ");
    rows.push([name, ...(await scoreAll(sets)).map(triple)]);
  }
  table("Recall by set: found, precision, quiet", ["Set", ...Object.keys(engines)], rows);

  const proposals = [];
  for (const set of loadSets("proposals")) {
    proposals.push([set.name, ...Object.values(await scoreProposals(set, ourProposals))]);
  }
  table("Proposals", ["Set", "found", "precision", "flagged", "false flags", "a conversation"], proposals);
};
