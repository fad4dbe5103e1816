import { once } from "node:events";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { connect, createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { afterEach, expect, it } from "@effect/vitest";
import { rpc } from "../../../scripts/rpc.mjs";
import { record } from "../../support/records.js";
import { binary, builtSandbox } from "../../support/sandbox.js";

const cents = "Amounts are whole cents.";
const stored = [record(1, cents, { paths: ["ledger/**"] }), record(2, "The auth module uses Clerk (認証).")];
const read = { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path: "ledger/sum.go" } };
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

const running = [];
afterEach(() => {
  for (const child of running.splice(0)) child.kill("SIGKILL");
});

const project = (options = {}) => {
  const box = builtSandbox(options);
  box.write(box.store, JSON.stringify(stored));
  box.write("ledger/sum.go", "package ledger");
  const folder = join(dirname(box.store), "sockets");
  const input = (fields) => JSON.stringify({ session_id: "one", cwd: box.cwd, ...fields });
  const hookOf =
    ({ run }) =>
    (fields, env = {}) => {
      const { status, stdout, stderr } = run(["hook", "claude"], {
        cwd: box.cwd,
        input: input(fields),
        env: { ...box.env, ...env },
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return stdout;
    };
  /** The launcher without its other bundles cannot do the work itself, so any answer is a server's. */
  const launcherOf = (its) => {
    const source = readFileSync(binary, "utf8").replaceAll(`"${version}"`, `"${its}"`);
    return hookOf(builtSandbox({ bin: box.write(`../${its}/launcher.cjs`, source) }));
  };
  const serve = async (env = {}) => {
    const started = box.start(["mcp"], { env: { ...box.env, ...env } });
    running.push(started.child);
    const { request } = rpc(started);
    await request("ping");
    const stop = (signal) => {
      started.child.kill(signal);
      return started.done;
    };
    return { ...started, request, stop };
  };
  const sockets = () => (existsSync(folder) ? readdirSync(folder) : []);
  return { ...box, folder, input, serve, sockets, launcherOf, hook: hookOf(box), served: launcherOf(version) };
};

it("gives the same bytes with a server and without, from one record of what was sent", async () => {
  const box = project();
  const events = [{ prompt: "fix auth" }, read, read, { hook_event_name: "SessionStart", source: "compact" }, read];
  const alone = events.map((event) => box.hook({ ...event, session_id: "alone" }));
  expect(alone.slice(0, 3)).toEqual([expect.stringContaining("認証"), expect.stringContaining(cents), ""]);
  const server = await box.serve();
  expect(events.map((event) => box.served(event))).toEqual(alone);
  server.child.stdin.end();
  expect([(await server.done).status, box.sockets(), box.hook(read)]).toEqual([0, [], ""]);
});

it("falls back from a dead socket, and killed servers leave no pile", async () => {
  const box = project();
  await (await box.serve()).stop("SIGKILL");
  await (await box.serve()).stop("SIGKILL");
  expect(box.sockets()).toHaveLength(1);
  expect([box.hook(read), box.hook(read), box.sockets()]).toEqual([expect.stringContaining(cents), "", []]);
});

it("falls back from a silent server, which records nothing when it wakes", async () => {
  const box = project();
  const server = await box.serve();
  // With its caches warm, the server can finish an event before it sees the socket close.
  box.served({ ...read, session_id: "warm" });
  server.child.kill("SIGSTOP");
  expect(box.hook(read)).toContain(cents);
  // This removes the conversation's log, and with it the note that the server's attempt was abandoned.
  box.hook({ hook_event_name: "SessionStart", source: "clear" });
  server.child.kill("SIGCONT");
  await server.request("ping");
  expect(box.served({ prompt: "fix auth", session_id: "awake" })).toContain("Clerk");
  expect(box.json(["log"])).toHaveLength(3);
  expect([box.served(read), box.served(read)]).toEqual([expect.stringContaining(cents), ""]);
});

it("takes back what a server recorded if its answer never arrives", async () => {
  const box = project();
  await box.serve();
  const entry = join(box.folder, box.sockets()[0]);
  const hidden = join(box.root, "hidden");
  renameSync(entry, hidden);
  let lost = "";
  const relay = createServer((socket) => {
    socket
      .pipe(connect(hidden))
      .on("data", (chunk) => {
        lost += chunk;
      })
      .on("end", () => socket.destroy());
  });
  await once(relay.listen(entry), "listening");
  const { child, done } = box.start(["hook", "claude"]);
  child.stdin.end(box.input(read));
  const { stdout } = await done;
  relay.close();
  expect([lost, stdout, box.hook(read)]).toEqual([expect.stringContaining(cents), expect.stringContaining(cents), ""]);
});

it("is not answered by a server of another version, or with other folders", async () => {
  const box = project();
  await box.serve();
  const config = { NANOCODER_CONFIG_DIR: join(box.root, "other") };
  const data = { NANOCODER_DATA_DIR: join(box.root, "linked") };
  symlinkSync(box.env.NANOCODER_DATA_DIR, data.NANOCODER_DATA_DIR);
  expect([box.launcherOf("0.0.0-other")(read), box.served(read, config), box.served(read, data)]).toEqual(["", "", ""]);
  expect([box.hook(read, config), box.served(read)]).toEqual([expect.stringContaining(cents), ""]);
});

it("makes no socket where its path would be cut", async () => {
  const box = project();
  const env = { NANOCODER_DATA_DIR: join(box.root, "d".repeat(110)) };
  cpSync(box.env.NANOCODER_DATA_DIR, env.NANOCODER_DATA_DIR, { recursive: true });
  await box.serve(env);
  expect([box.hook(read, env), box.hook(read, env)]).toEqual([expect.stringContaining(cents), ""]);
  expect(readdirSync(box.root, { recursive: true, withFileTypes: true }).filter((one) => one.isSocket())).toEqual([]);
});

it("never offers a chat command to a server", async () => {
  const box = project();
  const server = await box.serve();
  const [name] = box.sockets();
  await server.stop("SIGTERM");
  mkdirSync(box.folder, { mode: 0o700 });
  let offers = 0;
  const counter = createServer((socket) => {
    offers++;
    socket.destroy();
  });
  await once(counter.listen(join(box.folder, name)), "listening");
  const offersAfter = async (prompt) => {
    const { child, done } = box.start(["hook", "claude"]);
    child.stdin.end(box.input({ prompt }));
    await done;
    return offers;
  };
  const counts = [
    await offersAfter(":remember Logs rotate."),
    await offersAfter(" /memory"),
    await offersAfter("auth"),
  ];
  counter.close();
  expect([counts, box.json(["list"]).length]).toEqual([[0, 0, 1], 3]);
});

it("serves several agents and projects at once, each with its own memories", async () => {
  const [shop, blog] = [project(), project({ origin: "git@example.com:acme/blog.git" })];
  Object.assign(blog.env, shop.env);
  const posts = [record(3, "Posts are drafts first.", { paths: ["ledger/**"] })];
  blog.write(join(dirname(shop.store), basename(blog.store)), JSON.stringify(posts));
  const [first] = await Promise.all([shop.serve(), shop.serve(), blog.serve()]);
  expect(shop.sockets()).toHaveLength(3);
  expect([shop.served(read), shop.served(read)]).toEqual([expect.stringContaining(cents), ""]);
  expect(blog.served({ ...read, session_id: "two" })).toMatch(/```\\n- Posts are drafts first.\\n```/);
  await first.stop("SIGKILL");
  expect(shop.served({ ...read, session_id: "three" })).toContain(cents);
});

it("keeps its sockets in a private folder, and uses no other", async () => {
  const box = project();
  await box.serve();
  expect(statSync(box.folder).mode & 0o777).toBe(0o700);
  chmodSync(box.folder, 0o755);
  await box.serve();
  expect([box.sockets().length, box.served(read), box.hook(read)]).toEqual([1, "", expect.stringContaining(cents)]);
});
