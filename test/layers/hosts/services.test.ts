import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, it, vi } from "@effect/vitest";
import { Effect, Layer, Tracer } from "effect";
import * as library from "../../../src/index.js";
import { inMemoryDisk } from "../../../src/testing.js";
import { contents, record, storePath } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const { FileLock, LockTimeout, MemoryStore, Proposer, Recall, RepoIdentity, Settings, recall, remember } = library;
const fact = record(1, "Auth uses Clerk.");

const store = Layer.succeed(MemoryStore, {
  read: Effect.succeed({ memories: [fact], warnings: [] }),
  deleted: Effect.succeed([]),
  earlierPools: Effect.succeed([]),
  newId: Effect.succeed("new"),
  update: (decide) => Effect.map(decide([fact]), ({ outcome }) => ({ ...outcome, warnings: [] })),
});
const lock = Layer.succeed(FileLock, { withLock: (path) => new LockTimeout({ path }) });
const identityAt = (file) =>
  Layer.succeed(RepoIdentity, {
    project: Effect.succeed({ scope: "ours", kind: "directory", root: dirname(file), file }),
    earlierFiles: Effect.succeed([]),
    noteUse: Effect.void,
  });

afterEach(() => vi.unstubAllEnvs());

describe.each(["tui", "plain", "acp", "subagent", "daemon"])("the %s host", (host) => {
  const open = (services, box = sandbox()) => {
    for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
    return library.openMemory({ host, cwd: box.cwd, sessionId: "one", services });
  };

  it("recalls from a replaced store", async () => {
    expect((await (await open({ store })).recall("auth")).memories).toEqual([fact]);
  });

  it("writes where a replaced identity says, and fails when a replaced lock does", async () => {
    const box = sandbox();
    const file = join(box.root, "elsewhere", "pool.json");
    const save = async (services) => (await open(services, box)).remember("A fact.").catch((error) => error);
    if (host === "subagent") return expect(await save({ store })).toBeInstanceOf(library.HostUnsupported);
    expect(await save({ lock })).toBeInstanceOf(LockTimeout);
    await save({ identity: identityAt(file) });
    expect(contents(JSON.parse(readFileSync(file, "utf8")))).toEqual(["A fact."]);
    expect(await box.json(["list"])).toEqual([]);
  });
});

const on = (services, disk = inMemoryDisk()) => Effect.provide(disk.layer({ services }));

it.effect("gives a replaced ranker the replaced store", () =>
  Effect.gen(function* () {
    const everything = Effect.map(MemoryStore, ({ read }) => ({
      select: () =>
        Effect.map(read, ({ memories }) => ({
          keywords: [],
          candidates: [],
          lines: memories.map((memory) => ({ memory, text: "- A line\n", tokens: 3, bytes: 9, fence: 3 })),
        })),
    }));
    const { memories } = yield* on({ store, recall: Layer.effect(Recall, everything) })(recall("the weather"));
    expect(memories).toEqual([fact]);
  }),
);

it.effect("proposes with a replaced proposer, and not what a replaced store holds", () =>
  Effect.gen(function* () {
    const propose = (services) => on(services)(library.proposeFromNotes("- Auth uses Clerk.\n- Billing is nightly."));
    expect(contents((yield* propose({ store })).proposals)).toEqual(["Billing is nightly."]);
    const proposer = Layer.succeed(Proposer, { fromNotes: () => Effect.succeed([{ content: "Ours." }]) });
    expect(contents((yield* propose({ proposer })).proposals)).toEqual(["Ours."]);
  }),
);

it.effect("obeys replaced settings, which may build on the exported layer", () =>
  Effect.gen(function* () {
    const off = Effect.map(Settings, (own) => ({
      ...own,
      read: Effect.map(own.read, (all) => ({ ...all, enabled: { ...all.enabled, value: false } })),
    }));
    const settings = Layer.provide(Layer.effect(Settings, off), library.layerPreferences);
    expect((yield* on({ settings, store })(recall("auth"))).block).toBe("");
    expect((yield* Effect.flip(on({ settings })(remember("A fact."))))._tag).toBe("MemoryDisabled");
  }),
);

it.effect("saves under a lock that only locks, and changes no setting under one that fails", () =>
  Effect.gen(function* () {
    const disk = inMemoryDisk();
    const bare = Layer.succeed(FileLock, { withLock: (_, use) => use({ confirm: Effect.void }) });
    yield* on({ lock: bare }, disk)(remember("A fact."));
    expect(disk.files()[storePath]).toContain("A fact.");
    expect((yield* Effect.flip(on({ lock })(library.setSetting("limit", 3))))._tag).toBe("LockTimeout");
  }),
);

it.effect("gives every program a span of its name", () =>
  Effect.gen(function* () {
    const plain = yield* Effect.tracer;
    const seen = new Set();
    const span = (name, ...rest) => seen.add(name) && plain.span(name, ...rest);
    const tracer = Tracer.make({ span, context: (run) => run() });
    const args = {
      listMemories: [],
      editMemory: ["x", {}],
      propose: [[]],
      runSlashCommand: ["/memory"],
      appendProjectContext: ["", ""],
    };
    const sources = readdirSync("src/programs", { recursive: true }).filter((name) => name.endsWith(".ts"));
    const modules = yield* Effect.promise(() =>
      Promise.all(sources.map((name) => import(/* @vite-ignore */ `../../../src/programs/${name}`))),
    );
    const names = modules.flatMap(Object.keys).filter((name) => name in library && name !== "nanocoderCommands");
    for (const [name, exported] of Object.entries(library).filter(([name]) => names.includes(name))) {
      const program = Effect.isEffect(exported) ? exported : exported(...(args[name] ?? ["x"]));
      yield* program.pipe(Effect.ignore, on({}), Effect.withTracer(tracer));
    }
    expect(names).toContain("recall");
    expect(names.filter((name) => !seen.has(name))).toEqual([]);
  }),
);
