import { blockHeading } from "../recall/block.js";
import { attachments, injectedTags, notTyped, pasteTag } from "./data/noise.js";

/** Cuts every stretch from `opening` to the closer that goes with it. One that is never closed runs to the end. */
export const removeSections = (text: string, opening: RegExp, closerOf: (found: RegExpExecArray) => string): string => {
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

/** A prompt without what its host added. Empty when the person typed none of it. */
export const typedText = (prompt: string): string => {
  // What was pasted into a conversation is somebody else's words.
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

// A live prompt is taken more literally than a transcript: a host's tag counts only where it opens a line.
const liveTag = new RegExp(`^${tagOpening.source}`, "gm");
const addition = new RegExp(`${attachments.source}|${liveTag.source}`, "m");

/** What to recall on: a live prompt without attached files, whose words would drown the person's own. */
export const typedQuery = (prompt: string): string =>
  removeSections(prompt.split(attachments, 1)[0] ?? "", liveTag, ([, tag]) => `</${tag}>`)
    .replace(pasteTag, "")
    .trim();

/** A command ends where the host's first addition starts: an attached file could forge the end of its own wrapper. */
export const typedCommand = (prompt: string): string =>
  (prompt.split(addition, 1)[0] ?? "").replace(pasteTag, "").trim();
