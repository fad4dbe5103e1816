import { anyOf } from "../../../schema/text/data/any-of.js";

/** Builds a pattern from a list split at commas and line breaks. Apostrophes are optional: people omit them. */
const alternatives = (list: string): string => anyOf(list.trim().replaceAll("\n", ", ")).replaceAll("'", "['’]?");

const anywhere = (list: string): RegExp => new RegExp(`\\b${alternatives(list)}(?!\\w)`, "i");

const atStart = (list: string): RegExp => new RegExp(`^${alternatives(list)}(?![\\w'’])`, "i");

// Lines that were pasted from a terminal or an editor, without a fence around them.

export const logLine =
  /^(?:\$ |[#%] |at \S+ \(|at \S+:\d|File "|Traceback|\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS)\b|npm (?:ERR|WARN|error)|[\w.]{0,80}(?:Error|Exception)(?:\[\w+\])?:|(?:error|warning|panic|fatal)(?:\[\w+\])?:|\S{1,200}:\d+:|[^\s:]{1,80}:[^\s:]{1,80}: |diff --git|@@|\/\/|\/\*|-->|[<|])/;

export const codeLine = /[{}]$|^[)\]}]|[)\]\d"'];$|^(?:import|export|const|let|def|func|return) .*[=(;"']/;

// Whether a sentence states something that lasts.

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

// Whether the assistant gave in to the person, or the person turned something down.

export const agreement = atStart(`
  (?:(?:ah|oh|ok|okay|yes|hmm)\\W{1,3})?you(?:'re| are| were| may be| might be) (?:\\w+ )?(?:right|correct)
  (?:that's |that is |you make |you raise |you have )?(?:a |an )?(?:very |totally )?(?:good|great|fair|excellent|valid) (?:point|catch|call|idea|enough|question|instinct)
  (?:that's|that is) (?:fair|true|right|reasonable|valid), (?:that )?makes sense, fair, true, right, agreed, i agree, absolutely, exactly
  indeed, of course, point taken, understood, noted, got it, sure, yes, yeah, yep, ok, okay, alright, all right, no problem, very well
  i see (?:what|your|the), i hear you, i understand, i(?:'ll)? defer, i take (?:that|your|it), i was wrong, i stand corrected, i apologi[sz]e
  my (?:mistake|bad|apologies), apologies, sorry, on reflection, on second thoughts?, thinking about it, as you (?:wish|prefer|like), your call`);

/** "Okay, let me check." opens with agreement but concedes nothing. */
export const willCheckFirst = anywhere(`
  (?:let me|let's|i'll|i will|i'm going to|i need to) (?:\\w+ ){0,2}(?:look|check|see|read|open|inspect|search|find|review|verify|examine|investigate|dig|grep|run)
  one (?:moment|sec|second), checking, looking, reading, searching`);

export const negation = anywhere(`not, no, never, without, avoids?, instead, rather than, over, \\w+n't`);

/** The assistant takes a position that it could later give up. */
export const position = anywhere(`
  should, must, recommend, suggest, prefer, i'd, i would, better, best, keep, stay, stick, belongs?, i (?:used|chose|picked|went with|put)`);

/** A person objects on grounds of taste or doubt. */
export const pushback = anywhere(`
  no, nah, nope, not, never, \\w+n't, ugh, meh, hmm+, sigh, eh+, really, sure, why, prefer, rather, like, dislike, hate, feels?, seems?, ugly
  annoy\\w*, weird, wrong, silly, too (?:much|many|\\w+), overkill, over-?engineer\\w*, tired, sick, disagree, dunno, honestly, just, come on, trust me`);

const extensions =
  "[cm]?[jt]sx?|py|rb|go|rs|c|h|cc|cpp|hpp|cs|java|kts?|swift|php|exs?|erl|hs|lua|dart|scala|sh|sql|json|ya?ml|toml|xml|ini|cfg|conf|env|lock|md|txt|csv|log|s?css|html|vue|svelte|tf|gd|zig|proto|gradle|ipynb";

/** Code, a file path or error output. CamelCase words and the bare word "error" are none of these. */
export const technicalEvidence: ReadonlyArray<RegExp> = [
  /```|`[^`\n]{1,200}`/,
  /\w\((?:[^()\s]{0,80}[^()\ss])?\)|=>|===|!==|\w::\w|[{}]$|\);$|^\$ \w|\n\n(?: {4}|\t)\S/m,
  // Node.js and its like are products, not files.
  new RegExp(
    `\\b(?!(?:node|next|nuxt|vue|react|three|d3|express|nest|angular|ember|chart|alpine|solid)\\.js\\b)[\\w-]{1,80}\\.(?:${extensions})\\b`,
    "i",
  ),
  /(?:^|\s)(?:\.{0,2}\/|~\/|[A-Z]:\\)[\w.-]{1,80}[/\\]\w|(?:^|\s)\.{1,2}\/\w|\b(?:src|lib|app|tests?|docs|pkg|cmd|packages|scripts)\/\w|\b[\w.]{1,80}\/[\w.-]{1,80}\/[\w.-]{1,80}[_./-]\w|\b(?:Dockerfile|Makefile)\b/m,
  /\w(?:Error|Exception)(?::| at )|\b(?:ERROR|FATAL|FAIL(?:ED)?|WARN|Traceback|SIG[A-Z]{3,4}|E(?:NO|CONN|ACCES|PERM|ADDR|TIMED|PIPE)[A-Z]*|TS\d{4})\b/,
  /\b(?:error|panic|fatal|warning)(?:\[\w+\]| \w{1,3}\d+)?: \S|segmentation fault|exit(?:ed with)? (?:code|status) \d|\bHTTP [45]\d\d\b|^\s{0,16}at \S+ \(|\d\d:\d\d:\d\d|is not a function|undefined reference|command not found|no such file/im,
];

export const saysNo = atStart(`no, nope, nah, actually, wait, drop, remove, don't, do not, stop, scrap, forget`);

/** Captures what the person rejects: "the cache" in "drop the cache". */
export const turnedDown = /\b(?:drop|remove|scrap|forget|ditch|without|not|don['’]?t|stop|instead of) ([^,.;]{1,40})/i;
