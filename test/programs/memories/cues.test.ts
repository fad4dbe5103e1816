import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import {
  editMemory,
  exportMemories,
  importMemories,
  listMemories,
  recall,
  recallForAction,
  remember,
  restoreMemory,
  runSlashCommand,
} from "../../../src/index.js";
import { inMemoryCli } from "../../support/in-memory-cli.js";
import { contents, diskWith, record } from "../../support/records.js";

const run = (program, saved = []) => Effect.runPromise(Effect.provide(program, diskWith(saved).layer()));

it.live("cues are shown, searched, carried and restored, and never reach the model", () =>
  Effect.gen(function* () {
    const { memory, warnings } = yield* runSlashCommand(
      '/remember --path ledger/** --when "discount refund" Whole cents.',
    );
    expect(memory).toMatchObject({ paths: ["ledger/**"], when: ["discount", "refund"] });
    expect(warnings).toEqual([expect.stringContaining("ledger/** matches no file")]);
    expect((yield* runSlashCommand("/memory list")).text).toContain("paths: ledger/**\n    when: discount, refund");
    expect((yield* recall("refunds")).block).toBe("## Project Context\n\n```\n- Whole cents.\n```");
    const exported = yield* exportMemories();
    expect(yield* Effect.promise(() => run(importMemories(exported)))).toMatchObject({ added: [memory] });
    yield* editMemory(memory.id, { when: [] });
    expect((yield* recall("refunds")).block).toBe("");
    yield* restoreMemory();
    expect(yield* listMemories()).toEqual([memory]);
  }).pipe(Effect.provide(diskWith().layer())),
);

const saved = [
  record(1, "Whole cents.", { paths: ["**/*.{go,sql}"] }),
  record(2, "We use uv, never pip."),
  record(3, "Never force-push to a release branch."),
  record(4, "Routes in app/(shop) need a session.", { paths: ["app/(shop)"] }),
  record(5, "Timeouts in config/net.yaml are in seconds."),
];

it.each([
  [{ files: ["ledger/sum.go"] }, [1]],
  [{ files: ["/project/app/(shop)/cart/page.tsx"] }, [4]],
  [{ files: ["config/net.yaml"] }, [5]],
  [{ command: "pip install httpx" }, [2]],
  [{ command: "sudo python3 -m pip install httpx" }, [2]],
  [{ command: "git push --force" }, [3]],
  [{ command: "ls -la" }, []],
  [{ command: "git status" }, []],
  [{ files: ["docs/logo.svg"] }, []],
  [{ files: ["../elsewhere/sum.go"] }, []],
])("the action %j brings %j", async (action, numbers) => {
  const { memories } = await run(recallForAction(action), saved);
  expect(contents(memories)).toEqual(numbers.map((n) => saved[n - 1].content));
});

it.each([
  ["Workers restart nightly; the work queue survives.", "that didn't work, try again", 0],
  ["Hóa đơn của khách không được lưu trong máy.", "màu của nút không được đẹp", 0],
  ["The auth module uses Clerk and avoids middleware in the edge runtime.", "Task: fix auth", 1],
  ["The nightly export runs in the worker.", "<task-notification>nightly export finished</task-notification>", 0],
])("with %j saved, %j recalls %i", async (fact, prompt, count) => {
  expect((await run(recall(prompt), [fact])).memories).toHaveLength(count);
});

it.each([
  ["The API listens on port 3000.", "The API port is now 8080.", 1],
  ["Tests run on Jest.", "We moved from Jest to Vitest.", 1],
  ["We moved from Yarn to pnpm.", "We moved from Jest to Vitest.", 0],
  ["packages/a: Build with tsup.", "packages/b: Build with esbuild.", 0],
])("after %j, saving %j gives %i hints", async (older, newer, count) => {
  expect((await run(remember(newer), [older])).warnings).toHaveLength(count);
});

it("names the cues that an edit drops, and the paths that a file misses", async () => {
  const box = inMemoryCli();
  const { id } = (await box.json(["remember", "--when", "release", "--path", "example/**", "Keep the examples short."]))
    .memory;
  expect((await box.run(["edit", "--when", "publish", id])).stderr).toContain("No longer there: release");
  expect((await box.run(["recall", "--explain", "--file", "examples/acp.ts"])).stdout).toContain(
    "Its paths do not match: example/**",
  );
});
