import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "@effect/vitest";
import { binary, sandbox } from "./support/sandbox.js";

const read = (page) => readFileSync(page, "utf8");
const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs", { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** Each `$` line of the page's console blocks, with the output that is shown for it. */
const sessionOf = (page) =>
  [...read(page).matchAll(/^(`{3,})console\n(.*?)^\1$/gms)].flatMap(([, , block]) =>
    block
      .split(/^\$ /m)
      .slice(1)
      .map((step) => [step.slice(0, step.indexOf("\n")), step.slice(step.indexOf("\n") + 1)]),
  );

const hash = /\b[\da-f]{7,8}\b/g;

/** "…" stands for any lines, or for any text within a line, and an id or commit for any other. */
const patternOf = (shown) =>
  new RegExp(
    `^${shown
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/^…\n/gm, "[^]*?")
      .replaceAll("…", ".*")
      .replace(hash, "([\\da-f]{7,8})")}$`,
  );

it.each(["README.md", "docs/guide.md"])("%s shows what its commands print", (page) => {
  const box = sandbox();
  box.write("ledger/sum.go", "package ledger\n");
  box.write("CLAUDE.md", "- Run the tests with make test.\n");
  box.write(".cursor/rules/ledger.mdc", "---\nglobs: ledger/**\n---\n- Ledger entries are never updated.\n");
  box.commit();
  mkdirSync(join(box.root, "bin"));
  symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
  const env = { ...box.env, PATH: `${box.root}/bin:${box.env.PATH}` };
  const real = new Map();
  const steps = sessionOf(page);
  expect(steps.length).toBeGreaterThan(3);
  for (const [command, shown] of page === "README.md" ? steps : [sessionOf("README.md")[0], ...steps]) {
    const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command.replace(hash, (id) => real.get(id))}`], {
      cwd: box.cwd,
      env,
      encoding: "utf8",
    });
    expect([status, stdout], command).toEqual([0, expect.stringMatching(patternOf(shown))]);
    const printed = patternOf(shown).exec(stdout).slice(1);
    for (const [at, id] of (shown.match(hash) ?? []).entries()) {
      expect(real.get(id) ?? printed[at]).toBe(printed[at]);
      real.set(id, printed[at]);
    }
  }
});

it("has CI run the README's other commands", () => {
  const commands = [...read("README.md").matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) =>
    block.trim().split("\n"),
  );
  const run = read(".ci/run") + read("test/install/package.test.ts");
  expect([commands.length, commands.filter((command) => !run.includes(command))]).toEqual([3, []]);
});

it.each(pages)("every link of %s resolves", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const file = path === "" ? page : join(dirname(page), path);
    return !existsSync(file) || (anchor !== "" && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it("tells the README's story in the demo", () => {
  const output = execFileSync(process.execPath, ["scripts/demo.mjs"], { encoding: "utf8" });
  const commands = sessionOf("README.md").map(([command]) => `$ ${command}`);
  expect(output.match(/^\$ .*/gm)).toEqual(commands.filter((command) => / (setup|remember) /.test(command)));
  expect(output).toMatch(/- Amounts.*\(nothing\).*is held.*- Commit subjects.*it passes/s);
  expect(output.split("\n").length).toBeLessThan(30);
});
