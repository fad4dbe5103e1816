import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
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
const source = builtSandbox();
beforeAll(async () => {
  for (const file of (await sh(".", "git", "ls-files", "-coz", "--exclude-standard")).split("\0").filter(Boolean)) {
    cpSync(file, join(source.cwd, file));
  }
  await sh(source.root, "mv", source.cwd, "source");
  await sh(
    join(source.root, "source"),
    "sh",
    "-c",
    "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm source",
  );
});
const gitUrl = `git+file://${source.root}/source`;

const specs = {
  "npm pack": async () => {
    const tarball = await sh(join(source.root, "source"), "npm", "pack", "--silent", "--pack-destination", "..");
    return join(source.root, tarball.trim());
  },
  "a git URL": () => gitUrl,
};

const consumer = `
  import { readFileSync } from "node:fs";
  import { Effect } from "effect";
  import { PlainHost, recall, remember } from "nanocoder-memory";
  const { memories, prompts } = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const run = (program) => Effect.runPromise(program.pipe(Effect.provide(PlainHost.layer())));
  const saves = await run(Effect.forEach(memories, ({ content, category }) => remember(content, { category })));
  const blocks = await run(Effect.forEach(prompts, ({ text }) => recall(text)));
  console.log(JSON.stringify({ tags: saves.map(({ _tag }) => _tag), recalled: blocks.map(({ memories }) => memories) }));`;

describe.each(Object.entries(specs))("installed from %s", (name, spec) => {
  const app = join(source.root, name.replaceAll(" ", "-"));
  beforeAll(async () => {
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), '{"type":"module"}');
    await sh(app, "npm", "install", await spec(), "@types/node@20");
  });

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

// Through a tarball, because npm races with itself on a direct global install. See docs/architecture.md.
it("installs globally from a git URL", async () => {
  const tarball = (await sh(source.root, "npm", "pack", "--silent", gitUrl)).trim();
  await sh(source.root, "npm", "install", "--global", "--prefix", "global", `./${tarball}`);
  expect(
    builtSandbox({ bin: join(source.root, "global/bin/nanocoder-memory") }).json(["remember", "A fact"])._tag,
  ).toBe("Saved");
});

it("resolves the types of nanocoder-memory/promises under pnpm, in a project without effect", async () => {
  const app = join(source.root, "pnpm");
  cpSync("test/embedding", app, { recursive: true });
  writeFileSync(join(app, "package.json"), '{"type":"module"}');
  writeFileSync(join(app, "memory.ts"), snippetWith("commandsWith"));
  await sh(
    app,
    process.execPath,
    resolve("node_modules/pnpm/bin/pnpm.cjs"),
    "add",
    await specs["npm pack"](),
    "@types/node@20",
  );
  expect(readdirSync(join(app, "node_modules"))).not.toContain("effect");
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
  await sh(app, process.execPath, resolve("node_modules/typescript/bin/tsc"), ...flags, "call-sites.ts");
  expect(builtSandbox({ bin: join(app, "call-sites.js") }).run([]).status).toBe(0);
});

it("installs as the README says, with no warning", async () => {
  const command = 'npm install --global "$(npm pack --silent)"';
  const prefix = join(source.root, "quiet");
  const { stderr } = await promisify(execFile)("sh", ["-c", command], {
    cwd: join(source.root, "source"),
    env: { ...env, npm_config_prefix: prefix },
  });
  expect(stderr).not.toMatch(/warn/i);
  expect(builtSandbox({ bin: join(prefix, "bin/nanocoder-memory") }).run(["--version"]).status).toBe(0);
});
