import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { openMemory } from "../../../src/index.js";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";
import { runs } from "../../support/sweeps.js";

const folder = ".agents/memory";

/** Two worktrees of one repository, each with a host that stays open, so that a stale cache would show. */
const twoWorktrees = async () => {
  const box = sandbox();
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  box.commit();
  // Neighbouring lines, so that edits on two branches conflict.
  box.write(`${folder}/first.md`, "- Fact a.\n- Fact b.\n- Fact c.\n");
  box.commit();
  const roots = [box.cwd, join(box.root, "second")];
  box.git("worktree", "add", "-q", "-b", "second", roots[1]);
  const trees = await Promise.all(
    roots.map(async (root) => {
      const git = (...args) => box.git("-C", root, ...args);
      const succeeds = (...args) => {
        try {
          return git(...args) !== undefined;
        } catch {
          return false;
        }
      };
      // Read with no code of the product's.
      const files = () => (existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : []);
      const checkedOut = () => files().flatMap((name) => box.read(join(root, folder, name)).match(/Fact \w+\./g) ?? []);
      const commit = () => succeeds("add", "-A") && succeeds("commit", "-qm", "work");
      const host = await openMemory({ host: "daemon", cwd: root });
      return { host, git, succeeds, commit, checkedOut };
    }),
  );
  await trees[0].host.followTeam();
  return { box, trees, close: () => Promise.all(trees.map(({ host }) => host.close())) };
};

const distinct = (texts) => [...new Set(texts)].sort();

const expectPoolToBeCheckout = async ({ host, checkedOut }) =>
  expect(distinct(contents(await host.listMemories()))).toEqual(distinct(checkedOut()));

const moves = ["add", "share", "edit", "edit", "delete", "merge", "merge", "revert", "branch"];
const step = FastCheck.tuple(FastCheck.nat(1), FastCheck.constantFrom(...moves), FastCheck.nat(20));

const play = async (steps) => {
  const { box, trees, close } = await twoWorktrees();
  const branches = ["main", "second"];
  for (const [at, [where, move, pick]] of steps.entries()) {
    const { host, git, succeeds, commit, checkedOut } = trees[where];
    const memories = await host.listMemories({ team: true });
    const memory = memories[pick % memories.length];
    const branch = branches[pick % branches.length];
    const text = `Fact ${at}.`;
    const before = checkedOut();
    if (move === "add" || move === "share") {
      if (move === "add") await host.remember(text, { team: true });
      else await host.shareMemories((await host.remember(text)).memory.id);
      expect(checkedOut().sort()).toEqual([...before, text].sort());
    } else if ((move === "edit" || move === "delete") && memory) {
      await (move === "edit" ? host.editMemory(memory.id, { text }) : host.deleteMemory(memory.id));
      const others = before.toSpliced(before.indexOf(memory.content), 1);
      expect(checkedOut().sort()).toEqual((move === "edit" ? [...others, text] : others).sort());
    } else if (move === "merge" && !succeeds("merge", "--no-edit", branch)) {
      // Both sides count until a person settles the conflict, here by keeping both.
      await expectPoolToBeCheckout(trees[where]);
      for (const file of git("diff", "--name-only", "--diff-filter=U").split("\n")) {
        const path = join(git("rev-parse", "--show-toplevel"), file);
        if (existsSync(path)) box.write(path, box.read(path).replace(/^[<=>]{7}.*\n/gm, ""));
      }
    } else if (move === "revert") succeeds("revert", "--no-edit", "HEAD");
    else if (move === "branch") {
      git("switch", "-qc", `b${at}`, branch);
      branches.push(`b${at}`);
    }
    for (const tree of trees) await expectPoolToBeCheckout(tree);
    commit();
  }
  await close();
};

it("the team's pool equals the checkout through writes, branches, merges, reverts and worktrees", () =>
  FastCheck.assert(FastCheck.asyncProperty(FastCheck.array(step, { minLength: 12, maxLength: 18 }), play), {
    seed: 19,
    numRuns: runs(30),
  }));

// All open with the same words, which name the file. Both branches may also add the very same text.
const additions = FastCheck.uniqueArray(
  FastCheck.nat(4).map((n) => `The one rule that every branch must keep is Fact ${n}.`),
  { minLength: 1, maxLength: 3 },
);

it("two branches that each add memories never conflict", () =>
  FastCheck.assert(
    FastCheck.asyncProperty(FastCheck.tuple(additions, additions), async (added) => {
      const { trees, close } = await twoWorktrees();
      const before = trees[0].checkedOut();
      for (const [at, { host, commit }] of trees.entries()) {
        for (const text of added[at]) await host.remember(text, { team: true });
        commit();
      }
      trees[0].git("merge", "--no-edit", "second");
      expect(contents(await trees[0].host.listMemories()).sort()).toEqual(distinct([...before, ...added.flat()]));
      await close();
    }),
    { seed: 25, numRuns: runs(30) },
  ));
