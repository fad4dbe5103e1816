import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

// Installs the pinned agents, then runs the tests in a network namespace that has only a loopback device.
// `--install-only` stops before the tests.

const pinned = resolve("test/agents/pinned");
const nodeVersion = "22.22.3";
const run = (command, args, options = {}) => execFileSync(command, args, { stdio: "inherit", ...options });
const works = (command, ...args) => spawnSync(command, args).status === 0;

if (!works("unshare", "-rn", "ip", "link", "set", "lo", "up")) {
  console.error("These tests need Linux with user namespaces, unshare (util-linux) and ip (iproute2).");
  process.exit(1);
}

if (!works("tmux", "-V")) {
  console.error("These tests need tmux, to see the agents' screens.");
  process.exit(1);
}

// Not npm ci: it refuses a lock that lacks the optional builds for other platforms. This keeps to the lock too.
run("npm", ["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
  cwd: pinned,
});

/** Nanocoder needs Node 22: conda-forge's build where micromamba is installed, or else the npm package. */
const installNode = () => {
  const prefix = resolve("node_modules/.cache", `node-${nodeVersion}`);
  const found = () =>
    [join(prefix, "bin"), join(prefix, "node_modules/.bin")].find((bin) => existsSync(join(bin, "node")));
  if (found()) return found();
  if (works("micromamba", "--version")) {
    run("micromamba", [
      "create",
      "-qy",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      `nodejs=${nodeVersion}`,
    ]);
  } else run("npm", ["install", "--prefix", prefix, `node@${nodeVersion}`]);
  return found();
};

// With no install scripts, these two commands in .bin are stubs.
const folders = [`@anthropic-ai/claude-code-linux-${process.arch}`, `opencode-linux-${process.arch}/bin`, ".bin"];
const path = [installNode(), ...folders.map((folder) => join(pinned, "node_modules", folder))];
if (process.argv.includes("--install-only")) process.exit(0);

const env = { ...process.env, AGENT_PATH: path.join(":") };
const vitest = ["node_modules/.bin/vitest", "run", "--mode", "agents", ...process.argv.slice(2)];
const isolated = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...vitest];
process.exit(spawnSync("unshare", isolated, { stdio: "inherit", env }).status ?? 1);
