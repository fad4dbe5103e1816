import * as Arr from "effect/Array";
import * as Option from "effect/Option";
import { parseDocument } from "yaml";
import type { RuleTrigger } from "../../../schema/agents/loaded-notes.js";
import { isExclusion } from "../../../schema/memory/globs.js";
import { fieldsOf, textOf } from "../../../schema/text/json.js";

/** A leading `---` block that is empty or opens with a key or a comment, unlike a horizontal rule. */
const frontMatter = /^\s{0,8}---[ \t]*\n((?:\s{0,8}(?:#|[\w-]+:)[\s\S]{0,16000}?\n)??)---[ \t]*(?:\n|$)/;

/** Cursor writes globs without quotes, and to YAML a leading star is an alias and a leading "!" a tag. */
const unquotedGlob = /^(\w+:[ \t]+|[ \t]*-[ \t]+)(?:([*{!].*)|\[([^"'\n]*)\][ \t]*)$/gm;

/** Parses one key by itself, since agents accept descriptions that are not valid YAML. */
const valueAt = (yaml: string, key: string): unknown => {
  const entry = yaml.split(/^(?=[\w"'][\w"'-]* ?:)/m).find((part) => new RegExp(`^["']?${key}\\b`).test(part)) ?? "";
  const quoted = entry.replace(unquotedGlob, (_, start, glob, list) => start + JSON.stringify(glob ?? list));
  const parse = Option.liftThrowable((): unknown => parseDocument(quoted, { schema: "failsafe" }).toJS());
  return fieldsOf(Option.getOrUndefined(parse()))[key];
};

/** Splits at commas, except those inside braces, as in `*.{ts,tsx}`. */
const splitGlobs = (list: string): ReadonlyArray<string> => {
  let depth = 0;
  const marked = list.replace(/[{},]/g, (sign) => {
    if (sign !== ",") depth += sign === "{" ? 1 : -1;
    return sign === "," && depth <= 0 ? "\n" : sign;
  });
  return marked
    .split("\n")
    .map((glob) => glob.trim())
    .filter(Boolean);
};

const inAnyFolder = (glob: string): string => (glob.includes("/") ? glob : glob.replace(/^!?/, "$&**/"));

export interface FrontMatter {
  /** The files that the notes are for, as their own agent reads its globs. None means all. */
  readonly globs: ReadonlyArray<string>;
  readonly trigger: RuleTrigger;
  readonly body: string;
}

export const splitFrontMatter = (text: string, file = ""): FrontMatter => {
  const [whole = "", indented = ""] = frontMatter.exec(text) ?? [];
  const yaml = indented.replace(new RegExp(`^${/^ */.exec(indented)?.[0]}`, "gm"), "");
  const body = text.slice(whole.length);
  const globsAt = (key: string): ReadonlyArray<string> =>
    Arr.ensure(valueAt(yaml, key)).map(textOf).flatMap(splitGlobs);
  // To Cursor and Claude Code, a glob with no folder holds in every folder. Qwen Code has no exclusions.
  const paths = globsAt("paths")
    .map((glob) => (file.includes(".claude/") ? inAnyFolder(glob) : glob))
    .filter((glob) => !(file.includes(".qwen/") && isExclusion(glob)));
  const globs = [...paths, ...globsAt("globs").map(inAnyFolder), ...globsAt("applyTo")];
  const matchesAll = globs.some((glob) => /^[*/]+$/.test(glob)) && !globs.some(isExclusion);
  if (matchesAll || textOf(valueAt(yaml, "alwaysApply")).toLowerCase() === "true")
    return { globs: [], trigger: "always", body };
  return { globs, trigger: globs.length > 0 ? "paths" : "unscoped", body };
};
