import { vagueNames } from "../../schema/recall/data/shell-words.js";
import { termsOf } from "../../schema/recall/keywords.js";
import type { Call } from "../../schema/recall/recall.js";
import { escapeRegExp } from "../../schema/text/text.js";

/** Tells whether a text is about this call: it names the program with its subcommand, or with none other. */
export const namesCall = ({ program, args }: Call): ((text: string) => string | undefined) => {
  const [subcommand = "", next = ""] = args.filter((word) => /^[a-z][\w:-]*$/i.test(word));
  // "npm run lint" is about linting.
  const purpose = vagueNames.has(subcommand) ? next : subcommand;
  const name = `(?<![\\w./-])${escapeRegExp(program.replace(/(?<=[a-z]{3})[\d.]+$/, ""))}[\\d.]*(?![\\w/-]|\\.\\w)`;
  const named = new RegExp(name, "i");
  const withAnother = new RegExp(`\`${name} [a-z][^\`]*\``, "gi");
  const wanted = [...termsOf(purpose)];
  const isPair = new RegExp(`${name} (?:${escapeRegExp(subcommand)} )?${escapeRegExp(purpose)}\\b`, "i");
  return (text) => {
    if (purpose !== "" && isPair.test(text)) return `${program} ${purpose}`;
    if (!vagueNames.has(program)) return named.test(text.replace(withAnother, "")) ? program : undefined;
    // People say "push" and "commit" without "git".
    if (program !== "git" || wanted.length === 0 || !text.toLowerCase().includes(purpose.slice(0, 4))) return undefined;
    const terms = termsOf(text);
    return wanted.every((term) => terms.has(term)) ? purpose : undefined;
  };
};
