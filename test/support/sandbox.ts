import { execFileSync, spawn, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { poolName } from "../../scripts/pool-name.mjs";
import { runInProcess } from "./in-process.js";

// The install tests name an installed binary, to run the guides with it.
export const binary = process.env.TESTED_BINARY ?? resolve("dist/bin/nanocoder-memory.cjs");

/** A real git repository with its own home, data and config folders, and the built binary to run in it. */
export const builtSandbox = ({ origin = "git@example.com:acme/shop.git", bin = binary } = {}) => {
  const root = mkdtempSync(join(process.env.SCRATCH_ROOT, "case-"));
  const cwd = join(root, "my repo");
  const env = {
    PATH: process.env.PATH,
    HOME: join(root, "home"),
    NANOCODER_DATA_DIR: join(root, "data"),
    NANOCODER_CONFIG_DIR: join(root, "config"),
  };
  for (const folder of [cwd, env.HOME]) mkdirSync(folder);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd,
      env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  // Copying a new repository is quicker than starting git twice.
  const fresh = join(process.env.SCRATCH_ROOT, `git-${poolName(origin)}`);
  if (existsSync(fresh)) cpSync(fresh, join(cwd, ".git"), { recursive: true });
  else {
    git("init", "-q", "-b", "main");
    if (origin) git("remote", "add", "origin", origin);
    cpSync(join(cwd, ".git"), fresh, { recursive: true, filter: (path) => !path.endsWith(".sample") });
  }

  const run = (args, options = {}) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
      cwd,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      ...options,
      env: { ...env, ...options.env },
    });
    return { status, stdout, stderr };
  };
  const start = (args, options = {}) => {
    const child = spawn(process.execPath, [bin, ...args], { cwd, env, ...options });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].on("data", (chunk) => {
        output[name] += chunk;
      });
    const done = new Promise((finish) => child.on("close", (status) => finish({ status, ...output })));
    return { child, output, done };
  };
  const write = (path, data, options = {}) => {
    mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
    writeFileSync(resolve(cwd, path), data, options);
    return resolve(cwd, path);
  };
  return {
    root,
    cwd,
    env,
    git,
    run,
    start,
    write,
    read: (path) => readFileSync(resolve(cwd, path), "utf8"),
    json: ([name, ...args], options = {}) => JSON.parse(run([name, "--json", ...args], options).stdout),
    commit: () => git("add", "-A") + git("commit", "-qm", "work", "--allow-empty"),
    store: join(env.NANOCODER_DATA_DIR, "memory", poolName(origin || cwd)),
    preferences: join(env.NANOCODER_CONFIG_DIR, "nanocoder-preferences.json"),
  };
};

// `status` and `setup` look for each agent in every folder of PATH, which is most of their time when it is long.
const shortPath = process.env.PATH.split(delimiter)
  .filter((folder) => ["node", "git", "sh", "sleep", "script"].some((name) => existsSync(join(folder, name))))
  .join(delimiter);

/** The same, but `run` and `json` run the source in this process, and must be awaited. `start` starts the binary. */
export const sandbox = (options = {}) => {
  const box = builtSandbox(options);
  box.env.PATH = shortPath;
  const run = async (args, { cwd = box.cwd, env = {}, input = "" } = {}) =>
    // The servers own their process.
    ["acp", "mcp"].includes(args[0])
      ? box.run(args, { cwd, env, input })
      : runInProcess(binary, args, { cwd, env: { ...box.env, ...env }, input });
  const json = async ([name, ...args], options = {}) =>
    JSON.parse((await run([name, "--json", ...args], options)).stdout);
  return { ...box, run, json, runBinary: box.run };
};

/** Like `map`, for steps that must not overlap. */
export const inTurn = async (items, step) => {
  const results = [];
  for (const item of items) results.push(await step(item, results.length));
  return results;
};

/** Runs the binary on a real terminal, typing each key once the screen shows the text before it. */
export const onTerminal = (box, args, steps) =>
  new Promise((finish) => {
    const command = `stty cols 80 rows 40; exec '${process.execPath}' '${binary}' ${args}`;
    const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: box.cwd, env: box.env });
    const waiting = [...steps];
    let screen = "";
    let seen = 0;
    child.stdout.on("data", (chunk) => {
      screen += chunk;
      if (waiting.length > 0 && screen.slice(seen).includes(waiting[0][0])) {
        seen = screen.length;
        child.stdin.write(waiting.shift()[1]);
      }
    });
    child.on("close", (status) => finish({ status, screen }));
  });
