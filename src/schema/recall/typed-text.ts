import { blockHeading } from "./block.js";
import { attachments, injectedTags, notTyped, pasteTag } from "./data/noise.js";

/** Removes every section from `opening` to its closer. A section that is never closed runs to the end. */
const removeSections = (text: string, opening: RegExp, closerOf: (found: RegExpExecArray) => string): string => {
  let kept = "";
  let from = 0;
  for (const found of text.matchAll(opening)) {
    if (found.index < from) continue;
    const closer = closerOf(found);
    const end = text.indexOf(closer, found.index + found[0].length);
    kept += text.slice(from, found.index);
    from = end < 0 ? text.length : end + closer.length;
    while (closer.endsWith("=") && text[from] === "=") from++;
  }
  return kept + text.slice(from);
};

const tagOpening = new RegExp(`<(${injectedTags.join("|")})>`, "g");
const blockOpening = new RegExp(`${blockHeading}\\s{1,4}(\`{3,})`, "g");

export const withoutOurBlock = (text: string): string =>
  removeSections(text, blockOpening, ([, fence]) => `\n${fence}`);

/** A prompt without what the agent added. Empty when the person typed none of it. */
export const typedText = (prompt: string): string => {
  // Pasted text is not the person's own words.
  const unpasted = removeSections(
    prompt.replace(pasteTag, (tag) => (tag.startsWith("</") ? "</paste>" : "<paste>")),
    /<paste>/g,
    () => "</paste>",
  );
  const untagged = removeSections(unpasted, tagOpening, ([, tag]) => `</${tag}>`).trim();
  if (notTyped.test(untagged)) return "";
  const [typed = ""] = removeSections(untagged, /=== File: [^\n]{1,500} ===/g, () => "\n====").split(attachments, 1);
  return withoutOurBlock(typed).trim();
};

/** "/help" or ":memory list", but not "/etc/hosts is wrong". */
export const isCommandLine = (text: string): boolean => /^\s*(?:\/[a-z][\w:.-]*|:remember|:memory)(?:\s|$)/i.test(text);

// Less is stripped from a live prompt than from a transcript: an agent's tag counts only at the start of a line.
const liveTag = new RegExp(`^${tagOpening.source}`, "gm");
const addition = new RegExp(`${attachments.source}|${liveTag.source}`, "m");

/** The recall query: a live prompt without attached files, whose words would outweigh the person's own. */
export const typedQuery = (prompt: string): string =>
  removeSections(prompt.split(attachments, 1)[0] ?? "", liveTag, ([, tag]) => `</${tag}>`)
    .replace(pasteTag, "")
    .trim();

/** A command ends where the agent's first addition starts, since an attached file could forge its own closing tag. */
export const typedCommand = (prompt: string): string =>
  (prompt.split(addition, 1)[0] ?? "").replace(pasteTag, "").trim();
