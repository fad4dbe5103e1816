import { expect, it } from "@effect/vitest";
import { normaliseArgv } from "../../src/cli/argv.js";
import { commands } from "../../src/programs/commands/all.js";

// "|" separates arguments that hold spaces.
const normalise = (line) => normaliseArgv(line === "" ? [] : line.split(line.includes("|") ? "|" : " "), commands);

it.each([
  ["", "list --"],
  ["--json", "list --json true --"],
  ["--json status", "status --json true --"],
  ["ls auth --stale", "list --stale true -- auth"],
  ["rm abc --purge", "delete --purge true -- abc"],
  ["remember --json no more", "remember --json true -- no more"],
  ["remember --category=todo x", "remember --category todo -- x"],
  ["remember use --log-level debug x", "remember -- use --log-level debug x"],
  ["remember Compile with gcc -c main.c", "remember -- Compile with gcc -c main.c"],
  ["remember gcc -c main.c", "remember -- gcc -c main.c"],
  ["remember Count lines with grep -c", "remember -- Count lines with grep -c"],
  ["remember Run it with --help first", "remember -- Run it with --help first"],
  ["remember Always pass --json", "remember -- Always pass --json"],
  ["remember Use tabs -c coding-style", "remember --category coding-style -- Use tabs"],
  ["remember|Use tabs|--pin|--json", "remember --pin true --json true -- Use tabs"],
  ["remember|--force is banned", "remember -- --force is banned"],
  ["remember -- --pin it", "remember -- --pin it"],
  ["recall fix auth --limit 3", "recall --limit 3 -- fix auth"],
  ["config budget -5", "config -- budget -5"],
])("reads %j", (line, expected) => {
  expect(normalise(line).right.args.join(" ")).toBe(expected);
});

it.each([
  ["remember --categroy todo x", "Unknown option --categroy"],
  ["remember|Use tabs|--categroy|todo", "Unknown option --categroy"],
  ["remember -c", "-c needs a value"],
  ["remember", "takes TEXT"],
  ["list --json=no", "takes no value"],
  ["clear 18d51c0d", "takes no arguments"],
  ["config a b c", "takes [KEY [VALUE]]"],
  ["--wizard", "Unknown option --wizard"],
  ["search lock", "use: list WORDS"],
  ["clean", "use: list WORDS"],
  ["remembr x", "Did you mean remember?"],
])("refuses %j", (line, message) => {
  expect(normalise(line).left.message).toContain(message);
});

it("keeps every help page within 80 columns, with an example", () => {
  for (const line of ["--help", ...commands.map(({ name }) => `${name} --help`)]) {
    const { text } = normalise(line).right;
    expect(text).toContain("Example:");
    expect(text.split("\n").filter((row) => row.length > 80)).toEqual([]);
  }
});
