import * as nodeFs from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { ConfigProvider, Effect, Layer } from "effect";
import { Volume } from "memfs";
import { clearMemories, deleteMemory, listMemories, PlainHost, recall, remember, status } from "../../../src/index.js";
import { core, writable } from "../../../src/layers/hosts/core.js";
import { layerInMemory } from "../../../src/layers/platform/in-memory.js";
import { layerCallbacks } from "../../../src/layers/platform/notifier.js";
import { lockPatience } from "../../../src/services/FileLock.js";
import { contents, record, records, storePath } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const backends = {
  "in memory": () => {
    const volume = new Volume();
    const platform = layerInMemory({ volume, cwd: "/project", isAlive: (pid) => pid === process.pid });
    return { fs: volume, file: storePath, layer: Layer.merge(core(platform, layerCallbacks()), writable) };
  },
  "on disk": () => {
    const box = sandbox();
    const environment = Layer.setConfigProvider(ConfigProvider.fromJson(box.env));
    return { fs: nodeFs, file: box.store, layer: Layer.provide(PlainHost.layer({ cwd: box.cwd }), environment) };
  },
};

describe.each(Object.entries(backends))("the store, %s", (_, makeBackend) => {
  const test = (name, body) =>
    it.live(name, () => {
      const { fs, file, layer } = makeBackend();
      const seed = (data, path = file) => {
        fs.mkdirSync(dirname(path), { recursive: true });
        fs.writeFileSync(path, Array.isArray(data) ? JSON.stringify(data, null, 2) : data);
      };
      const text = (path = file) => fs.readFileSync(path, "utf8");
      const beside = (pattern) =>
        fs
          .readdirSync(dirname(file))
          .filter((name) => pattern.test(name))
          .map((name) => `${dirname(file)}/${name}`);
      return Effect.provide(
        Effect.gen(() => body({ fs, file, layer, seed, text, beside })),
        layer,
      );
    });

  test("writes Nanocoder's format, privately, and leaves no lock or temp file", function* ({ fs, file, text, beside }) {
    const { memory } = yield* remember("The pool is owned by the gateway.", { sourceSessionId: "s1" });
    expect(memory).toEqual({
      id: expect.stringMatching(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/),
      content: "The pool is owned by the gateway.",
      category: "project",
      timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
      sourceSessionId: "s1",
    });
    expect(text()).toBe(JSON.stringify([memory], null, 2));
    expect([file, dirname(file)].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(beside(/\.(lock|tmp)$/)).toEqual([]);
  });

  test("closes a folder that was open to others", function* ({ fs, file, seed }) {
    seed([]);
    fs.chmodSync(dirname(file), 0o755);
    yield* remember("A fact");
    expect(fs.statSync(dirname(file)).mode & 0o777).toBe(0o700);
  });

  test("creates nothing when reading", function* ({ fs, file }) {
    yield* Effect.all([listMemories(), listMemories({ deleted: true }), recall("auth"), status]);
    expect(fs.existsSync(dirname(dirname(file)))).toBe(false);
  });

  test("keeps unknown fields and free-form categories", function* ({ seed, text }) {
    const odd = record(1, "Odd", { category: "ops", extra: { deep: [1] } });
    seed([odd, record(2, "Two", { category: "bugfix", sourceSessionId: null }), record(3)]);
    yield* deleteMemory("00000003");
    expect(JSON.parse(text())).toEqual([odd, record(2, "Two", { category: "bugFix" })]);
  });

  test("evicts the oldest on the 501st save, even with the clock set back", function* ({ seed }) {
    const future = records(500).map((memory) => ({ ...memory, timestamp: memory.timestamp.replace("2025", "2999") }));
    seed(future.toReversed());
    const saved = yield* remember("The newcomer");
    expect(saved.evicted).toEqual([future[0]]);
    expect(saved.warnings.join()).toContain('00000001 "Fact number1"');
    const memories = yield* listMemories();
    expect([memories.length, memories.at(-1).content]).toEqual([500, "The newcomer"]);
  });

  test("evicts only when saving", function* ({ seed }) {
    seed(records(800));
    yield* deleteMemory("00000005");
    expect(yield* listMemories()).toHaveLength(799);
  });

  test("serialises runtimes that were built separately", function* ({ layer }) {
    const facts = contents(records(12));
    yield* Effect.promise(() =>
      Promise.all(facts.map((fact) => Effect.runPromise(Effect.provide(remember(fact), layer)))),
    );
    expect(contents(yield* listMemories()).sort()).toEqual(facts.sort());
  });

  test("sees a change of the same size at once", function* ({ seed }) {
    for (const word of ["alpha", "gamma", "delta"]) {
      seed([record(1, word)]);
      expect(contents((yield* recall(word)).memories)).toEqual([word]);
      if (word === "gamma") yield* Effect.zipRight(Effect.sleep(80), recall(word));
    }
  });

  test("waits for a live owner's lock, then gives up and changes nothing", function* ({ file, seed, text }) {
    seed([record(1)]);
    seed(String(process.pid), `${file}.lock`);
    const error = yield* Effect.flip(Effect.locally(clearMemories(), lockPatience, 100));
    expect(error._tag).toBe("LockTimeout");
    expect(text(`${file}.lock`)).toBe(String(process.pid));
    expect(yield* listMemories()).toHaveLength(1);
  });

  for (const [kind, owner, age] of [
    ["dead owner", "999999999", 0],
    ["silent owner", String(process.pid), 11],
    ["half-made lock", "", 11],
    ["clock set back", String(process.pid), -3600],
  ]) {
    test(`takes over a lock without waiting: ${kind}`, function* ({ fs, file, seed, beside }) {
      seed(owner, `${file}.lock`);
      seed("half", `${file}.${record(1).id}.tmp`);
      const then = new Date(Date.now() - age * 1000);
      fs.utimesSync(`${file}.lock`, then, then);
      expect((yield* Effect.locally(remember("A fact"), lockPatience, 0))._tag).toBe("Saved");
      expect(beside(/\.(lock|tmp)$/)).toEqual([]);
    });
  }

  test("writes through a symlink, even a dangling one", function* ({ fs, file, seed, text }) {
    const target = `${dirname(dirname(file))}/dotfiles/memory.json`;
    seed("", `${dirname(target)}/README`);
    fs.mkdirSync(dirname(file));
    fs.symlinkSync(target, file);
    yield* Effect.all([remember("First"), remember("Second")]);
    expect(fs.lstatSync(file).isSymbolicLink()).toBe(true);
    expect(contents(JSON.parse(text(target)))).toEqual(["First", "Second"]);
  });

  const clean = JSON.stringify([record(1, "Café один"), record(2, 'With "quotes", // and {braces},]')], null, 2);
  const spellings = {
    BOM: `\ufeff${clean}`,
    CRLF: clean.replaceAll("\n", "\r\n"),
    "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
    "UTF-16 big-endian": Buffer.from(`\ufeff${clean}`, "utf16le").swap16(),
    comments: `// ours\n${clean.replace("{", "/* first */ {")}`,
    "trailing commas": clean.replace(/\n {2}}\n]$/, ",\n  },\n]"),
  };
  for (const [name, data] of Object.entries(spellings)) {
    test(`reads like the clean file: ${name}`, function* ({ seed }) {
      seed(data);
      expect(yield* listMemories()).toEqual(JSON.parse(clean));
      expect((yield* remember("Third")).warnings).toEqual([]);
      expect(yield* listMemories()).toHaveLength(3);
    });
  }

  const three = JSON.stringify(records(3), null, 2);
  const damaged = {
    "cut off": [three.slice(0, -20), [1, 2]],
    "odd elements": [JSON.stringify([record(1), { id: "x" }, null, record(3)]), [1, 3]],
    "a missing quote, on one line": [JSON.stringify(records(3)).replace('number2"', "number2"), [1, 3]],
    "a missing brace": [three.replace("},", ","), [2, 3]],
    "a stray comma": [three.replace("},", "},,"), [1, 2, 3]],
    "an object around it": [`{"memories":${three}}`, [1, 2, 3]],
    "not JSON": ["hello", []],
  };
  for (const [name, [data, survivors]] of Object.entries(damaged)) {
    test(`keeps the bytes and every complete record: ${name}`, function* ({ seed, text, beside }) {
      seed(data);
      expect((yield* status).warnings.join()).toContain("damaged");
      const { memory, warnings } = yield* remember("Afterwards");
      const copies = beside(/damaged/);
      expect(copies.map((copy) => text(copy))).toEqual([data]);
      expect(warnings.join()).toContain(copies[0]);
      expect(JSON.parse(text())).toEqual([...survivors.map((n) => record(n)), memory]);
    });
  }
});
