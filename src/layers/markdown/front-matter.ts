import * as Arr from "effect/Array";
import * as Option from "effect/Option";
import { parseDocument } from "yaml";
import type { RuleTrigger } from "../../schema/agents.js";
import { isExclusion } from "../../schema/memory/globs.js";
import { isAgentNotes } from "../../schema/memory/markdown.js";
import { fieldsOf, textOf } from "../../schema/text/json.js";
import { type CueEntry, splitOutsideGroups } from "./comments.js";

/** Cursor writes globs without quotes, and to YAML a leading star is an alias and a leading "!" a tag. */
const unquotedGlob = /^(\w+:[ \t]+|[ \t]*-[ \t]+)(?:([*{!].*)|\[([^"'\n]*)\][ \t]*)$/gm;

const keyLine = /^["']?([\w-]+)["']? ?:/;
const maxLines = 500;

const valuesOf = (yaml: string): ReadonlyArray<string> => {
  const quoted = yaml.replace(unquotedGlob, (_, start, glob, list) => start + JSON.stringify(glob ?? list));
  const parse = Option.liftThrowable((): unknown => parseDocument(quoted, { schema: "failsafe" }).toJS());
  const [value] = Object.values(fieldsOf(Option.getOrUndefined(parse())));
  return Arr.ensure(value).flatMap((one) => splitOutsideGroups(textOf(one), ",\n"));
};

/**
 * The entries of a leading `---` block, and how many lines it takes. Each key is parsed by itself, since agents accept
 * descriptions that are not valid YAML.
 */
export const readFrontMatter = (
  lines: ReadonlyArray<string>,
): { readonly entries: ReadonlyArray<CueEntry>; readonly length: number } => {
  const head = lines.slice(0, maxLines);
  const start = head.findIndex((line) => line.trim() !== "");
  const end = head.findIndex((line, at) => at > start && line.trimEnd() === "---");
  const indent = head[start + 1]?.search(/\S|$/) ?? 0;
  const block = head.slice(start + 1, end).map((line) => line.replace(new RegExp(`^ {0,${indent}}`), ""));
  const [opening = "key:"] = block.filter((line) => !/^\s*(?:#|$)/.test(line));
  // Text between two horizontal rules opens with no key.
  if (head[start]?.trim() !== "---" || end < 0 || !keyLine.test(opening)) return { entries: [], length: 0 };
  const starts = block.flatMap((line, at) => (keyLine.test(line) ? [at] : []));
  const entries = starts.map((at, nth) => ({
    key: keyLine.exec(block[at] ?? "")?.[1]?.toLowerCase() ?? "",
    values: valuesOf(block.slice(at, starts[nth + 1]).join("\n")),
    line: start + 1 + at,
  }));
  return { entries, length: end + 1 };
};

const inAnyFolder = (glob: string): string => (glob.includes("/") ? glob : glob.replace(/^!?/, "$&**/"));

/** When a file applies, and its globs as a `paths` entry, read the way that the file's own agent reads them. */
export const scopeOf = (
  entries: ReadonlyArray<CueEntry>,
  file: string,
): { readonly trigger: RuleTrigger; readonly paths: ReadonlyArray<CueEntry> } => {
  const wordAt = (key: string): string => entries.find((entry) => entry.key === key)?.values[0]?.toLowerCase() ?? "";
  const globsOf = ({ key, values }: CueEntry): ReadonlyArray<string> => {
    // To Cursor, Windsurf, Kiro and Claude Code, a glob with no folder holds in every folder.
    if (key === "globs" || key === "filematchpattern" || (key === "paths" && file.includes(".claude/")))
      return values.map(inAnyFolder);
    // Qwen Code has no exclusions.
    if (key === "paths") return values.filter((glob) => !(file.includes(".qwen/") && isExclusion(glob)));
    return key === "applyto" ? values : [];
  };
  const paths = entries
    .map((entry) => ({ ...entry, key: "paths", values: globsOf(entry) }))
    .filter(({ values }) => values.length > 0);
  const globs = paths.flatMap(({ values }) => values);
  const mode = wordAt("inclusion") || wordAt("trigger");
  const isCursorsManual = wordAt("alwaysapply") === "false" && globs.length === 0 && wordAt("description") === "";
  if (mode === "manual" || isCursorsManual) return { trigger: "manual", paths: [] };
  // Another agent's glob for all files means "always". Under our own key in our own files, it is a cue like any other.
  const isTheirs = isAgentNotes(file) || wordAt("paths") === "";
  const matchesAll = isTheirs && globs.some((glob) => /^[*/]+$/.test(glob)) && !globs.some(isExclusion);
  if (matchesAll || mode.startsWith("always") || wordAt("alwaysapply") === "true")
    return { trigger: "always", paths: [] };
  return { trigger: globs.length > 0 ? "paths" : "unscoped", paths };
};
