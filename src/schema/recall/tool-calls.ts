import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { isString } from "effect/Predicate";
import { type BadUsage, usage } from "../errors.js";
import { type Fields, fieldsOf, hasText, itemsOf, textOf } from "../text/json.js";
import { shellWord } from "../text/text.js";
import type { Action } from "./recall.js";

const firstText = (input: Fields, ...keys: ReadonlyArray<string>): string =>
  keys.map((key) => textOf(input[key])).find(Boolean) ?? "";

const maxPatchLength = 1_000_000;

const patchAction = (patch: string): Action => {
  const opening = patch.slice(0, maxPatchLength);
  return {
    files: Array.from(opening.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm), ([, path = ""]) =>
      path.trim(),
    ),
    edit: Array.from(opening.matchAll(/^\+(.*)/gm), ([, line]) => line).join("\n"),
  };
};

/** A diff without the text that it removes, whether it is unified or made of SEARCH and REPLACE blocks. */
const addedBy = (diff: string): string =>
  diff.includes("<<<<<<< SEARCH")
    ? diff
        .split("<<<<<<< SEARCH")
        .flatMap((block) => block.split(/^={7}|^>{7} REPLACE/m)[1] ?? [])
        .join("")
    : diff.replace(/^(?:-|\+\+\+ |@@).*/gm, "");

/** Turns a tool call into an action. Agents name the arguments differently, but the names never clash, so all are tried. */
export const actionOf = (kind: Exclude<ToolKind, "task">, input: Fields, cwd: string): Action => {
  const files = [
    firstText(input, "file_path", "filePath", "path", "absolute_path", "notebook_path", "target_notebook"),
    ...itemsOf(input.include ?? input.paths).map(textOf),
  ].filter(Boolean);
  const command = Array.isArray(input.command)
    ? input.command.map((word) => shellWord(textOf(word))).join(" ")
    : textOf(input.command);
  switch (kind) {
    case "read":
      return { cwd, files };
    case "search":
      return { cwd, searched: [...files, firstText(input, "paths", "dir_path")].filter(Boolean) };
    case "edit": {
      // Copilot CLI may report its patches under the name of its edit tool.
      if (files.length === 0) return actionOf("patch", input, cwd);
      const written = [input, ...itemsOf(input.edits).map(fieldsOf)].map((one) =>
        firstText(one, "new_string", "newString", "new_str", "newText", "content", "file_text", "new_source"),
      );
      return { cwd, files, edit: written.join("\n") + addedBy(textOf(input.diff)) };
    }
    case "mcp": {
      // Nothing is known of the tool, so the names of its arguments say which may be paths and which may be written.
      const texts = Object.entries(input).flatMap(([key, value]) =>
        Arr.ensure(value)
          .filter(isString)
          .map((text) => ({ key, text })),
      );
      const [others, paths] = Arr.partition(texts, ({ key }) => /path|file/i.test(key));
      const written = others.filter(({ key }) => /body|content|text|code|new|repl/i.test(key)).map(({ text }) => text);
      return {
        cwd,
        searched: paths.map(({ text }) => text),
        edit: (paths.length > 0 && written.join("\n")) || undefined,
      };
    }
    case "patch":
      return { cwd, ...patchAction(command || firstText(input, "patchText", "input", "patch")) };
    case "shell": {
      const folder = firstText(input, "dir_path", "directory", "workdir");
      return { cwd, command: folder === "" ? command : `cd ${shellWord(folder)}; ${command}` };
    }
  }
};

/** What a tool does. "task" starts a subagent. */
export type ToolKind = "read" | "search" | "edit" | "patch" | "shell" | "task" | "mcp";

export const nanocoderTools: Readonly<Record<string, Exclude<ToolKind, "task">>> = {
  read_file: "read",
  write_file: "edit",
  string_replace: "edit",
  diff_edit: "edit",
  execute_bash: "shell",
  search_file_contents: "search",
};

/** What a call of one of Nanocoder's tools did. Undefined for a tool that touches no file and runs no command. */
export const nanocoderAction = (
  name: string,
  args: unknown,
  cwd: string,
): Either.Either<Action | undefined, BadUsage> => {
  const kind = Object.hasOwn(nanocoderTools, name) ? nanocoderTools[name] : undefined;
  if (kind === undefined) return Either.right(undefined);
  const key = kind === "shell" ? "command" : "path";
  const input = fieldsOf(args);
  const isTyped = ["content", "new_str", "diff"].every((text) => typeof (input[text] ?? "") === "string");
  return (kind === "search" || hasText(input, key)) && isTyped
    ? Either.right(actionOf(kind, input, cwd))
    : usage(`Nothing was recalled for a call of ${name}: its "${key}", and any text that it writes, must be strings.`);
};
