import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { builtSandbox } from "./sandbox.js";

/** Compiles files in strict mode against the built package, in a project that has only Effect beside it. */
export const compileClient = (files) => {
  const app = join(builtSandbox().root, "app");
  const modules = join(app, "node_modules");
  mkdirSync(join(modules, "@types"), { recursive: true });
  for (const part of ["package.json", "dist/lib", "dist/types"]) {
    cpSync(part, join(modules, "nanocoder-memory", part), { recursive: true });
  }
  const link = (name) => symlinkSync(resolve("node_modules", name), join(modules, name));
  for (const name of ["effect", "@types/node"]) link(name);
  writeFileSync(join(app, "package.json"), '{"type":"module"}');
  for (const file of files) cpSync(file, join(app, basename(file)));
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc, ...flags, ...files.map((file) => basename(file))], { cwd: app });
  return {
    withoutEffect: (action) => {
      rmSync(join(modules, "effect"));
      try {
        return action();
      } finally {
        link("effect");
      }
    },
    errors: stdout.toString(),
    run: (file) => builtSandbox({ bin: join(app, basename(file).replace(/ts$/, "js")) }).run([]),
  };
};

/** The library guide's TypeScript snippet that holds these words. */
export const snippetWith = (words) =>
  [...readFileSync("docs/library.md", "utf8").matchAll(/^```ts\n(.*?)^```/gms)].find(([, code]) =>
    code.includes(words),
  )[1];
