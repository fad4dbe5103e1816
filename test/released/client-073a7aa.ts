// A program written against release 073a7aa, using what client.ts does not. It is never edited to suit a later one.
import assert from "node:assert/strict";
import { Effect, Layer, SynchronizedRef } from "effect";
import type * as M from "nanocoder-memory";
import * as m from "nanocoder-memory";
import * as promises from "nanocoder-memory/promises";
import { inMemoryDisk, type TestHostOptions } from "nanocoder-memory/testing";

// Each handler names a tag, and none is left over, so a union that narrows or widens stops this compiling.
const named = ({ _tag }: M.MemoryError) => Effect.succeed(_tag);
const reading = { GitUnavailable: named, StoreUnreadable: named, FileUnreadable: named };
const writing = { ...reading, WriteFailed: named, LockTimeout: named, HostUnsupported: named };
const input = { BadUsage: named, UnknownCategory: named, TooLarge: named, SecretRefused: named, TooManyPins: named };
export const read: Array<Effect.Effect<unknown, never, M.Reading>> = [
  Effect.catchTags(m.recallForAction({}), { ...reading, BadUsage: named, TooLarge: named }),
  Effect.catchTags(m.listMemories({ global: true, sort: "saved" }), { ...reading, UnknownCategory: named }),
  m.buildProjectContextSection(""),
];
export const written: Effect.Effect<unknown, never, M.Writing> = Effect.catchTags(m.remember("", { global: true }), {
  ...writing,
  ...input,
  MemoryDisabled: named,
});

const problem = { path: "/file", reason: "It is gone." };
const errors: { [Error in M.MemoryError as Error["_tag"]]: Error } = {
  BadUsage: new m.BadUsage({ message: "No text." }),
  FileUnreadable: new m.FileUnreadable(problem),
  GitUnavailable: new m.GitUnavailable({ directory: "/", reason: "It is gone." }),
  HostUnsupported: new m.HostUnsupported({ host: "daemon", needs: "writes" }),
  LockTimeout: new m.LockTimeout({ path: "/file" }),
  MemoryDisabled: new m.MemoryDisabled(),
  SecretRefused: new m.SecretRefused({ kind: "a token" }),
  StoreUnreadable: new m.StoreUnreadable(problem),
  TooLarge: new m.TooLarge({ what: "prompt" }),
  TooManyPins: new m.TooManyPins(),
  UnknownCategory: new m.UnknownCategory({ category: "tod", nearest: "todo" }),
  WriteFailed: new m.WriteFailed(problem),
};
for (const [tag, error] of Object.entries(errors)) assert.deepEqual([error._tag, error instanceof Error], [tag, true]);

export const describe = (result: M.SlashResult | M.Outcome): string | number => {
  switch (result._tag) {
    case "Saved":
    case "Accepted":
      return result.evicted.length;
    case "AlreadySaved":
    case "Edited":
    case "Duplicate":
      return result.memory.id;
    case "Deleted":
    case "Restored":
    case "Confirmed":
    case "Listed":
      return result.memories.length;
    case "Cleared":
      return result.count;
    case "Imported":
      return result.unchanged;
    case "Ambiguous":
    case "NotFound":
    case "NothingToRestore":
    case "AlreadyAccepted":
    case "NoSuchProposal":
      return result.message;
    case "Proposed":
      return result.proposals.length;
    case "Reviewed":
      return result.outcomes.length;
    case "Refused":
      return result.error.message;
    case "Discarded":
    case "NotACommand":
      return result.text;
    default:
      return result satisfies never;
  }
};

// A union is pinned where it is the same as the one written here: no member more, and none fewer.
type Same<A, B> = [A, B] extends [B, A] ? true : false;
type Holds<Checks extends Array<true>> = Checks;
type Gives<Name extends keyof M.OpenedMemory> = M.OpenedMemory[Name] extends (...args: never) => Promise<infer A>
  ? A
  : never;
type Unresolved = M.Ambiguous | M.NotFound;
export type Unions = Holds<
  [
    Same<Gives<"remember">, M.Saved | M.AlreadySaved>,
    Same<Gives<"editMemory">, M.Edited | M.Duplicate | Unresolved>,
    Same<Gives<"deleteMemory">, M.Deleted | Unresolved>,
    Same<Gives<"confirmMemory">, M.Confirmed | Unresolved>,
    Same<Gives<"restoreMemory">, M.Restored | M.NothingToRestore | Unresolved>,
    Same<Gives<"accept">, M.Accepted | M.AlreadyAccepted | M.NoSuchProposal>,
    Same<Gives<"setSetting">, M.InRange | M.Clamped>,
    Same<M.ListedMemory["deletedAs"], "deleted" | "cleared" | "evicted" | "edited" | "undone" | undefined>,
    Same<
      M.Candidate["verdict"],
      "pinned" | "kept" | "coverage" | "single-hit" | "weak" | "outranked" | "limit" | "budget"
    >,
    Same<M.Proposal["source"], "explicit-user" | "conversation-inferred">,
    Same<M.Status["kind"], "origin" | "repository" | "directory">,
    Same<M.SettingName, "enabled" | "budget" | "limit" | "matching">,
    Same<M.Category, "architecture" | "bugFix" | "refactor" | "todo" | "codingStyle" | "project">,
    Same<M.Memory[string], unknown>,
  ]
>;

// A record takes any field, and any value in the fields that it need not have.
const fact = "Refunds need a second approver.";
const memory: M.Memory = { id: "1", content: fact, category: "anything", timestamp: "2025-01-01" };
export const odd: Array<M.Memory> = [
  { ...memory, pinned: "yes", private: 1, global: null, paths: 7, when: {}, notes: "", git: 0 },
  { ...memory, updatedAt: 0, sourceSessionId: 0, conflicts: 0, ticket: 7 },
];
const listed: M.ListedMemory = { ...memory, stale: "", deletedAt: "", deletedAs: "undone", usedAt: "" };

// A caller's own handle, with its own results, so that a new required member of either stops this compiling.
const give =
  <const A>(value: A) =>
  async (): Promise<A> =>
    value;
const done = { warnings: [] };
const recalled: M.Recalled = { block: "", memories: [], tokens: 0 };
const setting = <const A>(value: A) => ({ _tag: "InRange", value, key: "", source: "default" }) as const;
const settings: M.SettingsReport = {
  enabled: setting(true),
  budget: setting(240),
  limit: setting(8),
  matching: setting("strict"),
  file: "",
  ...done,
};
const ownHandle: M.MemoryHandle = {
  remember: give({ _tag: "Saved", memory, evicted: [], ...done }),
  recall: give(recalled),
  appendProjectContext: give({ systemPrompt: "", memoryCount: 0 }),
  explainRecall: give({
    ...recalled,
    enabled: true,
    matching: "strict",
    budget: 240,
    limit: 8,
    keywords: [],
    candidates: [{ memory, matched: [], score: 0, verdict: "weak" }],
    adaptiveWouldAdd: [],
  }),
  listMemories: give([memory]),
  deleteMemory: give({ _tag: "Deleted", memories: [], purged: false, ...done }),
  clearMemories: give({ _tag: "Cleared", count: 0, purged: false, ...done }),
  restoreMemory: give({ _tag: "Restored", memories: [], ...done }),
  editMemory: give({ _tag: "Edited", memory, ...done }),
  confirmMemory: give({ _tag: "Confirmed", memories: [], ...done }),
  exportMemories: give("[]"),
  importMemories: give({ _tag: "Imported", added: [], updated: [], evicted: [], unchanged: 0, refused: [], ...done }),
  propose: give({ proposals: [] }),
  proposeFromNotes: give({ proposals: [] }),
  accept: give({ _tag: "Accepted", number: 1, memory, evicted: [], ...done }),
  runSlashCommand: give({ _tag: "NotACommand", ok: false, text: "", markdown: "" }),
  setSetting: give({ _tag: "Clamped", value: 50, requested: 99 }),
  cycleSetting: give({ _tag: "InRange", value: 3 }),
  toggleMemory: give({ _tag: "InRange", value: false }),
  discardProposals: give(undefined),
  conversationCleared: give(undefined),
  readSettings: give(settings),
  status: give({
    scope: "",
    kind: "directory",
    root: "",
    file: "",
    count: 0,
    cap: 500,
    pinned: 0,
    settings,
    earlierPools: [{ file: "", count: 1, reason: "moved", path: "" }],
    ...done,
  }),
  commands: [],
  close: give(undefined),
};
export const ownOpened: M.OpenedMemory & promises.OpenedMemory = {
  ...ownHandle,
  listMemories: give([listed]),
  buildProjectContextSection: give({ content: "", memoryCount: 0 }),
  recallForAction: give(recalled),
  commandsWith: ({ infoMsg }) => [{ name: "memory", description: "", handler: async () => infoMsg("", "memory") }],
};

const edited = { ...memory, content: "Edited." };
assert.deepEqual(m.applyChange([memory], { put: [edited], replacedAs: "undone" }), {
  memories: [edited],
  displaced: [{ memory, reason: "undone" }],
});
assert.deepEqual(m.applyChange([memory], { remove: [memory], removedAs: "cleared", append: [], purge: "everything" }), {
  memories: [],
  displaced: [{ memory, reason: "cleared" }],
});

const defaults: Required<M.Services> = {
  proposer: m.layerCues,
  recall: m.layerKeywords,
  store: m.layerJsonFile,
  settings: m.layerPreferences,
  identity: m.layerGit,
  lock: m.layerPidFile,
};
export const hosts: Array<Layer.Layer<M.Reading>> = [
  m.PlainHost.layer({ services: defaults }),
  m.TuiHost.layer({ services: defaults, conversation: async () => [] }),
  m.AcpHost.layer({ services: defaults, sessionId: "one", cwd: "." }),
  m.SubagentHost.layer({ services: defaults }),
  m.DaemonHost.layer({ services: defaults }),
];
const withServices = <A, E>(services: TestHostOptions["services"], program: Effect.Effect<A, E, M.Proposing>) =>
  Effect.runPromise(Effect.provide(program, inMemoryDisk().layer({ services })));

const store = Layer.effect(
  m.MemoryStore,
  Effect.map(SynchronizedRef.make<ReadonlyArray<M.Memory>>([memory]), (held) =>
    m.MemoryStore.of({
      read: Effect.map(held, (memories) => ({ memories, warnings: [] })),
      deleted: Effect.succeed([{ memory: edited, reason: "edited", deletedAt: "2025-01-02", operation: "one" }]),
      earlierPools: Effect.succeed([]),
      newId: Effect.succeed("2"),
      update: (decide) =>
        SynchronizedRef.modifyEffect(held, (memories) =>
          Effect.map(decide(memories), ({ outcome, change = {}, warnings = [] }) => [
            { ...outcome, warnings },
            m.applyChange(memories, change).memories,
          ]),
        ),
    }),
  ),
);
const kept = await withServices({ store }, Effect.zipRight(m.remember("Amounts are whole cents."), m.listMemories()));
assert.equal(kept.map(({ id }) => id).join(), "1,2");

const action: M.Action = { files: ["billing/refund.ts"], edit: "refund()", command: "npm test", cwd: undefined };
const options: M.ActionOptions = { prompt: "fix it", given: [], spent: 0, budget: 240, limit: 8, matching: "strict" };
const lines = [{ memory, text: `- ${fact}\n`, tokens: 9, bytes: 34, fence: 3 }];
const asked: Array<unknown> = [];
const recall = Layer.succeed(m.Recall, {
  select: () => Effect.succeed({ keywords: [], candidates: [], lines: [], weight: 1 }),
  selectForAction: ({ files, edit, calls, leanings, spent, isHeld, budget, limit, matching }) =>
    Effect.sync(() => {
      asked.push(files, edit, calls[0]?.program, calls[0]?.args, leanings[memory.id], spent, isHeld(memory));
      asked.push(budget > 0, limit > 0, matching);
      return { keywords: [], candidates: [], lines };
    }),
});
assert.deepEqual((await withServices({ recall }, m.recallForAction(action, options))).memories, [memory]);
assert.deepEqual(asked, [action.files, action.edit, "npm", ["test"], undefined, 0, false, true, true, "strict"]);
const onlySelect = Layer.succeed(m.Recall, { select: () => Effect.succeed({ keywords: [], candidates: [], lines }) });
assert.deepEqual((await withServices({ recall: onlySelect }, m.recallForAction(action))).memories, [memory]);

const same = Effect.map(m.MemoryStore, (inner) => ({ ...inner, newId: Effect.succeed("ours") }));
const replaced: M.Services = {
  store: Layer.provide(Layer.effect(m.MemoryStore, same), m.layerJsonFile),
  settings: Layer.succeed(m.Settings, { read: Effect.succeed(settings), write: () => Effect.void }),
  identity: Layer.succeed(m.RepoIdentity, {
    project: Effect.succeed({ scope: "ours", kind: "directory", root: "/project", file: "/ours.json" } as const),
    earlierFiles: Effect.succeed([]),
    leads: Effect.succeed([{ file: "/old.json", reason: "moved", path: "/old" } as const]),
    noteUse: Effect.void,
  }),
  lock: Layer.succeed(m.FileLock, {
    withLock: (_, use) => Effect.orDie(use({ replace: () => Effect.void, confirm: Effect.void })),
  }),
  proposer: Layer.succeed(m.Proposer, {
    fromConversation: () => Effect.succeed([]),
    fromNotes: (content, place) =>
      Effect.succeed([
        { content, category: "todo", source: "explicit-user", evidence: place?.file ?? "", paths: ["a/**"], ...done },
      ]),
  }),
};
const [, , [accepted], status] = await withServices(
  replaced,
  Effect.all([m.proposeFromNotes(fact), m.accept(1), m.listMemories(), m.status]),
);
assert.deepEqual([accepted?.id, accepted?.paths, status.scope, status.settings.file], ["ours", ["a/**"], "ours", ""]);

const opening: M.OpenOptions = { host: "tui", services: defaults };
const handle: M.OpenedMemory = await m.openMemory(opening);
const cues = { paths: ["billing/**"], when: ["chargeback"] };
const { id } = (await handle.remember(fact, { ...cues, private: true, global: false })).memory;
await handle.remember("Commit subjects are imperative.", { global: true });
assert.equal((await handle.editMemory(id, { ...cues, private: false, global: false }))._tag, "Edited");
assert.equal((await handle.listMemories({ pinned: false, unused: true, sort: "used" }))[0]?.usedAt, undefined);
assert.equal((await handle.listMemories({ global: true }))[0]?.content, "Commit subjects are imperative.");
assert.equal((await handle.recallForAction(action, options)).memories[0]?.id, id);
assert.deepEqual((await handle.recallForAction(action, { given: [id] })).memories, []);
const [, command] = handle.commandsWith({
  infoMsg: (text, name) => ({ ok: true, text, name }),
  errorMsg: (text, name) => ({ ok: false, text, name }),
});
assert.match((await command?.handler(["list"], []))?.text ?? "", /second approver/);
assert.equal((await command?.handler(["delete", "nothing"]))?.ok, false);
await assert.rejects(handle.remember(""), m.BadUsage);
await handle.close();

const session: promises.AcpOptions = { sessionId: "one", cwd: process.cwd() };
const host: promises.HostOptions = { host: "acp", ...session };
const bundled: promises.OpenedMemory = await promises.openMemory(host);
const { content, memoryCount } = await bundled.buildProjectContextSection("chargeback", { limit: 1 });
assert.deepEqual([content.includes(fact), memoryCount], [true, 1]);
await bundled.close();
await assert.rejects(promises.openMemory(opening), { _tag: "BadUsage" });
console.log("The client ran.");
