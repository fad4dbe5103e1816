import { readFileSync } from "node:fs";
import { ourProposals } from "./ours.mjs";
import { scoreProposals } from "./scoring.mjs";

/** The cues were tuned on every other repository, in the order of their names. */
export const benchConversations = async (path) => {
  const { conversations } = JSON.parse(readFileSync(path, "utf8"));
  const repositories = [...new Set(conversations.map(({ source }) => source.repository))].sort();
  const half = (parity) => conversations.filter(({ source }) => repositories.indexOf(source.repository) % 2 === parity);
  for (const [name, chosen] of Object.entries({ all: conversations, "tuned on": half(0), "not tuned on": half(1) })) {
    const { found, precision, each } = await scoreProposals({ conversations: chosen }, ourProposals);
    console.log(
      `${name}: found ${found.toFixed(3)}, precision ${precision.toFixed(3)}, ${each.toFixed(1)} a conversation`,
    );
  }
};
