// A program written against release 0.1.0. It is never edited to suit a later one.
import assert from "node:assert/strict";
import { type Context, Effect, type Layer, ManagedRuntime } from "effect";
import type * as M from "nanocoder-memory";
import * as m from "nanocoder-memory";
import { type InMemoryDisk, inMemoryDisk, type TestHostOptions } from "nanocoder-memory/testing";

export type Types = [
  [M.MemoryHandle, M.OpenOptions, M.DeleteOptions, M.EditOptions, M.ImportOptions, M.ListOptions, M.RememberOptions],
  [M.AcpNotice, M.AcpOptions, M.BackgroundOptions, M.PlainOptions, M.TuiOptions, M.SystemPrompt, M.Category, M.Status],
  [M.Saved, M.AlreadySaved, M.Deleted, M.Cleared, M.Ambiguous, M.NotFound, M.Restored, M.NothingToRestore, M.Edited],
  [M.Duplicate, M.Confirmed, M.Imported, M.Accepted, M.AlreadyAccepted, M.NoSuchProposal, M.AcceptOutcome, M.Outcome],
  [M.Proposal, M.Proposed, M.Candidate, M.Explanation, M.Recalled, M.RecallOptions, M.NanocoderCommand, M.SlashResult],
  [M.Clamped, M.InRange, M.SettingName, M.SettingsReport, M.BadUsage, M.FileUnreadable, M.GitUnavailable, M.TooLarge],
  [M.HostUnsupported, M.LockTimeout, M.MemoryDisabled, M.SecretRefused, M.StoreUnreadable, M.TooManyPins],
  [M.UnknownCategory, M.WriteFailed, M.MemoryError, InMemoryDisk, TestHostOptions],
];

export const hosts: [Layer.Layer<M.Reading>, Array<Layer.Layer<M.Writing>>, Array<Layer.Layer<M.Proposing>>] = [
  m.SubagentHost.layer({ projectRoot: ".", onWarning: console.warn }),
  [m.PlainHost.layer({ cwd: "." }), m.DaemonHost.layer()],
  [m.TuiHost.layer({ onNotice: console.warn, conversation: [] }), m.AcpHost.layer({ sessionId: "one", cwd: "." })],
];

// Each handler names a tag, and none is left over, so a union that narrows or widens stops this compiling.
const named = ({ _tag }: M.MemoryError) => Effect.succeed(_tag);
const reading = { GitUnavailable: named, StoreUnreadable: named, FileUnreadable: named };
const writing = { ...reading, WriteFailed: named, LockTimeout: named, HostUnsupported: named };
const input = { BadUsage: named, UnknownCategory: named, TooLarge: named, SecretRefused: named, TooManyPins: named };
const all = { ...writing, ...input, MemoryDisabled: named };
export const handled: Array<Effect.Effect<unknown, never, M.Proposing>> = [
  Effect.catchTags(m.recall(""), { ...reading, BadUsage: named, TooLarge: named }),
  Effect.catchTags(m.explainRecall(""), { ...reading, BadUsage: named, TooLarge: named }),
  Effect.catchTags(m.listMemories(), { ...reading, UnknownCategory: named }),
  Effect.catchTags(m.exportMemories(), { ...reading, UnknownCategory: named }),
  Effect.catchTags(m.status, reading),
  Effect.catchTag(m.readSettings, "FileUnreadable", named),
  Effect.catchTags(m.deleteMemory(""), { ...writing, BadUsage: named }),
  Effect.catchTags(m.setSetting("limit", 3), { ...writing, BadUsage: named }),
  Effect.catchTags(m.cycleSetting("limit"), { ...writing, BadUsage: named }),
  Effect.catchTags(m.toggleMemory, { ...writing, BadUsage: named }),
  Effect.catchTags(m.clearMemories(), writing),
  Effect.catchTags(m.propose(), writing),
  Effect.catchTags(m.proposeFromNotes(""), writing),
  Effect.catchTags(m.discardProposals, writing),
  Effect.catchTags(m.conversationCleared, writing),
  Effect.catchTags(m.remember(""), all),
  Effect.catchTags(m.editMemory("", {}), all),
  Effect.catchTags(m.confirmMemory([]), all),
  Effect.catchTags(m.restoreMemory(), all),
  Effect.catchTags(m.importMemories(""), all),
  Effect.catchTags(m.accept(1), all),
  m.appendProjectContext("", ""),
  m.runSlashCommand(""),
  m.nanocoderCommands,
];

const fact = "The auth module uses Clerk.";
const memory: M.Memory = { id: "1", content: fact, category: "project", timestamp: "2025-01-01", ticket: 7 };
assert.equal(memory.ticket, 7);
assert.deepEqual([m.categories.length, m.presets.budget], [6, [120, 240, 480, 960]]);

const disk = inMemoryDisk();
const runtime = ManagedRuntime.make(disk.layer({ origin: "git@example.com:acme/shop.git" }));
const withService = <Id, Service, A, E>(
  program: Effect.Effect<A, E, M.Proposing>,
  tag: Context.Tag<Id, Service>,
  service: NoInfer<Service>,
) => runtime.runPromise(Effect.provideService(program, tag, service));

const listed = await withService(m.listMemories(), m.MemoryStore, {
  read: Effect.succeed({ memories: [memory], warnings: [] }),
  deleted: Effect.succeed([]),
  earlierPools: Effect.succeed([{ file: "/old.json", count: 1 }]),
  newId: Effect.succeed("2"),
  update: (decide) => Effect.map(decide([memory]), ({ outcome }) => ({ ...outcome, warnings: [] })),
});
assert.deepEqual(listed, [memory]);

const recalled = await withService(m.recall("anything"), m.Recall, {
  select: ({ prompt, budget }) =>
    Effect.succeed({
      keywords: [prompt],
      candidates: [{ memory, matched: [prompt], score: budget, verdict: "kept" }],
      lines: [{ memory, text: `- ${fact}\n`, tokens: 9, bytes: 30, fence: 3 }],
    }),
});
assert.deepEqual(recalled.memories, [memory]);

const draft = { content: fact, category: "project", source: "explicit-user", evidence: fact, warnings: [] } as const;
const proposed = await withService(m.proposeFromNotes("Anything."), m.Proposer, {
  fromConversation: () => Effect.succeed([]),
  fromNotes: () => Effect.succeed([draft]),
});
assert.deepEqual(proposed.proposals, [{ number: 1, ...draft }]);

const status = await withService(m.status, m.RepoIdentity, {
  project: Effect.succeed({ scope: "ours", kind: "directory", root: "/", file: "/ours.json" } as const),
  earlierFiles: Effect.succeed([]),
  noteUse: Effect.void,
});
assert.equal(status.scope, "ours");

const written: Array<unknown> = [];
await withService(m.setSetting("limit", 3), m.Settings, {
  read: Effect.succeed(status.settings),
  write: (name, value) => Effect.sync(() => void written.push(name, value)),
});
assert.deepEqual(written, ["limit", 3]);

await runtime.runPromise(m.remember(fact, { category: "architecture", sourceSessionId: "one" }));
await withService(m.recall("fix auth"), m.Notifier, {
  notice: (text) => Effect.sync(() => void written.push(text)),
  warn: () => Effect.void,
});
assert.equal(written.at(-1), "Recalling 1 project memory...");

export const lock = m.FileLock.of({
  withLock: (_, use) => Effect.orDie(use({ replace: () => Effect.void, confirm: Effect.void })),
});
await runtime.runPromise(
  Effect.flatMap(m.FileLock, ({ withLock }) =>
    withLock("/project/file", (lease) => Effect.zipRight(lease.confirm, lease.replace("/project/file", "text", 0o600))),
  ),
);
assert.equal(disk.files()["/project/file"], "text");

const handle = await m.openMemory({ host: "tui", conversation: [{ role: "user", content: "We always use pnpm." }] });
const saved = await handle.remember(fact, { pin: true, allowSecret: false });
const { id } = saved.memory;
const outcomes = [
  saved,
  await handle.editMemory(id, { text: `${fact} Always.`, pin: false }),
  await handle.confirmMemory(id),
  await handle.deleteMemory([id], { purge: false }),
  await handle.restoreMemory(),
  await handle.importMemories(await handle.exportMemories("json"), { name: "an export" }),
  await handle.accept((await handle.proposeFromNotes("- Migrations are never edited.")).proposals.length),
  await handle.setSetting("budget", 9000),
  await handle.cycleSetting("limit"),
  await handle.runSlashCommand("/memory list"),
];
assert.equal(
  outcomes.map(({ _tag }) => _tag).join(" "),
  "Saved Edited Confirmed Deleted Restored Imported Accepted Clamped InRange Listed",
);
assert.equal((await handle.recall("fix auth", { budget: 240, limit: 8, matching: "strict" })).memories[0]?.id, id);
assert.equal((await handle.explainRecall("fix auth")).candidates[0]?.verdict, "kept");
assert.equal((await handle.appendProjectContext("Hello.", "fix auth")).memoryCount, 1);
assert.equal((await handle.listMemories({ search: "auth", stale: false, deleted: false })).length, 1);
assert.equal((await handle.propose()).proposals[0]?.source, "explicit-user");
await handle.discardProposals();
await handle.conversationCleared();
const text: string | undefined = await handle.commands[1]?.handler(["list"], []);
assert.match(text ?? "", /Clerk/);
assert.equal((await handle.status()).count, 2);
assert.equal((await handle.clearMemories()).count, 2);
await handle.toggleMemory();
assert.equal((await handle.readSettings()).enabled.value, false);
await assert.rejects(handle.remember(fact), { _tag: "MemoryDisabled" });
await handle.close();
console.log("The client ran.");
