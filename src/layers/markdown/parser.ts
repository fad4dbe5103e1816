// What needs the Markdown and YAML parsers. It is loaded on first use, and is a bundle of its own in the binary.
export { draftsIn } from "./drafts.js";
export { parseOldFile, readOldFile } from "./old-file.js";
export { parseMarkdown } from "./parse.js";
export { toMarkdownFile, withMemory, withoutMemories } from "./write.js";
