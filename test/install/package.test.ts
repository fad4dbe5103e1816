import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, it } from "@effect/vitest";
import { contents } from "../support/records.js";
import { sandbox } from "../support/sandbox.js";

const setPath = resolve("bench/sets/recall/karakeep.json");
const set = JSON.parse(readFileSync(setPath, "utf8"));
// Without the variables through which `npm run` would point a child npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(cache|userconfig|registry))/i.test(name)),
);
const sh = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** A repository holding the working tree's files, with nothing installed or built. */
const source = sandbox();
beforeAll(() => {
  for (const file of sh(".", "git", "ls-files", "-coz", "--exclude-standard").split("\0").filter(Boolean)) {
    cpSync(file, join(source.cwd, file));
  }
  sh(source.root, "mv", source.cwd, "source");
  sh(
    join(source.root, "source"),
    "sh",
    "-c",
    "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm source",
  );
});
const gitUrl = `git+file://${source.root}/source`;

const specs = {
  "npm pack": () =>
    join(source.root, sh(join(source.root, "source"), "npm", "pack", "--silent", "--pack-destination", "..").trim()),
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
  beforeAll(() => {
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), '{"type":"module"}');
    sh(app, "npm", "install", spec(), "@types/node@20");
  });

  it("saves 90 memories and recalls them, from the binary and the library alike", () => {
    const viaBinary = sandbox({ bin: join(app, "node_modules/.bin/nanocoder-memory") });
    for (const { content, category } of set.memories)
      expect(viaBinary.json(["remember", "-c", category, content])._tag).toBe("Saved");
    const recalled = set.prompts.map(({ text }) => contents(viaBinary.json(["recall", "-"], { input: text }).memories));

    writeFileSync(join(app, "consumer.js"), consumer);
    const viaLibrary = JSON.parse(sandbox({ bin: join(app, "consumer.js") }).run([setPath]).stdout);
    expect(viaLibrary.tags).toEqual(set.memories.map(() => "Saved"));
    expect(viaLibrary.recalled.map(contents)).toEqual(recalled);

    const textOf = new Map(set.memories.map(({ id, content }) => [id, content]));
    const answered = set.prompts.filter(({ relevant }, at) =>
      relevant.some((id) => recalled[at].includes(textOf.get(id))),
    );
    expect(answered.length).toBeGreaterThanOrEqual(20);
  });

  it("compiles and runs the TypeScript examples", () => {
    cpSync("examples", join(app, "examples"), { recursive: true });
    const examples = sh(join(app, "examples"), "ls").trim().split("\n");
    const flags = ["--strict", "--module", "nodenext", "--target", "es2022", "--outDir", "out"];
    sh(
      app,
      process.execPath,
      resolve("node_modules/typescript/bin/tsc"),
      ...flags,
      ...examples.map((file) => `examples/${file}`),
    );
    for (const file of examples) {
      const result = sandbox({ bin: join(app, "out", file.replace(/ts$/, "js")) }).run([]);
      expect(result, file).toMatchObject({
        status: 0,
        stdout: expect.stringContaining("- The auth module uses Clerk."),
      });
    }
  });
});

it("installs globally from a git URL", () => {
  sh(source.root, "npm", "install", "--global", "--install-links", "--prefix", "global", gitUrl);
  expect(sandbox({ bin: join(source.root, "global/bin/nanocoder-memory") }).json(["remember", "A fact"])._tag).toBe(
    "Saved",
  );
});
