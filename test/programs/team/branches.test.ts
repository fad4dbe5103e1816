import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { openMemory } from "../../../src/index.js";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";
import { runs } from "../../support/sweeps.js";

const file = ".nanocoder-memory.jsonl";
const moves = ["add", "add", "share", "edit", "edit", "delete", "merge", "merge", "revert", "branch"];
const step = FastCheck.tuple(FastCheck.nat(1), FastCheck.constantFrom(...moves), FastCheck.nat(20));

const play = async (steps) => {
  const box = sandbox();
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  box.write(file, '{"format":"nanocoder-memory","version":1}\n');
  box.commit();
  // A first revert then takes this back, and not the file itself.
  box.write("main.go", "");
  box.commit();
  const roots = [box.cwd, join(box.root, "second")];
  box.git("worktree", "add", "-q", "-b", "second", roots[1]);
  const branches = ["main", "second"];
  const hosts = await Promise.all(roots.map((cwd) => openMemory({ host: "daemon", cwd })));
  await hosts[0].followTeam();
  // Read with no code of the product's.
  const textsIn = (text) =>
    [...new Set(Array.from(text.matchAll(/"content":"([^"]*)"/g), ([, content]) => content))].sort();
  const checkedOut = (root) => (existsSync(join(root, file)) ? textsIn(box.read(join(root, file))) : []);
  const removed = new Set();

  for (const [at, [where, move, pick]] of steps.entries()) {
    const [root, host] = [roots[where], hosts[where]];
    const git = (...args) => box.git("-C", root, ...args);
    const succeeds = (...args) => {
      try {
        return git(...args) !== undefined;
      } catch {
        return false;
      }
    };
    const memories = await host.listMemories({ team: true });
    const memory = memories[pick % memories.length];
    const text = `Fact ${at}.`;
    let owed = contents(memories);
    if (move === "add") await host.remember(text, { team: true });
    else if (move === "share") await host.shareMemories((await host.remember(text)).memory.id);
    else if ((move === "edit" || move === "delete") && memory) {
      await (move === "edit" ? host.editMemory(memory.id, { text }) : host.deleteMemory(memory.id));
      removed.add(memory.content);
      expect(contents(await host.listMemories({ deleted: true }))).toContain(memory.content);
    } else if (move === "merge") {
      const other = branches[pick % branches.length];
      owed = [...owed, ...textsIn(git("show", `${other}:${file}`))];
      if (!succeeds("merge", "--no-edit", other)) await box.run(["sync"], { cwd: root });
    } else if (move === "revert" && succeeds("revert", "--no-edit", "HEAD")) {
      for (const lost of owed.filter((text) => !checkedOut(root).includes(text))) removed.add(lost);
    } else if (move === "branch") {
      git("switch", "-qc", `b${at}`, branches[pick % branches.length]);
      branches.push(`b${at}`);
      owed = [];
    }
    // A move that changed nothing makes no commit, so that a revert has something to undo.
    git("add", "-A");
    succeeds("commit", "-qm", move);
    expect(checkedOut(root)).toEqual(expect.arrayContaining(owed.filter((text) => !removed.has(text))));
    for (const [which, one] of hosts.entries())
      expect([...new Set(contents(await one.listMemories()))].sort()).toEqual(checkedOut(roots[which]));
  }
  await Promise.all(hosts.map((host) => host.close()));
};

it("a follower's memories are the checked-out file's, and no text is lost, through branches, merges, reverts and worktrees", () =>
  FastCheck.assert(FastCheck.asyncProperty(FastCheck.array(step, { minLength: 12, maxLength: 24 }), play), {
    seed: 19,
    numRuns: runs(40),
  }));
