import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import fc from "fast-check";
import * as memory from "../../../src/index.js";
import { shellWord } from "../../../src/schema/text/text.js";
import { contents, diskWith, record, records } from "../../support/records.js";
import { runs } from "../../support/sweeps.js";

const on = (stored, program) => Effect.provide(Effect.gen(program), diskWith(stored).layer());
const withIds = (...ids) => ids.map((id, at) => record(at + 1, undefined, { id }));
const listed = Effect.map(memory.listMemories(), contents);

it("prints for any id one that selects exactly its record, and is safe to paste", () => {
  const part = fc.constantFrom(
    "project",
    "-",
    "1",
    "0",
    "A",
    "a",
    "$(date)",
    " ",
    "é",
    "aaaaaaaa",
    "--purge",
    "'",
    "\n",
  );
  const id = fc.oneof(
    fc.array(part, { maxLength: 4 }).map((parts) => parts.join("")),
    fc.uuid().map((uuid) => `aaaaaaaa${uuid.slice(8)}`),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(id, { minLength: 1, maxLength: 8 }), (ids) =>
      on(withIds(...ids), function* () {
        for (const row of (yield* memory.runSlashCommand("/memory list")).text.split("\n")) {
          const [printed, , text] = row.split("  ");
          expect([shellWord(printed), printed.startsWith("-")]).toEqual([printed, false]);
          expect(contents((yield* memory.deleteMemory(printed)).memories)).toEqual([text]);
          expect(contents((yield* memory.restoreMemory(printed)).memories)).toEqual([text]);
        }
      }).pipe(Effect.runPromise),
    ),
    { seed: 9, numRuns: runs(60) },
  );
});

it.live("never takes ids for a memory's text", () =>
  on(records(3), function* () {
    for (const line of [
      "/memory edit --pin 00000001 00000002",
      "/memory edit 00000001 00000002, 00000003",
      "/remember --pin 00000002",
    ]) {
      expect((yield* memory.runSlashCommand(line)).text).toContain("is a memory's id");
    }
    expect(yield* memory.listMemories()).toEqual(records(3));
    expect((yield* memory.editMemory("00000001", { text: "See 00000002 too." }))._tag).toBe("Edited");
  }),
);

it.live("finds a memory by the start of its id", () =>
  on(withIds("6891aaaa", "77770000"), function* () {
    expect(contents(yield* memory.listMemories({ search: "6891" }))).toEqual(["Fact number1"]);
  }),
);

it.live("keeps both records that share an id, through import, clear and restore", () =>
  on(withIds("same", "same"), function* () {
    yield* Effect.all([memory.clearMemories(), memory.restoreMemory()]);
    const file = JSON.stringify([record(3, undefined, { id: "same" }), record(4, undefined, { id: "same" })]);
    expect((yield* memory.importMemories(file)).added).toHaveLength(2);
    expect(yield* memory.importMemories(file)).toMatchObject({ added: [], updated: [], unchanged: 2 });
    expect(yield* listed).toEqual(contents(records(4)));
  }),
);
