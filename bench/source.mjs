import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

/** Names that the package does not export, by their module under src/. */
export const importSource = async (names) => {
  const outfile = resolve("node_modules/.cache/bench-source.mjs");
  const contents = Object.entries(names)
    .map(([module, name]) => `export { ${name} } from "./src/${module}.ts";`)
    .join("\n");
  await build({
    stdin: { contents, resolveDir: "." },
    outfile,
    bundle: true,
    define: { PACKAGE_VERSION: JSON.stringify(JSON.parse(readFileSync("package.json", "utf8")).version) },
    platform: "node",
    format: "esm",
    // The YAML parser is CommonJS, and requires modules of Node.
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
    mainFields: ["module", "main"],
    external: ["effect", "@effect/*", "memfs"],
  });
  return import(pathToFileURL(outfile));
};
