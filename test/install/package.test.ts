import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, it } from "@effect/vitest";
import { snippetWith } from "../support/client.js";
import { contents } from "../support/records.js";
import { builtSandbox } from "../support/sandbox.js";

const setPath = resolve("bench/sets/recall/karakeep.json");
const set = JSON.parse(readFileSync(setPath, "utf8"));
// Without the variables through which `npm run` would point a child npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(cache|userconfig|registry))/i.test(name)),
);
const sh = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

/** A repository holding the working tree's files, with nothing installed or built. */
const { root, cwd } = builtSandbox();
const clone = join(root, "source");
const gitUrl = `git+file://${clone}`;
const [app, appFromGit] = [join(root, "app"), join(root, "app-from-git")];
const tarball = () =>
  join(
    clone,
    readdirSync(clone).find((name) => name.endsWith(".tgz")),
  );
let warnings = "";

const installIn = (folder, spec) => {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{"type":"module"}');
  return sh(folder, "npm", "install", "--no-audit", spec, "@types/node@20");
};

/** The README's command, whose tarball serves for every other install from one. */
const installFromClone = async () => {
  const command = 'npm install --global "$(npm pack --silent)"';
  const options = { cwd: clone, env: { ...env, npm_config_prefix: join(root, "global") } };
  warnings = (await promisify(execFile)("sh", ["-c", command], options)).stderr;
  await installIn(app, tarball());
};

const installFromGit = async () => {
  await installIn(appFromGit, gitUrl);
  // Through a tarball, because npm races with itself on a direct global install. See docs/architecture.md.
  const packed = (await sh(root, "npm", "pack", "--silent", gitUrl)).trim();
  await sh(root, "npm", "install", "--no-audit", "--global", "--prefix", "global-from-git", `./${packed}`);
};

beforeAll(async () => {
  for (const file of (await sh(".", "git", "ls-files", "-coz", "--exclude-standard")).split("\0").filter(Boolean)) {
    cpSync(file, join(cwd, file));
  }
  renameSync(cwd, clone);
  await sh(clone, "sh", "-c", "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm source");
  await Promise.all([installFromClone(), installFromGit()]);
});

it("installs as the README says, with no warning", () => {
  expect(warnings).not.toMatch(/warn/i);
  expect(builtSandbox({ bin: join(root, "global/bin/nanocoder-memory") }).run(["--version"]).status).toBe(0);
});

it("installs globally from a git URL", () => {
  const box = builtSandbox({ bin: join(root, "global-from-git/bin/nanocoder-memory") });
  expect(box.json(["remember", "A fact"])._tag).toBe("Saved");
});

// So what the tests below show for the tarball holds for both.
it("installs the same files from a git URL as from a tarball", async () => {
  const folders = [app, appFromGit].map((folder) => join(folder, "node_modules/nanocoder-memory"));
  expect(await sh(root, "diff", "-rq", ...folders).catch(({ stdout, message }) => stdout + message)).toBe("");
  expect(readdirSync(join(appFromGit, "node_modules"))).toEqual(readdirSync(join(app, "node_modules")));
});

it.each([
  ["a tarball", "global/bin"],
  ["a git URL", "app-from-git/node_modules/.bin"],
])("runs the README and both guides as written, installed from %s", async (_, folder) => {
  const pages = ["test/docs.test.ts", "test/programs/team/guide.test.ts", "-t", "shows what its commands print"];
  const { stdout } = await promisify(execFile)("node_modules/.bin/vitest", ["run", "--reporter=json", ...pages], {
    env: { ...env, TESTED_BINARY: join(root, folder, "nanocoder-memory") },
  }).catch((failure) => failure);
  const results = JSON.parse(stdout).testResults.flatMap(({ assertionResults }) => assertionResults);
  expect(results.flatMap(({ failureMessages }) => failureMessages)).toEqual([]);
  expect(results.filter(({ status }) => status === "passed")).toHaveLength(3);
});

const consumer = `
  import { readFileSync } from "node:fs";
  import { Effect } from "effect";
  import { PlainHost, recall, remember } from "nanocoder-memory";
  const { memories, prompts } = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const run = (program) => Effect.runPromise(program.pipe(Effect.provide(PlainHost.layer())));
  const saves = await run(Effect.forEach(memories, ({ content, category }) => remember(content, { category })));
  const blocks = await run(Effect.forEach(prompts, ({ text }) => recall(text)));
  console.log(JSON.stringify({ tags: saves.map(({ _tag }) => _tag), recalled: blocks.map(({ memories }) => memories) }));`;

describe("installed in a project", () => {
  it("saves 90 memories and recalls them, from the binary and the library alike", async () => {
    const viaBinary = builtSandbox({ bin: join(app, "node_modules/.bin/nanocoder-memory") });
    const json = async (...args) => JSON.parse((await viaBinary.start(args).done).stdout);
    for (const { content, category } of set.memories)
      expect((await json("remember", "--json", "-c", category, content))._tag).toBe("Saved");
    const recalled = [];
    for (const { text } of set.prompts) recalled.push(contents((await json("recall", "--json", "--", text)).memories));

    writeFileSync(join(app, "consumer.js"), consumer);
    const viaLibrary = JSON.parse(builtSandbox({ bin: join(app, "consumer.js") }).run([setPath]).stdout);
    expect(viaLibrary.tags).toEqual(set.memories.map(() => "Saved"));
    expect(viaLibrary.recalled.map(contents)).toEqual(recalled);

    const textOf = new Map(set.memories.map(({ id, content }) => [id, content]));
    const answered = set.prompts.filter(({ relevant }, at) =>
      relevant.some((id) => recalled[at].includes(textOf.get(id))),
    );
    expect(answered.length).toBeGreaterThanOrEqual(20);
  });

  it("compiles and runs the TypeScript examples", async () => {
    cpSync("examples", join(app, "examples"), { recursive: true });
    const examples = readdirSync("examples");
    const flags = ["--strict", "--module", "nodenext", "--target", "es2022", "--outDir", "out"];
    await sh(
      app,
      process.execPath,
      resolve("node_modules/typescript/bin/tsc"),
      ...flags,
      ...examples.map((file) => `examples/${file}`),
    );
    for (const file of examples) {
      const result = builtSandbox({ bin: join(app, "out", file.replace(/ts$/, "js")) }).run([]);
      expect(result, file).toMatchObject({
        status: 0,
        stdout: expect.stringContaining("- The auth module uses Clerk."),
      });
    }
  });
});

it("resolves the types of nanocoder-memory/promises under pnpm, in a project without effect", async () => {
  const project = join(root, "pnpm");
  cpSync("test/embedding", project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{"type":"module"}');
  writeFileSync(join(project, "memory.ts"), snippetWith("commandsWith"));
  await sh(project, process.execPath, resolve("node_modules/pnpm/bin/pnpm.cjs"), "add", tarball(), "@types/node@20");
  expect(readdirSync(join(project, "node_modules"))).not.toContain("effect");
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
  await sh(project, process.execPath, resolve("node_modules/typescript/bin/tsc"), ...flags, "call-sites.ts");
  expect(builtSandbox({ bin: join(project, "call-sites.js") }).run([]).status).toBe(0);
});
