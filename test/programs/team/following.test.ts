import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import {
  followTeam,
  listMemories,
  remember,
  runSlashCommand,
  shareMemories,
  startConversation,
} from "../../../src/index.js";
import { contents, diskWith, records } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const file = ".nanocoder-memory.jsonl";
const fact = "Deploys go out on Monday.";
const secret = "The deploy password is FAKEpw123";
const linesOf = (...lines) =>
  lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");

const clone = () => {
  const box = sandbox();
  const hook = async (event) =>
    JSON.parse(
      (await box.run(["hook", "claude"], { input: JSON.stringify({ session_id: "s", cwd: box.cwd, ...event }) }))
        .stdout || "{}",
    );
  const reply = ({ hookSpecificOutput, systemMessage }) => ({
    context: hookSpecificOutput?.additionalContext ?? "",
    notice: systemMessage ?? "",
  });
  return {
    ...box,
    save: async (...args) => (await box.json(["remember", ...args])).memory.id,
    listed: async (...args) => contents(await box.json(["list", ...args])).sort(),
    lines: () =>
      box
        .read(file)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    prompt: async (prompt, more = {}) => reply(await hook({ prompt, ...more })),
    readFile: async (file_path) =>
      reply(await hook({ hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path } })),
  };
};
const follower = async () => {
  const box = clone();
  await box.run(["team", "on"]);
  return box;
};

describe("while it is off", () => {
  it("sends nothing, and tells the person once for each version of the file", async () => {
    const box = clone();
    box.write(file, linesOf({ content: fact }));
    expect(await box.prompt("deploys")).toEqual({ context: "", notice: expect.stringContaining("team on") });
    expect(await box.prompt("deploys", { session_id: "other" })).toEqual({ context: "", notice: "" });
    box.write(file, linesOf({ content: fact }, { content: "Use tabs." }));
    expect((await box.prompt("deploys")).notice).toContain("2 memories");
    expect([await box.listed(), await box.listed("--team")]).toEqual([[], []]);
  });

  it("refuses to share", async () => {
    const box = clone();
    for (const args of [
      ["share", await box.save(fact)],
      ["remember", "--team", "Use tabs."],
    ])
      expect((await box.run(args)).stderr).toContain("team on");
    expect(existsSync(join(box.cwd, file))).toBe(false);
  });
});

describe("a follower", () => {
  it("gets a pulled fact at once, is told once, and has it withdrawn with its text", async () => {
    const box = await follower();
    box.write(file, linesOf({ content: fact }));
    expect(await box.prompt("deploys")).toEqual({
      context: expect.stringContaining(fact),
      notice: expect.stringContaining("1 added"),
    });
    expect(await box.prompt("deploys")).toEqual({ context: "", notice: "" });
    box.write(file, "");
    expect((await box.prompt("the weather")).context).toMatch(/WITHDRAWN.*Monday/);
    expect(existsSync(box.store)).toBe(false);
  });

  it("gets each worktree's own memories, with no notice or withdrawal for moving between them", async () => {
    const box = await follower();
    await box.save("--team", "--path", "a.go", "Amounts are whole cents.");
    box.write("a.go", "");
    box.commit();
    const other = join(box.root, "other");
    box.git("worktree", "add", "-q", other);
    box.write(join(other, file), linesOf({ content: "Amounts are decimals.", paths: ["a.go"] }));
    const replies = [];
    for (const root of [box.cwd, other, box.cwd, other]) replies.push(await box.readFile(join(root, "a.go")));
    expect(replies.map(({ context }) => context.match(/^- .*/gm))).toEqual([
      ["- Amounts are whole cents."],
      ["- Amounts are decimals."],
      null,
      null,
    ]);
    expect(replies.map(({ notice }) => notice).join()).not.toContain("changed");
  });

  it("uses the rest of a file with bad lines, secrets and conflict markers, and writes nothing into a conflict", async () => {
    const box = await follower();
    box.write(
      file,
      linesOf(
        "oops",
        { content: secret, pinned: true },
        "<<<<<<< a",
        { content: fact },
        "=======",
        { content: "Deploys need a tag." },
        ">>>>>>> b",
      ),
    );
    const { context, notice } = await box.prompt("deploys");
    expect([context.match(/^- /gm).length, context.includes("FAKE"), notice.includes("not used")]).toEqual([
      2,
      false,
      true,
    ]);
    for (const command of ["team", "status"])
      expect((await box.run([command])).stderr).toMatch(/Line 1 .*Line 2 .*conflict markers/s);
    expect((await box.run(["remember", "--team", "Use tabs."])).stderr).toContain("Settle them first");
  });

  it("neither reads nor writes through a committed link", async () => {
    const box = await follower();
    const outside = box.write("../outside", linesOf({ content: fact }));
    symlinkSync(outside, join(box.cwd, file));
    box.commit();
    expect([(await box.prompt("deploys")).context, await box.listed()]).toEqual(["", []]);
    expect((await box.run(["remember", "--team", "Use tabs."])).stderr).toContain("as a link");
    expect(box.read(outside)).not.toContain("tabs");
  });

  it("changes one line for one memory, and can undo that", async () => {
    const box = await follower();
    const untouched = '{ "content": "Use tabs.", "note": 1 }\r\noops\r\n';
    box.write(file, `${untouched}${JSON.stringify({ content: fact })}`);
    const [{ id }] = await box.json(["list", "Deploys"]);
    expect((await box.run(["edit", id, "Deploys go out on Friday."])).stderr).toContain("Commit it");
    await box.run(["delete", id]);
    expect(box.read(file).replace(untouched, "")).toMatch(/^\{"id":"[^"]+","deleted":true,[^\n]*\r\n$/);
    expect(await box.listed("--deleted")).toEqual(["Deploys go out on Friday.", fact]);
    await box.run(["restore", id]);
    expect(await box.listed("--team")).toEqual(["Deploys go out on Friday.", "Use tabs."]);
    await box.run(["delete", "--purge", id]);
    const data = join(box.store, "..");
    for (const name of readdirSync(data)) expect(box.read(join(data, name))).not.toContain("Deploys");
  });

  it("shares a stale warning, and its confirmation, with the team", async () => {
    const [one, two] = [await follower(), await follower()];
    one.write("src/rates.ts", "1");
    one.commit();
    const id = await one.save("--team", "--pin", "Rates are in src/rates.ts.");
    for (const box of [one, two]) box.write("src/rates.ts", "2");
    two.write(file, one.read(file));
    expect((await two.json(["recall", "anything"])).block).toContain("src/rates.ts has changed");
    await two.run(["confirm", id]);
    one.write(file, two.read(file));
    expect((await one.json(["recall", "anything"])).block).toMatch(/^- Rates are in/m);
  });

  it("is the nearer of the team and the global pool, and is left alone by clear and export", async () => {
    const box = await follower();
    await box.save("--global", fact);
    await box.save("--team", fact);
    const own = await box.save(fact);
    expect((await box.json(["list"])).map(({ id }) => id)).toEqual([own]);
    expect((await box.run(["delete", own])).stderr).toContain("uncovers a team memory");
    await box.run(["clear"]);
    expect([await box.json(["export"]), (await box.json(["recall", "deploys"])).memories]).toMatchObject([
      [],
      [{ team: true }],
    ]);
  });

  it("settles conflicts with sync, by any name of the file, and copies nothing", async () => {
    const box = await follower();
    await box.save("Mine alone.");
    const id = await box.save("--team", fact);
    const [header, before] = box.read(file).trim().split("\n");
    await box.run(["edit", "--pin", id]);
    const after = box.read(file).trim().split("\n")[1];
    const spaced = '{ "id": "z", "content": "Use tabs." }';
    box.write(
      file,
      linesOf(header, "<<<<<<< a", after, "=======", before, ">>>>>>> b", spaced, { content: "Squash merges." }),
    );
    symlinkSync(join(box.cwd, file), join(box.root, "alias"));
    await box.run(["sync", "../alias"]);
    expect(box.read(file).split("\n")).toEqual([header, after, spaced, expect.stringMatching(/^\{"id".*Squash/), ""]);
    expect(contents(JSON.parse(box.read(box.store)))).toEqual(["Mine alone."]);
  });
});

it.each(["merge", "diff3"])("lets a revert stand when it conflicts (%s)", async (style) => {
  const box = await follower();
  box.git("config", "merge.conflictStyle", style);
  box.write(
    file,
    linesOf({ id: "a", content: "Alpha is one." }, { id: "b", content: "Beta is two." }, { content: "Typed." }),
  );
  for (const args of [
    ["sync"],
    ["edit", "a", "Alpha is wrong."],
    ["edit", "--pin", "a"],
    ["edit", "b", "Beta is three."],
  ]) {
    await box.run(args);
    box.commit();
  }
  expect(() => box.git("revert", "HEAD~2")).toThrow();
  await box.run(["sync"]);
  expect(await box.listed()).toEqual(["Alpha is one.", "Beta is three.", "Typed."]);
  expect(await box.listed("--pinned")).toEqual(["Alpha is one."]);
});

it("merges edits of neighbouring hand-typed lines", async () => {
  const box = await follower();
  const [alpha, beta] = [
    ["Alpha is one.", "Alpha is 1."],
    ["Beta is two.", "Beta is 2."],
  ].map((texts) => texts.map((content) => ({ content })));
  box.write(
    file,
    linesOf(
      "<<<<<<< a",
      alpha[1],
      beta[0],
      "||||||| base",
      alpha[0],
      beta[0],
      "=======",
      alpha[0],
      beta[1],
      ">>>>>>> b",
    ),
  );
  await box.run(["sync"]);
  expect(await box.listed()).toEqual(["Alpha is 1.", "Beta is 2."]);
});

describe("share", () => {
  it("gives its cues and pin to a line with the same text", async () => {
    const box = await follower();
    const id = await box.save("--team", fact);
    await box.run(["share", await box.save("--pin", "--when", "release", fact)]);
    expect(await box.json(["list"])).toMatchObject([{ id, pinned: true, when: ["release"] }]);
  });

  it("passes over private memories and secrets, and restore brings back what was thrown away", async () => {
    const box = await follower();
    const id = await box.save(fact);
    const hidden = await box.save("--private", "My box is otter.");
    const leak = await box.save("--allow-secret", secret);
    for (const args of [
      ["share", id, hidden],
      ["share", id, leak],
      ["remember", "--team", "--allow-secret", `${secret}4`],
    ])
      expect((await box.run(args)).status).not.toBe(0);
    expect(existsSync(join(box.cwd, file))).toBe(false);
    expect(await box.json(["share", "--all"])).toMatchObject({ memories: [{ id }], refused: [{ id: leak }] });
    expect(await box.json(["list", "--deleted"])).toMatchObject([{ id, deletedAs: "cleared" }]);
    box.write(file, "");
    await box.run(["restore", id]);
    expect(await box.listed("Monday")).toEqual([fact]);
  });

  it.effect("works in the library and the chat, past the cap of a pool", () =>
    Effect.gen(function* () {
      yield* followTeam();
      yield* shareMemories({ all: true });
      yield* remember(fact, { team: true });
      expect(yield* listMemories({ team: true })).toHaveLength(501);
      const chat = yield* startConversation();
      expect((yield* chat.buildProjectContextSection("deploys")).content).toContain(fact);
      expect((yield* runSlashCommand("/memory team off")).ok).toBe(true);
      expect(yield* listMemories()).toEqual([]);
    }).pipe(Effect.provide(diskWith(records(500)).layer())),
  );
});

it("hands sync's copies over at team on, names the rest, and no later sync deletes a line", async () => {
  const box = clone();
  const ids = {};
  for (const name of ["same", "changed", "deleted", "absent"]) ids[name] = await box.save("--pin", `The ${name} fact.`);
  await box.run(["sync"]);
  box.write(file, box.read(file).replace(/.*absent.*\n/, ""));
  await box.run(["edit", ids.changed, "The altered fact."]);
  await box.run(["delete", ids.deleted]);
  const before = box.read(file);
  const of = (name) => [{ id: ids[name] }];
  expect(await box.json(["team", "on"])).toMatchObject({
    trashed: of("same"),
    lostPins: of("same"),
    hiding: of("changed"),
    unsyncedDeletions: of("deleted"),
    notInFile: of("absent"),
  });
  expect(box.read(file)).toBe(before);
  for (const args of [["delete", ids.changed], ["team", "off"], ["sync"]]) await box.run(args);
  expect(box.lines().filter(({ deleted }) => deleted)).toMatchObject(of("deleted"));
});

it("converges with somebody who syncs, whose sync carries pins and drops outdated hashes", async () => {
  const [one, two] = [await follower(), clone()];
  one.write("a.ts", "1");
  const id = await one.save("--team", "--pin", "Rates are in a.ts.");
  const pass = async () => {
    two.write(file, one.read(file));
    await two.run(["sync"]);
    one.write(file, two.read(file));
  };
  const written = one.read(file);
  await pass();
  expect([one.read(file), (await two.json(["list"]))[0].pinned]).toEqual([written, undefined]);
  await two.run(["edit", id, "Prices are in a.ts."]);
  await one.run(["edit", "--when", "money", id]);
  await pass();
  expect(one.lines()[1]).toMatchObject({ content: "Prices are in a.ts.", when: ["money"], pinned: true });
  expect(one.lines()[1].git).toBeUndefined();
  await one.run(["delete", id]);
  await pass();
  expect(await two.listed()).toEqual([]);
});

it("says why a team memory is missing: not followed, or hidden by a restore", async () => {
  const box = await follower();
  await box.run(["share", await box.save(fact)]);
  await box.run(["team", "off"]);
  expect((await box.run(["recall", "--explain", "deploys"])).stderr).toContain("team on");
  await box.run(["team", "on"]);
  for (const args of [["restore"], ["list", "--team"]])
    expect((await box.run(args)).stderr).toContain("hides 1 team memory");
});
