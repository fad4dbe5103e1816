import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { nanocoderCommands, runSlashCommand } from "../../../src/index.js";
import { diskWith } from "../../support/records.js";

const conversation = [{ role: "user", content: "We always deploy on Monday. We never use npm here." }];
const session = () => {
  const layer = diskWith(["Auth uses <b>Clerk</b> in __init__.py", "Billing is nightly."]).layer({ conversation });
  return (line) => Effect.runPromise(Effect.provide(runSlashCommand(line), layer));
};

it.each([
  [["/remember -c codingStyle Use camelCase."], "Saved", "Remembered codingStyle memory."],
  [["/remember Count lines with grep -c", "/memory ls grep"], "Listed", "[project]  Count lines with grep -c"],
  [[":remember Billing is weekly."], "Saved", "Remove it with: :memory delete 00000002"],
  [["/remember --force-with-lease is required.", "/memory"], "Listed", "]  --force-with-lease is required."],
  [["/remember --pin -v prints more.", "/memory"], "Listed", "pinned]  -v prints more."],
  [["/remember --categroy todo x"], "Refused", "Unknown option --categroy"],
  [["/remember --help"], "Refused", "Unknown option --help"],
  [["/remember"], "Refused", "Memory not saved. The memory is empty."],
  [["/memory"], "Listed", "00000002  [project]  Billing is nightly."],
  [["/memory rm 00000001"], "Deleted", "Deleted memory: 00000001"],
  [["/memory delete 0000"], "Ambiguous", "matches: 00000001, 00000002"],
  [["/memory delete"], "Refused", "Give a memory id"],
  [["/memory clear 00000001"], "Refused", "takes no arguments"],
  [["/memory clear", "/memory list"], "Listed", "No project memories saved."],
  [["/memory clear", "/memory restore"], "Restored", "Restored memory: 00000002"],
  [["/memory edit 00000002 -c todo Billing is weekly.", "/memory"], "Listed", "00000002  [todo]  Billing is weekly."],
  [["/memory confirm 00000002"], "Confirmed", "Confirmed memory: 00000002"],
  [["/memory propose"], "Proposed", "1.  [project, explicit-user]  We never use npm here."],
  [["/memory propose", "/memory accept 1 2"], "Reviewed", "Saved proposal 2"],
  [["/memory propose", "/memory accept 1", "/memory accept 1"], "AlreadyAccepted", "Proposal 1 was already saved."],
  [
    ["/memory propose", "/memory propose --discard", "/memory accept 1"],
    "NoSuchProposal",
    "Run /memory propose first.",
  ],
  [["/memory accept 3abc"], "Refused", "Give the numbers"],
  [["/memory constructor"], "Refused", "Unknown subcommand"],
  [["/remembering"], "NotACommand", ""],
])("%j ends in %s", async (lines, _tag, text) => {
  const run = session();
  let result = {};
  for (const line of lines) result = await run(line);
  expect(result).toMatchObject({ _tag, text: expect.stringContaining(text) });
});

it("keeps a memory's text inert in Markdown", async () => {
  expect((await session()("/memory ls auth")).markdown).toBe(
    "- **00000001** (project) Auth uses \\<b\\>Clerk\\</b\\> in \\_\\_init\\_\\_.py",
  );
});

it("offers the commands in Nanocoder's shape", async () => {
  const [remember, memory] = await Effect.runPromise(Effect.provide(nanocoderCommands, diskWith().layer()));
  expect([remember.name, memory.name]).toEqual(["remember", "memory"]);
  expect(await remember.handler(["Use", "tabs."], [])).toContain("Remembered");
  expect(await memory.handler(["propose"], conversation)).toContain("We always deploy on Monday.");
  expect(await memory.handler(["accept", "1"], [])).toContain("Saved proposal 1");
});
