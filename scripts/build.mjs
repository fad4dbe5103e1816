import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  metafile: true,
  logLevel: "warning",
  define: { PACKAGE_VERSION: JSON.stringify(version) },
};

rmSync("dist", { recursive: true, force: true });

const results = await Promise.all([
  // The public types mention only `effect`, so everything else is bundled.
  build({
    ...shared,
    entryPoints: ["src/index.ts", "src/testing.ts"],
    outdir: "dist/lib",
    format: "esm",
    splitting: true,
    external: ["effect"],
    banner: {
      js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
    },
  }),
  // CommonJS starts faster than ESM, and each entry is a bundle of its own so that none pays for another.
  build({
    ...shared,
    entryPoints: ["src/cli/entries/*.ts"],
    outdir: "dist/bin",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    minify: true,
  }),
]);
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

const declarations = ["--emitDeclarationOnly", "--noCheck", "--outDir", "dist/types"];
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...declarations], { stdio: [0, 2, 2] });
for (const internal of ["cli", "rules"]) rmSync(`dist/types/${internal}`, { recursive: true });
