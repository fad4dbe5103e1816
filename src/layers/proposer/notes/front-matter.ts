import * as Arr from "effect/Array";
import * as Option from "effect/Option";
import { parseDocument } from "yaml";
import { fieldsOf, textOf } from "../../../schema/text/json.js";

/** A leading `---` block that is empty or opens with a key or a comment, unlike a horizontal rule. */
const frontMatter = /^\s{0,8}---[ \t]*\n((?:\s{0,8}(?:#|[\w-]+:)[\s\S]{0,16000}?\n)??)---[ \t]*(?:\n|$)/;

/** Cursor writes globs without quotes, and to YAML a leading star is an alias. */
const unquotedGlob = /^(\w+:[ \t]+|[ \t]*-[ \t]+)(?:([*{].*)|\[([^"'\n]*)\][ \t]*)$/gm;

const globsIn = (yaml: string): ReadonlyArray<string> => {
  const quoted = yaml.replace(unquotedGlob, (_, key, glob, list) => key + JSON.stringify(glob ?? list));
  const parse = Option.liftThrowable((): unknown => parseDocument(quoted, { schema: "failsafe" }).toJS());
  const { paths, globs, applyTo } = fieldsOf(Option.getOrUndefined(parse()));
  // Splits at commas, except those inside braces, as in `*.{ts,tsx}`.
  const splitGlobs = (field: unknown): ReadonlyArray<string> =>
    Arr.ensure(field)
      .flatMap((value) => textOf(value).match(/(?:\{[^{}]{0,200}\}|[^,])+/g) ?? [])
      .map((glob) => glob.trim());
  // To Cursor, a glob with no folder holds in every folder.
  const anywhere = splitGlobs(globs).map((glob) => (glob === "" || glob.includes("/") ? glob : `**/${glob}`));
  return [...splitGlobs(paths), ...anywhere, ...splitGlobs(applyTo)].filter((glob) => /[^*/]/.test(glob));
};

export const splitFrontMatter = (text: string): { readonly globs: ReadonlyArray<string>; readonly body: string } => {
  const [whole = "", yaml = ""] = frontMatter.exec(text) ?? [];
  return { globs: globsIn(yaml), body: text.slice(whole.length) };
};
