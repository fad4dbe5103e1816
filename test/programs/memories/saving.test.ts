import { describe, expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { clearMemories, deleteMemory, listMemories, recall, remember } from "../../../src/index.js";
import { contents, diskWith, record } from "../../support/records.js";

const run = (program, disk = diskWith()) => Effect.runPromise(Effect.provide(program, disk.layer()));

describe("remember", () => {
  it.each([
    ["Known bugs: the cache leaks.", undefined, "bugFix"],
    ["Use snake_case for columns.", undefined, "codingStyle"],
    ["Requires Node 20 or later.", undefined, "project"],
    ["Dark mode comes later.", undefined, "todo"],
    ["Migrations run at boot.", undefined, "refactor"],
    ["The auth module avoids middleware.", undefined, "architecture"],
    ["Fixed the schema.", undefined, "bugFix"],
    ["Anything", "coding-style", "codingStyle"],
    ["Anything", "BUGFIX", "bugFix"],
  ])("files %j with category %s under %s", async (text, category, expected) => {
    expect((await run(remember(text, { category }))).memory.category).toBe(expected);
  });

  it.each([
    ["BadUsage", " \n\u0000", {}],
    ["TooLarge", "x".repeat(16_001), {}],
    ["UnknownCategory", "Events go through the bus.", { category: "archtecture" }],
  ])("refuses with %s and writes nothing", async (tag, text, options) => {
    const disk = diskWith();
    expect((await run(Effect.flip(remember(text, options)), disk))._tag).toBe(tag);
    expect(disk.files()).toEqual({});
  });

  it("names the six categories and the nearest", async () => {
    expect((await run(Effect.flip(remember("x", { category: "archtecture" })))).message).toContain(
      "Did you mean architecture? The categories are architecture, bugFix, refactor, todo, codingStyle, project.",
    );
  });

  it("keeps one record of a sentence that differs in case and spacing", async () => {
    const outcome = await run(remember("  we USE   pnpm. "), diskWith(["We use pnpm."]));
    expect(outcome).toMatchObject({ _tag: "AlreadySaved", memory: record(1, "We use pnpm.") });
  });

  it.each([
    ["Deploys go to eu-west-1", "Deploys go to us-east-2", true],
    ["The API listens on port 3000.", "The API now listens on port 8080.", true],
    ["Логи храним неделю", "Релиз по вторникам", false],
    ["We use pnpm for installs", "We use Redis for caching", false],
  ])("after %j, saving %j hints at the older one: %s", async (older, newer, hinted) => {
    const { _tag, warnings } = await run(remember(newer), diskWith([older]));
    expect(_tag).toBe("Saved");
    expect(warnings).toEqual(
      hinted ? [`Possibly outdated: 00000001 "${older}"\nRemove it with: nanocoder-memory delete 00000001`] : [],
    );
  });

  it("warns that a long memory cannot be recalled", async () => {
    expect((await run(remember("word ".repeat(400)))).warnings.join()).toContain(
      "cannot be recalled at the current budget of 240",
    );
  });

  it("drops terminal escapes, NUL and bidi overrides", async () => {
    const { memory } = await run(remember("Use \u001b[31mred\u001b[0m\u0000 \u202eink\u001b]0;title\u0007"));
    expect(memory.content).toBe("Use red ink");
  });
});

describe("deleteMemory", () => {
  const twins = [
    record(1, "One", { id: "18d51c0d-aaaa-4000-8000-000000000000" }),
    record(2, "Two", { id: "18d5ffff-bbbb-4000-8000-000000000000" }),
  ];

  it.each(["18d51", "18D51C0D", "18d51c0daa", twins[0].id])("takes %s", async (id) => {
    const disk = diskWith(twins);
    expect((await run(deleteMemory(id), disk))._tag).toBe("Deleted");
    expect(contents(await run(listMemories(), disk))).toEqual(["Two"]);
  });

  it.each([
    [["18d5"], 'Ambiguous memory id "18d5" matches: 18d51c0d, 18d5ffff'],
    [["18d51", "beef"], "Memory not found: beef"],
  ])("deletes nothing for %j", async (ids, message) => {
    const disk = diskWith(twins);
    expect((await run(deleteMemory(ids), disk)).message).toBe(message);
    expect(await run(listMemories(), disk)).toEqual(twins);
  });
});

describe("listMemories", () => {
  const disk = diskWith([
    record(1, "Streams are retried.", { category: "ops" }),
    record(2, "Tabs win.", { category: "codingStyle" }),
  ]);

  it.each([
    [{ search: "retrying STREAM" }, ["Streams are retried."]],
    [{ search: "retrying tabs" }, []],
    [{ category: "ops" }, ["Streams are retried."]],
    [{ category: "coding-style" }, ["Tabs win."]],
    [{ category: "todo" }, []],
  ])("filters by %j", async (options, expected) => {
    expect(contents(await run(listMemories(options), disk))).toEqual(expected);
  });
});

it.effect("while off, recall is empty and saving is refused, but listing and deleting work", () =>
  Effect.gen(function* () {
    expect(yield* recall("auth")).toEqual({ block: "", memories: [], tokens: 0 });
    expect((yield* Effect.flip(remember("More")))._tag).toBe("MemoryDisabled");
    expect(yield* listMemories()).toHaveLength(2);
    expect((yield* deleteMemory("00000001"))._tag).toBe("Deleted");
    expect((yield* clearMemories()).count).toBe(1);
  }).pipe(Effect.provide(diskWith(["auth one", "auth two"], { semanticMemoryEnabled: false }).layer())),
);
