import { anywhere, atStart } from "./phrases.js";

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
