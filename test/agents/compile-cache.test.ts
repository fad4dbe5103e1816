import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { binary } from "../support/sandbox.js";
import { fact, scratchProject } from "./project.js";

it("keeps compiled code on Node 22, but not in a folder that others can write", async () => {
  const { box, pathOf } = await scratchProject();
  box.run(["remember", fact]);
  const cache = join(box.store, "../compile-cache");
  const recall = () =>
    execFileSync(pathOf("node"), [binary, "recall", "auth"], { cwd: box.cwd, env: box.env, stdio: "pipe" });
  mkdirSync(cache);
  chmodSync(cache, 0o777);
  recall();
  expect(readdirSync(cache)).toEqual([]);
  rmSync(cache, { recursive: true });
  recall();
  expect([readdirSync(cache).length, statSync(cache).mode & 0o777]).toEqual([1, 0o700]);
});
