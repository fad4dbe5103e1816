// Installs the build tools if they are missing, then builds. `prepack` runs this for a tarball, and `prepublish` for an
// install from git. There is no `prepare` script, because npm warns of one even when it installs the tarball.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const manifest = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
const isInstalled = ([name, version]) =>
  existsSync(`node_modules/${name}/package.json`) && manifest(`node_modules/${name}`).version === version;

if (!Object.entries(manifest(".").devDependencies).every(isInstalled)) {
  // npm's output goes to stderr, because `npm pack` prints its result on stdout.
  execSync("npm ci --include=dev --ignore-scripts --global=false --dry-run=false --prefix .", { stdio: [0, 2, 2] });
}

const sources = readdirSync("src", { recursive: true }).map((name) => `src/${name}`);
const inputs = [...sources.sort(), "scripts/build.mjs", "package.json", "package-lock.json", "tsconfig.json"]
  .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
  .map((path) => [path, readFileSync(path, "utf8")]);
const hash = createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
const stamp = "dist/.inputs";

if (!(process.argv.includes("--if-changed") && existsSync(stamp) && readFileSync(stamp, "utf8") === hash)) {
  await import("./build.mjs");
  // Last, so that a build which broke off is done again.
  writeFileSync(stamp, hash);
}
