import { readFileSync } from "node:fs";
import { expect, it } from "@effect/vitest";
import { Effect, Stream } from "effect";
import fc from "fast-check";
import { normaliseArgv } from "../../src/cli/argv.js";
import { optionsOf } from "../../src/cli/help.js";
import {
  importMemories,
  listMemories,
  propose,
  readSettings,
  recall,
  remember,
  runSlashCommand,
  setSetting,
} from "../../src/index.js";
import { readTranscript } from "../../src/layers/agents/transcripts.js";
import { commands } from "../../src/programs/commands/all.js";
import { diskWith, preferencesPath, records, storePath } from "../support/records.js";
import { runs, sampleOf } from "../support/sweeps.js";

const check = (arbitrary, body, numRuns = runs(200)) =>
  fc.assert(fc.asyncProperty(arbitrary, body), { seed: 7, numRuns });

/** Rejects on a crash. Gives the result, or the error once it is known to be tagged. */
const settle = (program, disk) =>
  Effect.runPromise(
    Effect.provide(program, disk.layer()).pipe(
      Effect.tapError((error) =>
        Effect.sync(() => expect([error._tag, error.message]).toEqual([expect.any(String), expect.any(String)])),
      ),
      Effect.merge,
    ),
  );

const junk = fc.oneof(
  fc.constantFrom(
    '"',
    "{",
    "}",
    "[",
    "]",
    ",",
    "\\",
    "/*",
    "//",
    "\n",
    "\u0000",
    "null",
    "[".repeat(20_000),
    '{"a":'.repeat(5000),
  ),
  fc.string({ unit: "binary" }),
);
const mutationsOf = (text) =>
  fc.oneof(
    fc.uint8Array(),
    fc.json(),
    fc
      .array(fc.tuple(fc.nat(text.length), fc.nat(30), junk), { minLength: 1, maxLength: 4 })
      .map((edits) =>
        edits.reduce((rest, [at, length, inserted]) => rest.slice(0, at) + inserted + rest.slice(at + length), text),
      ),
  );
const store = JSON.stringify(records(4), null, 2);

it("any store can be read and saved to, keeping what was read", () =>
  check(mutationsOf(store), async (data) => {
    const disk = diskWith();
    disk.write(storePath, data);
    const before = await settle(Effect.zipLeft(listMemories(), recall("fact")), disk);
    const { memory } = await settle(remember("Afterwards"), disk);
    expect(await settle(listMemories(), disk)).toEqual([...before, memory]);
  }));

it("a store cut at any byte yields exactly its complete records", async () => {
  for (const length of sampleOf([...Array(store.length).keys()].slice(1), 17)) {
    const disk = diskWith();
    disk.write(storePath, store.slice(0, length));
    expect(await settle(listMemories(), disk)).toEqual(records(store.slice(0, length).split("}").length - 1));
  }
});

it("any import is merged or refused", () =>
  check(mutationsOf(store), async (data) => {
    expect(["Imported", "FileUnreadable"]).toContain((await settle(importMemories(data), diskWith()))._tag);
  }));

it("any preferences give settings in range, and are written or left alone", () =>
  check(mutationsOf('{\n  "theme": "dark", // mine\n  "semanticMemoryTokenBudget": 480\n}'), async (data) => {
    const disk = diskWith();
    disk.write(preferencesPath, data);
    const files = disk.files();
    const { value } = (await settle(readSettings, disk)).budget;
    expect(value >= 40 && value <= 4000).toBe(true);
    const { _tag } = await settle(setSetting("limit", 5), disk);
    if (_tag === "InRange") expect((await settle(readSettings, disk)).limit.value).toBe(5);
    else expect(disk.files()).toEqual(files);
  }));

it.each(["claude-code.jsonl", "codex.jsonl", "gemini.jsonl", "nanocoder.json"])(
  "any damage to %s gives proposals or a message that names the cause",
  (name) =>
    check(
      mutationsOf(readFileSync(`test/transcripts/${name}`, "utf8")),
      async (data) => {
        const read = await Effect.runPromise(Effect.either(readTranscript(name, Stream.make(Buffer.from(data)))));
        if (read._tag === "Left") expect(read.left.message).toMatch(/not UTF-8|no known format/);
        else expect((await settle(propose(read.right), diskWith())).proposals.length).toBeLessThanOrEqual(20);
      },
      runs(100),
    ),
);

it("any values in a record's fields give proposals", () => {
  const keys =
    "role content type uuid parentUuid message attachment payload id $patch $set $rewindTo messages updates text".split(
      " ",
    );
  const leaves = [
    "user",
    "assistant",
    "gemini",
    "message",
    "response_item",
    "compacted",
    "thread_rolled_back",
    "",
    1,
    null,
  ];
  return check(
    fc.array(fc.object({ key: fc.constantFrom(...keys), values: [fc.constantFrom(...leaves)], maxDepth: 3 })),
    async (messages) => {
      expect(await settle(propose(messages), diskWith())).toEqual({ proposals: [] });
    },
  );
});

const flags = commands.flatMap(optionsOf).map(({ name }) => `--${name}`);
const words = fc.array(
  fc.oneof(
    fc.constantFrom(...flags, "-c", "--", "-", "todo", "0", "1", "--category=", "__proto__"),
    fc.string({ unit: "binary" }),
  ),
  { maxLength: 6 },
);
const subcommand = fc.constantFrom(...commands.map(({ name }) => name), "", "--json");

it("any argv is normalised or called bad usage, and no word is invented", () =>
  check(
    fc.tuple(subcommand, words),
    async ([name, rest]) => {
      const { left, right } = normaliseArgv([name, ...rest], commands);
      if (left) expect(left._tag).toBe("BadUsage");
      else if (right._tag === "Run") {
        const text = right.args.slice(right.args.indexOf("--") + 1);
        expect(text.filter((word) => !rest.includes(word) && word !== name)).toEqual([]);
      }
    },
    2000,
  ));

it("any slash line gives a result with something to show", () =>
  check(
    fc.tuple(fc.constantFrom("/remember", "/memory", ":memory"), subcommand, words),
    async (parts) => {
      const { text, markdown } = await settle(runSlashCommand(parts.flat().join(" ")), diskWith(records(2)));
      expect([text, markdown]).not.toContain("");
    },
    runs(400),
  ));
