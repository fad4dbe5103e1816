import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

/** A list of words as one string, which is several times quicker to load than an array literal. */
const wordLists = {
  name: "word-lists",
  setup: (bundler) =>
    bundler.onLoad({ filter: /english-words-\d+\.json$/ }, ({ path }) => ({
      contents: `export default ${JSON.stringify(JSON.parse(readFileSync(path, "utf8")).join(" "))}.split(" ");`,
    })),
};

const shared = {
  plugins: [wordLists],
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  metafile: true,
  logLevel: "warning",
  define: { PACKAGE_VERSION: JSON.stringify(version) },
};

const library = {
  ...shared,
  format: "esm",
  splitting: true,
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
};

// CommonJS starts faster than ESM, and each entry is a bundle of its own so that none pays for another.
const binary = {
  ...shared,
  outdir: "dist/bin",
  entryNames: "[name]",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  supported: { "dynamic-import": false },
  minify: true,
};
const entries = readdirSync("src/cli/entries").map((name) => `src/cli/entries/${name}`);
const hook = "src/cli/entries/hook.ts";

/** The hook seldom needs the codecs, and would pay for parsing them. */
const codecsApart = {
  name: "codecs-apart",
  setup: (bundler) => bundler.onResolve({ filter: /\/stored\.js$/ }, () => ({ path: "./stored.cjs", external: true })),
};

/** Likewise the Markdown and YAML parsers, and the rules for proposals. */
const parsers = ["src/layers/markdown/parser.ts", "src/layers/proposer/scan-conversation.ts"];
const parsersApart = {
  name: "parsers-apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/(parser|scan-conversation)\.js$/ }, ({ path, kind }) =>
      kind === "dynamic-import" ? { path: `./${basename(path, ".js")}.cjs`, external: true } : undefined,
    ),
};

rmSync("dist", { recursive: true, force: true });

// Beside the bundling, since it takes as long.
const declarations = ["--emitDeclarationOnly", "--noCheck", "--outDir", "dist/types"];
const tscExit = once(
  spawn(process.execPath, ["node_modules/typescript/bin/tsc", ...declarations], { stdio: [0, 2, 2] }),
  "exit",
);

const results = await Promise.all([
  // The public types mention only `effect`, so everything else is bundled.
  build({
    ...library,
    entryPoints: ["src/index.ts", "src/testing.ts"],
    outdir: "dist/lib",
    external: ["effect"],
  }),
  build({ ...library, entryPoints: ["src/promises.ts"], outdir: "dist/lib/promises", minify: true }),
  build({
    ...binary,
    entryPoints: [...entries.filter((entry) => entry !== hook), ...parsers],
    plugins: [wordLists, parsersApart],
  }),
  build({
    ...binary,
    entryPoints: [hook, "src/schema/stored.ts"],
    plugins: [wordLists, codecsApart, parsersApart],
  }),
]);
// esbuild leaves regular expressions unescaped, and one such character makes V8 hold the whole file at two bytes each.
for (const file of results.slice(1).flatMap(({ metafile }) => Object.keys(metafile.outputs))) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}
chmodSync("dist/bin/nanocoder-memory.cjs", 0o755);

const packages = results
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const notices = [...new Set(packages)].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^(licen[cs]e|copyright)/i.test(name))
    .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n`));

const [tscStatus] = await tscExit;
if (tscStatus !== 0) throw new Error("tsc could not write the declarations.");
rmSync("dist/types/cli", { recursive: true });

// A layer's type shows that it needs `FileSystem`, whose package users do not install, so its declarations come along.
for (const name of ["FileSystem", "Error"]) {
  cpSync(`node_modules/@effect/platform/dist/dts/${name}.d.ts`, `dist/types/platform/${name}.d.ts`);
}
for (const name of readdirSync("dist/types", { recursive: true }).filter((name) => name.endsWith(".ts"))) {
  const up = "../".repeat(name.split(/[\\/]/).length - 1) || "./";
  const text = readFileSync(`dist/types/${name}`, "utf8");
  writeFileSync(
    `dist/types/${name}`,
    text.replace(/"@effect\/platform\/(FileSystem|Error)"/g, `"${up}platform/$1.js"`),
  );
}
