import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const binary = fileURLToPath(new URL("../dist/bin/nanocoder-memory.cjs", import.meta.url));

const roots = [];
process.on("exit", () => {
  for (const root of roots) rmSync(root, { recursive: true, force: true });
});

/** A git repository with its own home, data and config folders, removed when the process exits. */
export const scratchProject = () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "nanocoder-memory-")));
  roots.push(root);
  const cwd = join(root, "shop");
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    NANOCODER_DATA_DIR: join(root, "data"),
    NANOCODER_CONFIG_DIR: join(root, "config"),
  };
  mkdirSync(cwd);
  execFileSync("git", ["init", "-q"], { cwd, env, stdio: "ignore" });
  execFileSync("git", ["remote", "add", "origin", "git@example.com:acme/shop.git"], { cwd, env });
  return { cwd, env };
};
