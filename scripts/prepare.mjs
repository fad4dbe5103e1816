// Installs the build tools if they are missing, then builds. A bare clone needs this, and so does a
// global install from git, where npm runs `prepare` without devDependencies.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const manifest = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
const isInstalled = ([name, version]) =>
  existsSync(`node_modules/${name}/package.json`) && manifest(`node_modules/${name}`).version === version;

if (!Object.entries(manifest(".").devDependencies).every(isInstalled)) {
  // npm's output goes to stderr, because `npm pack` prints its result on stdout.
  execSync("npm ci --include=dev --ignore-scripts --global=false --dry-run=false --prefix .", { stdio: [0, 2, 2] });
}
await import("./build.mjs");
