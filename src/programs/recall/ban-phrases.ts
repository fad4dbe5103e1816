import { anyOf } from "../../schema/text/data/any-of.js";

const negation = `${anyOf(
  "never, do not, don['’]t, must not, mustn['’]t, may not, should not, shouldn['’]t, not allowed to, avoid, refrain from, no",
)}(?:,? ever)?`;

/** "If you don't run it" forbids nothing. */
const notSupposed = "(?<!\\b(?:if|when|unless) \\w{1,12} )";
const contrast = anyOf("(?<=[,;—(-] ?)not, instead of, rather than");
const verb = anyOf("run(?:ning)?, execut(?:e|ing), invok(?:e|ing), us(?:e|ing), call(?:ing)?, do(?:ing)?");
const forbidden = anyOf("forbidden, banned, prohibited, not allowed, off[ -]limits");

const span = "`[^`]{1,200}`";

/** One command, or a list of them. */
const spans = `(?<spans>${span}(?:(?:,? (?:or|nor|and)|,| ?/) ?${span}){0,20})`;

/** Words that lead to the commands: an article, or a kind of command of which they are examples. */
const leadIn = anyOf(
  "(?:(?:a|the|bare|plain|raw|commands?) ){0,2}, (?:[\\w-]+ ){0,3}(?:commands?|operations?|anything)(?:,? (?:like|such as) |: | \\((?:e\\.g\\.,? ?)?)",
);

/** The rest of the clause, which is not consumed. */
const rest = "(?=(?<rest>(?:`[^`]{0,200}`|[^.;:,—`]){0,200}))";

/** The wordings of a ban. A heading or a lead-in such as "Never:" counts too. */
export const banPatterns: ReadonlyArray<RegExp> = [
  `${notSupposed}\\b${negation}["):]{0,2}(?: -)? (?:(?:manually|directly|just|try to|attempt to) )?(?:(?<verb>${verb})["):]{0,2}(?: -)? )?${leadIn}${spans}${rest}`,
  `(?<!\\w)(?<!\\b${negation} ${verb} ${span} )${contrast} (?:(?<verb>${verb}) )?${spans}${rest}`,
  `${spans} (?:(?:is|are) (?:strictly )?${forbidden}|(?:must|should) (?:never|not) be (?<verb>run|used))${rest}`,
].map((source) => new RegExp(source, "gi"));

export const runVerb = /^(?:run|execut|invok)/i;

/** With one of these, a sentence says how to run the command, and does not forbid it. */
export const condition = /\b(?:without|before|until|unless|except|twice|again|more than|needed|required)\b/i;

/** A command that waits for the person's leave is forbidden until then. */
export const needsLeave =
  /\b(?:without|unless) (?:[\w'’]+ ){0,4}(?:ask(?:s|ed|ing)?|told|instructed|request(?:s|ed)|permission|approval|confirmation)\b/i;

/** What may follow a program's name. Before a noun, as in "the `docker` driver", it only describes that noun. */
export const afterProgram =
  /^(?! [a-z])|^ (?:commands?|in|on|for|to|from|with|without|unless|at|as|here|anywhere|because|since|when|if|or|and|but|instead|yourself|\w+ly)\b/;
