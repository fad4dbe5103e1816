import { anyOf } from "../../text/data/any-of.js";

const moved = anyOf("moved, switched, migrated, changed, upgraded, downgraded, renamed, went, bumped, raised, lowered");
const dropped = anyOf(
  "dropped, removed, replaced, retired, abandoned, stopped using, no longer (?:uses?|on|runs? on), instead of, (?:moved|switched|migrated) (?:off|away from)",
);

/** The text says that something used to be otherwise. */
export const announcesChange = new RegExp(
  `\\b(?:${moved}|${dropped}|${anyOf("now, no longer, any ?more, these days, correction, update(?=:)")})\\b`,
  "i",
);

const thing = "(.{1,40}?)";
const end = `(?= ${anyOf("to, with, by, for, in, on, and, because, since, last, as")}\\b|[,;]|[.!]?$|\\. )`;

/** The first group is what the text gives up. */
export const givenUp: ReadonlyArray<RegExp> = [
  `\\b${moved}\\b.{0,60}? from ${thing}${end}`,
  `\\b${dropped} (?!by |with )${thing}${end}`,
  `^${thing} (?:is|are|was|were|has been|have been) (?:no longer|gone|replaced|removed|dropped|retired)`,
].map((source) => new RegExp(source, "i"));

export const forbids = /\b(?:never|not|no|don['’]t|avoid|banned|forbidden|prohibited|disallowed|deprecated)\b/i;
