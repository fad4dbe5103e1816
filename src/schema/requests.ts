// Instructions for the person's agent, which is the only model that we use, and only on the person's command.

export const worthSuggesting =
  "A fact is worth suggesting when it will still hold in a month, makes sense to a reader who has not seen this conversation, and cannot be read off the code: a decision and its reason, a rule that the person stated, a trap and its cause, an approach that was rejected. Progress reports, plans and general knowledge are not.";

const giveCues =
  "Give `paths`, globs of the files at which the fact is needed, `when`, words that a task needing it would use and that the text lacks, and `before`, the opening words of any commands that it governs, such as git commit.";

const thenStop = "Change no file. If any are left waiting, tell the person to review them with :memory propose.";

export const agentRequests = {
  suggest: {
    summary: "Ask the agent for up to five facts from this conversation",
    text: `Look back over this conversation, and call the suggest_memory tool once for each lasting fact about this project that it established: five at most, and none if there are none. ${worthSuggesting} ${giveCues} If a fact corrects a saved memory, give that memory's id as \`replaces\`. ${thenStop}`,
  },
  cues: {
    summary: "Ask the agent for cues for the memories that have none",
    text: `Call the list_memories tool with without_cues set to true. For up to 50 of those memories, reading further pages if you need to, find where in the repository each applies. Then call suggest_cues once, with the ids of them all. ${giveCues} ${thenStop}`,
  },
} as const;

/** What to tell the model, for a line that is `:memory suggest` or `:memory cues`. Words may follow, to steer it. */
export const requestIn = (line: string): string | undefined => {
  const name = /^\s*[/:]memory\s+(suggest|cues)(?:\s|$)/i.exec(line)?.[1]?.toLowerCase();
  return name === "suggest" || name === "cues"
    ? `The person's command ":memory ${name}" means: ${agentRequests[name].text}`
    : undefined;
};
