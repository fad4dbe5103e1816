import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "@effect/vitest";
import { binary, builtSandbox } from "../support/sandbox.js";
import { mockModel } from "./mock-model.js";

export const fact = "The auth module uses Clerk and avoids middleware in the edge runtime.";

/** How often the last request holds a text. */
export const timesIn = (requests, wanted = fact) => requests.at(-1).split(wanted).length - 1;

/** A project with a scratch home and a mock model, in which only the pinned agents can be started. */
export const scratchProject = async () => {
  expect(Object.keys(networkInterfaces()), "run these with: npm run test:agents").toEqual(["lo"]);
  const box = builtSandbox();
  const model = await mockModel();
  const pinned = process.env.AGENT_PATH.split(":");
  for (const folder of ["bin", "tmp"]) mkdirSync(join(box.root, folder));
  symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
  Object.assign(box.env, {
    PATH: [`${box.root}/bin`, ...pinned, "/usr/bin:/bin"].join(":"),
    TMPDIR: join(box.root, "tmp"),
  });

  const pathOf = (command) => pinned.map((folder) => join(folder, command)).find(existsSync);
  const start = (program, args, { env, cwd = box.cwd } = {}) =>
    spawn(program, args, { cwd, env: { ...box.env, PWD: cwd, ...env } });
  /** Runs an agent to its end, and gives what the model was sent, with what the agent printed. */
  const ask = async (command, args, options) => {
    const child = start(pathOf(command), args, options);
    child.stdin.end();
    const closed = new Promise((done) => child.on("close", done));
    const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
    const requests = model.take();
    // Some agents fail a prompt that a hook has stopped.
    if (requests.length > 0) expect(status, stdout + stderr).toBe(0);
    return Object.defineProperty(requests, "output", { value: stdout + stderr });
  };
  /** Starts an agent on a terminal of 80 columns, in a tmux server of its own. */
  const onScreen = (command, args, env) => {
    const server = ["-u", "-f", "/dev/null", "-S", join(box.root, "tmux")];
    const options = { cwd: box.cwd, env: { ...box.env, LANG: "C.UTF-8", ...env }, encoding: "utf8" };
    const tmux = (...words) => execFileSync("tmux", [...server, ...words], options);
    tmux("new-session", "-d", "-x", "80", "-y", "40", pathOf(command), ...args);
    return {
      text: () => tmux("capture-pane", "-p"),
      press: (...keys) => tmux("send-keys", ...keys),
      // An agent writes to its home as it ends, so wait for that. The server ends with it.
      close: async () => {
        process.kill(Number(tmux("display-message", "-p", "#{pane_pid}")));
        const isOpen = () => spawnSync("tmux", [...server, "has-session"], options).status === 0;
        await expect.poll(isOpen, { timeout: 60_000 }).toBe(false);
      },
    };
  };
  const configure = (path, settings) =>
    box.write(join(box.env.HOME, path), typeof settings === "string" ? settings : JSON.stringify(settings));
  const expectProposal = (title, content) => {
    const { stdout, stderr } = box.run(["propose", "--json"]);
    expect(stderr).toContain(`latest ${title} conversation`);
    expect(JSON.parse(stdout).proposals).toMatchObject([{ content, source: "explicit-user" }]);
  };
  return { box, model, pathOf, start, ask, onScreen, configure, expectProposal };
};
