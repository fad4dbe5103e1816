import { alternatives, anywhere, atStart } from "./phrases.js";

/** Words before a statement that add nothing to it as a memory. */
export const leadIn = new RegExp(
  `^(?:${alternatives(`
    oh, ok, okay, also, and, but, so, btw, fyi, ps, anyway, actually, yeah, yep, yes, nope, hmm+, honestly, basically
    by the way, for the record, for context, for future reference, for what it's worth, before i forget, heads[ -]up
    just so you know, so you know, one more thing, (?:please )?(?:remember|note|keep in mind|bear in mind)(?: that)?(?! to)
    on reflection, in that case, in short, going forward, from now on, from here on, as a rule, that said, (?:it )?turns out(?: that)?`)}[,:]? (?:[-–—] )?|${alternatives(`
    no, right, correct, well, sure, agreed, understood, noted, got it, thanks, important, reminder, context, background, tl;dr
    you(?:'re| are) (?:\\w+ )?right, (?:good|fair|great) (?:point|catch|call|enough), that's fair
    (?:one|another|other|last) (?:\\w+ )?(?:thing|note|caveat|catch|gotcha|rule)(?: \\w+){0,4}`)}(?:[,:]| [-–—]) )`,
  "i",
);

/** The point at which a sentence runs on into a second statement, as in "..., btw ...". */
export const aside =
  /[,;] (?=(?:btw|fyi|also|oh and|by the way|(?:and |but )?remember|just know)\b)|(?<=\w (?:going forward|from now on|the rule))[,:] /i;

/** A lead-in that announces something to remember, such as "for the record". */
export const announcement = /record|reference|forget|know|remember|note|mind|forward|now on|here on|rule|fyi|heads/i;

/** The first word only looks like a verb: "Commit messages are short", "Test data lives in fixtures". */
export const nounFirst =
  /^(?!(?:what|why|how|which|who|where|please)\b)\w+ (?!(?:the|a|an|it|this|that|if|sure|whether|me|us)\b)(?:[\w-]+ (?:is|are|must|should|lives?|go|goes|has|have|never|always)|[\w-]+s (?:start|end|use|need|stay|run|come|get|follow|take))\b/i;

/** The person wants a lesson, so the answer is about programming and not about this project. */
export const generalQuestion = anywhere(`
  what(?:'s| is| are) (?:a|an|the diff\\w*), diff(?:erence)? between, what does .{1,40} mean, explain (?:what|how|the), in general, remind me (?:what|how)`);

/** The speaker says what they did or will do. */
export const narration = atStart(`
  i, i'(?:ll|ve|d|m), never (?:liked|mind|said|seen), let me, let's (?:see|look|check|start|try|run|do), we(?:'ll| will| can| could), now, next, then
  first, finally, here, here's, done, sorry, thanks, thank you, see you, happy to, my, looks, seems, sounds, all (?:\\d+|done|set)
  \\w+(?:ed|ing) (?:the|a|an|it|that|this|them|those|these|to|in|up|with|both|your|one|two|three|\\d+|now)(?!.* (?:is|are|was|were|breaks|means|needs|causes|requires|takes|makes|will) )
  added, updated, removed, fixed, changed, moved, renamed, created, replaced, ran, wrote, made, found, kept, left`);

/** The speaker asks for something to be done now. */
export const request = atStart(`
  please, pls, plz, can (?:you|u|we), could, would, will you, should (?:we|i), shall, do(?! not), don't (?:you|u|we), does, did, is, are, what, what's, why, how, which, who
  where, want, need, just, go, add, fix, make(?! sure), write, update, change, remove, delete, rename, move, create, implement, refactor
  check, look, see, show, tell, give, explain, try, run, rerun, open, find, put, set, get, take, turn, switch, bump, drop, leave, start
  stop, let, help, send, push, commit, revert, undo, paste, pull, read, use, keep, skip, expect, feel free, say, wait, hold, have a`);

/** A question, though it was typed with no question mark. */
export const question =
  /^(?:should|shall|do|does|did|can|could|would|will|is|are|have|has) (?:we|i|you|they|there|the|it|this|that)\b|\b(?:how|why|what|where) (?:does|do|did|is|are|can|should|would|will) (?:we|i|you|they|the|it|this|that)\b/i;

/** The person wants ideas to choose from. */
export const asksForOptions = anywhere(
  `ideas?, suggest\\w*, options, alternatives, brainstorm, what (?:else|could|should)`,
);

/** The statement is hypothetical, or is meant only for this task. */
export const temporary = new RegExp(
  `^(?:suppose|imagine|assuming|what if|let['’]?s say|hypothetically)\\b|\\b${alternatives(
    "(?:for|in) this (?:session|task|chat|conversation|run), just this (?:once|time), for today",
  )}\\b`,
  "i",
);

/** The sentence opens with a pronoun, or is a bare reason, so its subject is in another sentence. */
export const noReferent = atStart(`
  it, it's, that, that's, this(?! (?:repo|repository|project|codebase|app|service|team)), these, those, they, they're
  both, same, otherwise, either, neither, because(?!.*,)`);

/** "The button should be moved": a change that is wanted, put as a statement. */
export const askedChange =
  /^(?!.*\b(?:always|never)\b).*\b(?:should|needs? to) be (?:moved|changed|added|removed|renamed|fixed|updated|replaced|made)\b/i;

/** A report of a change that says how or why it was made. */
export const explainedChange =
  /^(?:i |i['’]ve )?(?:\w+ed|rewrote) .*\b(?:by \w+ing|because|caused by|due to|so that)\b/i;

/** A change that is put off, as opposed to one that is asked for now. */
export const deferredChange =
  /^(?:please |let['’]?s |(?:i|we)(?:['’]ll| will| can) )?(?:add|fix|write|update|change|remove|delete|rename|move|implement|refactor|migrate|drop) .*\b(?:later(?: on)?|(?:in|as) a follow[ -]?up|next (?:sprint|release|quarter))\W*$/i;

/** "Todo" is Spanish and Portuguese for "all". It is a category's word only as a marker, or beside an `englishWord`. */
export const falseFriend = /\b[Tt]odos?\b(?!:)/g;

export const englishWord = anywhere(`the, an, is, are, to, of, and, in, on, with, that, this, it, we`);

/** An instruction that counts as a convention when it also has one of a category's keywords. */
export const plainInstruction = atStart(`use, keep, prefer, avoid, do not, don't`);

/** An instruction that holds beyond this task. */
export const lastingRule = new RegExp(
  `^(?:please |just )?(?:always|never(?! (?:liked|mind|said|seen)\\b)|prefer|avoid)\\b|^(?:please )?(?:use|keep|put|run|write|make sure|do not|don['’]?t) (?!you|u ).*\\b${alternatives(
    "always, never, ever, every, all, any, anywhere, everywhere, instead of, rather than, from now on, going forward, in this (?:repo|project|codebase)",
  )}\\b|^use \\S+ for |^(?:i|we)(?:['’]ll| will) .* (?:from now on|going forward)`,
  "i",
);

/**
 * Each phrase group counts once. Points decide whether a statement is proposed: it needs `durableScore`. Rank, fitted
 * on real conversations, orders those that pass, among which "must" and "never" are too common to tell a rule from a
 * report.
 */
export const scoredPhrases: ReadonlyArray<readonly [points: number, rank: number, pattern: RegExp]> = [
  // Rules
  [
    3,
    0,
    anywhere(
      `(?<!\\bas )always, never, must, mustn't, has to, have to, (?:not )?allowed, forbidden, banned, required?, requires, mandatory, nobody, no one, under no`,
    ),
  ],
  [
    1,
    4,
    anywhere(
      `should, shouldn't, needs?, can't, cannot, may not, doesn't, don't, won't, isn't, aren't, does not, do not, no, not, nothing, without`,
    ),
  ],
  [
    1,
    0,
    anywhere(
      `only, every, all, any, anything, each, everything, everywhere, whenever, throughout, across, by default, unless, otherwise, at most, at least`,
    ),
  ],
  [
    2,
    6,
    anywhere(
      `in this (?:repo|repository|project|codebase|app|service|team), (?:this|the) codebase, conventions?, house (?:style|rule), policy is, rule is, source of truth, on purpose, deliberate(?:ly)?, intentional(?:ly)?, by design`,
    ),
  ],
  // Decisions and rejections
  [
    3,
    3,
    anywhere(
      `decided, decision, agreed to, (?<!^)agreed (?:on|that), settled on, chose, standardi[sz]ed?, (?:we(?:'re| are)?) (?:going|went|sticking|staying) (?:with|on), (?:let's|we'll) (?:go with|stick|use|keep), preferred, prefers?, favou?rs?`,
    ),
  ],
  [
    2,
    0,
    anywhere(
      `we (?:\\w+ )?tried, w(?:as|ere) (?:tried|dropped), rejected, refused, vetoed, scrapped, ditched, (?:idea|plan|approach) is (?:dead|out), abandoned, ruled out, gave up on, off the table, moved (?:off|away), deprecated, not an option, a no[ -]go`,
    ),
  ],
  [1, 0, anywhere(`instead of, rather than, as opposed to, in favou?r of`)],
  [1, 3, anywhere(`we, our, we're, we've, here`)],
  // Causes
  [
    2,
    4,
    anywhere(
      `because, (?<=,\\s)since, caused by, root cause, (?:the )?(?:cause|reason|culprit) (?:is|was), due to, owing to, (?:is|was|boils|comes) down to, arises?, (?:happens?|occurs?) (?:when|if), (?:results?|resulted) (?:from|in), leads? to, causes, triggered by, (?:comes?|came|stems?|stemmed) from, traces? back, (?:that|which) (?:is|was) (?:why|what), that's why, workaround, known (?:issue|bug)`,
    ),
  ],
  [1, 3, anywhere(`since, so, which, as long as, or else, cause, cuz, bc, means, produces?, or it, while, when`)],
  // Deferrals and standing limits
  [
    2,
    0,
    anywhere(
      `parked, shelved, postponed, deferred, on hold, on ice, backlog, out of scope, blocked (?:on|by), until, till, still needs?, not \\w+ yet, next (?:quarter|sprint|release|year), stuck (?:on|with|at), pinned, frozen, todo`,
    ),
  ],
  // Where things live and how they are done
  [
    2,
    0,
    anywhere(
      `(?:lives?|belongs?|stays?|go|goes|pass|passes) (?:in|on|under|through|inside|behind|via|to), we (?:use|keep|store|run|deploy|support|call|target|ship), owned by`,
    ),
  ],
  [
    1,
    4,
    anywhere(
      `(?:is|are|gets?) (?:\\w+ly |only |always |never |now )?(?:\\w{2,}ed|kept|built|written|done|made|run|read|sent|set|shown|held|taken), uses?, stays?, expects?, supports?, owns?, handles?, runs? (?:on|in|at)`,
    ),
  ],
  // An explanation that is tied to the code
  [0, 2, /`|\b[a-z]+[A-Z_]\w|\w[./]\w{2,}/],
  [0, 4, /`.*`.*`/],
  [0, 6, anywhere(`silently, but, fails?, breaks?, rejects?, overrides?, ignores?, skips?, blocks?`)],
  [0, 3, /^(?:the|an?|our|each|every) |^`/i],
  [0, -3, anywhere(`was, were, had, did`)],
  // The plainest words for a rule or a decision in some other languages, but not their "as always"
  [
    3,
    0,
    /\b(?<!\b(?:wie|como|comme|come|hasta) )(?:immer|niemals|muss|müssen|entschieden|siempre|nunca|decidimos|toujours|jamais|sempre)\b|всегда|никогда|решили|нельзя|必须|禁止|决定|一律|必ず|ことにし|항상|반드시/i,
  ],
  // Talk about this moment, this change or these two speakers
  [-2, 0, atStart(`there's, there, still, if you, once, after that`)],
  [-3, -2, anywhere(`i, i'(?:ll|ve|d|m), me, my, let me`)],
  [-1, 0, anywhere(`you, yours?, you'(?:ll|re|d|ve)`)],
  [
    -1,
    -2,
    anywhere(
      `now, no longer, today, yesterday, tomorrow, currently, at the moment, so far, sometimes, this (?:time|morning|change|run|branch|pr|one), just, again, the (?:new|previous), above, below`,
    ),
  ],
  [
    -2,
    -7,
    anywhere(
      `maybe, might, probably, perhaps, guess, seems?, looks?, feels?, would, wouldn't, could, likely, kinda, lol, ugh, sigh, hate, ugly, silly, annoy\\w*, come on, thought, unlikely, it(?=\\W*$), line \\d+`,
    ),
  ],
  [
    -3,
    0,
    anywhere(
      `(?:tests?|suite|build|checks?|specs?|lint|ci) (?:\\w+ )?(?:pass|passes|passed|(?:is|are) (?:green|clean)), should (?:now|work|fix|do it|be (?:fine|good|gone|fixed|enough)), as (?:before|expected|requested), untouched, unchanged, nothing else`,
    ),
  ],
  [
    -2,
    -2,
    anywhere(`in general, generally, typically, usually, for example, for instance, commonly, common, in any language`),
  ],
];

/** Points and rank for a statement's form and length. */
export const shapeScores = {
  isRule: [2, 0],
  /** Enough to outweigh the "I" of "I fixed it by...". */
  outlastsTask: [4, 0],
  isTopical: [2, 5],
  /** A category's word is enough in a whole sentence that nothing counts against. */
  isPlainlyTopical: [1, 0],
  isAnnounced: [2, 7],
  isTiny: [-1, 0],
  isShort: [0, -11],
  isFull: [1, 4],
} as const;

/** Points and rank for who said a sentence, and in answer to what. */
export const speakerScores = {
  /** People state a fact in passing and in few words, where an assistant explains everything at length. */
  fromUser: [1, 5],
  fromAssistant: [0, -2],
  /** An assistant's lists are mostly of what it did or will do. */
  listed: [0, 1],
  /** What follows a concession is the new rule, however flatly it is put. */
  concession: [2, -2],
  lesson: [-2, 0],
  /** An idea that was asked for is not a decision. */
  option: [-Infinity, 0],
} as const;

export const durableScore = 3;
