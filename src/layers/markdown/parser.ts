// What needs the Markdown and YAML parsers. It is loaded on first use, and is a bundle of its own in the binary.
export { parseOldFile, readOldFile } from "./old-formats.js";
export { draftsIn, parseMarkdown } from "./parse.js";
export { toMarkdownFile, withMemory, withoutMemories } from "./write.js";
