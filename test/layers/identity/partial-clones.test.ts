import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { sandbox } from "../../support/sandbox.js";

const lines = Array.from({ length: 50 }, (_, at) => `line ${at}\n`).join("");

/** A memory that cites lib/rates.ts, then `change` in the origin, then a clone with these options. */
const cloned = async (change, ...options) => {
  const box = sandbox();
  box.write("lib/rates.ts", lines);
  box.write("app/main.ts", "");
  box.commit();
  await box.run(["remember", "Rates are in lib/rates.ts."]);
  change(box);
  box.commit();
  box.git("config", "uploadpack.allowFilter", "true");
  const cwd = join(box.root, "clone");
  box.git("clone", "-q", ...options, `file://${box.cwd}`, cwd);
  await box.run(["import", box.store], { cwd });
  return {
    ...box,
    inClone: (...args) => box.git("-C", cwd, ...args),
    block: async () => (await box.json(["recall", "rates"], { cwd })).block,
  };
};

it.each([
  ["unchanged", lines, "has been moved"],
  ["and edited", `${lines}more\n`, "has been moved or removed"],
])("fetches nothing and runs no program of the clone's, for a file that was moved %s", async (_, text, warning) => {
  const box = await cloned(
    ({ git, write }) => git("mv", "lib", "core") + write("core/rates.ts", text),
    "--filter=blob:none",
  );
  const mark = join(box.root, "ran");
  const program = box.write("../program", `#!/bin/sh\ntouch '${mark}'\n`, { mode: 0o755 });
  for (const key of ["remote.origin.uploadpack", "core.fsmonitor"]) box.inClone("config", key, program);
  expect([await box.block(), existsSync(mark)]).toEqual([expect.stringContaining(warning), false]);
});

it.each([
  [lines, /^- Rates are in/m],
  ["other", /has changed/],
])("judges a file outside a sparse checkout by git's version of it", async (text, expected) => {
  const box = await cloned(({ write }) => write("lib/rates.ts", text), "--sparse");
  expect(await box.block()).toMatch(expected);
});

it("does not call a file deleted when a shallow clone cannot tell", async () => {
  const box = await cloned(({ git }) => git("mv", "lib", "core"), "--depth=1");
  expect(await box.block()).toContain("lib/rates.ts is missing");
});
