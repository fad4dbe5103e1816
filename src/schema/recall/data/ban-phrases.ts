import { anyOf } from "../../text/data/any-of.js";

const negation = anyOf(
  "never(?: ever)?, do not(?: ever)?, don['’]t(?: ever)?, must not, mustn['’]t, should not, shouldn['’]t, avoid, no",
);
const contrast = anyOf("(?<=[,;—(-] ?)not, instead of, rather than");
const verb = anyOf("run(?:ning)?, execut(?:e|ing), invok(?:e|ing), us(?:e|ing), call(?:ing)?, do(?:ing)?");
const forbidden = anyOf("forbidden, banned, prohibited, not allowed, off[ -]limits");

const span = "`[^`]{1,200}`";

/** One command, or a list of them. */
const spans = `(?<spans>${span}(?:(?:,? (?:or|nor|and)|,| ?/) ?${span}){0,20})`;

/** The rest of the clause, which is not consumed. */
const rest = "(?=(?<rest>(?:`[^`]{0,200}`|[^.;:,—`]){0,200}))";

/** The wordings of a ban. A heading or a lead-in such as "Never:" counts too. */
export const banPatterns: ReadonlyArray<RegExp> = [
  `\\b${negation}["):]{0,2}(?: -)? (?:(?:manually|directly|just) )?(?:(?<verb>${verb})["):]{0,2}(?: -)? )?(?:(?:a|the|bare|plain|raw) ){0,2}${spans}${rest}`,
  `(?<!\\w)${contrast} (?:(?<verb>${verb}) )?${spans}${rest}`,
  `${spans} (?:(?:is|are) (?:strictly )?${forbidden}|(?:must|should) (?:never|not) be (?<verb>run|used))${rest}`,
].map((source) => new RegExp(source, "gi"));

export const runVerb = /^(?:run|execut|invok)/i;

/** With one of these, a sentence says how to run the command, and does not forbid it. */
export const condition = /\b(?:without|before|until|unless|except|twice|again|more than|needed|required)\b/i;
