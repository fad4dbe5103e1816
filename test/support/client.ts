import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { builtSandbox } from "./sandbox.js";

/** Compiles files in strict mode against the built package, in a project that has only Effect beside it. */
export const compileClient = (files) => {
  const { root, env } = builtSandbox();
  const app = join(root, "app");
  const modules = join(app, "node_modules");
  mkdirSync(join(modules, "@types"), { recursive: true });
  for (const part of ["package.json", "dist/lib", "dist/types"]) {
    cpSync(part, join(modules, "nanocoder-memory", part), { recursive: true });
  }
  const link = (name) => symlinkSync(resolve("node_modules", name), join(modules, name));
  for (const name of ["effect", "@types/node"]) link(name);
  writeFileSync(join(app, "package.json"), '{"type":"module"}');
  for (const file of files) cpSync(file, join(app, basename(file)));
  const compile = ["--min-semi-space-size=64", "--max-semi-space-size=64", resolve("test/support/compile.cjs")];
  const names = files.map((file) => basename(file));
  const errors = execFileSync(process.execPath, [...compile, ...names], { cwd: app, env, encoding: "utf8" });
  return {
    withoutEffect: (action) => {
      rmSync(join(modules, "effect"));
      try {
        return action();
      } finally {
        link("effect");
      }
    },
    errors,
    run: (file) => builtSandbox({ bin: join(app, basename(file).replace(/ts$/, "js")) }).run([]),
  };
};

/** The library guide's TypeScript snippet that holds these words. */
export const snippetWith = (words) =>
  [...readFileSync("docs/reference/library.md", "utf8").matchAll(/^```ts\n(.*?)^```/gms)].find(([, code]) =>
    code.includes(words),
  )[1];
