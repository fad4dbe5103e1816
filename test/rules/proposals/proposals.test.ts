import { describe, expect, it } from "@effect/vitest";
import { Effect } from "effect";
import {
  accept,
  conversationCleared,
  listMemories,
  propose,
  proposeFromNotes,
  toggleMemory,
} from "../../../src/index.js";
import { contents, diskWith } from "../../support/records.js";

const inferred = "Inferred from conversation, no explicit user statement.";
const reversal = "Possible assistant position reversal.";
const user = (content) => ({ role: "user", content });
const assistant = (content, extra = {}) => ({ role: "assistant", content, ...extra });
const run = (program, saved = []) => Effect.runPromise(Effect.provide(program, diskWith(saved).layer()));
const proposed = async (messages, saved = []) => (await run(propose(messages), saved)).proposals;

describe("what is proposed", () => {
  it.each([
    ["We always use pnpm, never npm.", "We always use pnpm, never npm."],
    ["we decided to keep the schema in one file", "We decided to keep the schema in one file."],
    ["oh and btw, **migrations** must be reversible", "Migrations must be reversible."],
    ["Never commit generated files.", "Never commit generated files."],
    ["Commit messages must name the ticket.", "Commit messages must name the ticket."],
    ["The storage adapter wraps the database.", "The storage adapter wraps the database."],
    ["支付回调必须校验签名，不能跳过。", "支付回调必须校验签名，不能跳过。"],
  ])("the person's %j", async (said, content) => {
    expect(await proposed([user(said)])).toMatchObject([{ number: 1, content, source: "explicit-user", warnings: [] }]);
  });

  it.each([
    "See you later!",
    "should we always use pnpm",
    "do we always squash here",
    "Fix the failing test please.",
    "Here is the fix:",
    "Should we always use the adapter for storage?",
    "```\n// TODO: we must always migrate the schema\n```",
    "ERROR the database schema must never be empty",
    "I'll migrate the schema because it must change.",
    "## Project Context\n\n```\n- We always use pnpm, never npm.\n```",
    "We must always use postgres://app:FAKEpw123@db.example.com/app for staging.",
  ])("not %j", async (said) => {
    expect(await proposed([user(said), assistant(said)])).toEqual([]);
  });

  it("a fact deep in a reply, with evidence from around it and no credential", async () => {
    const fact = "Amounts must always be stored as integer cents.";
    const reply = `${"I read through the whole of the billing folder first. ".repeat(3)}${fact} The password is FAKEpw123.`;
    const [proposal, ...others] = await proposed([assistant(reply)]);
    expect([proposal.content, proposal.source, proposal.warnings, others]).toEqual([
      fact,
      "conversation-inferred",
      [inferred],
      [],
    ]);
    expect(proposal.evidence).toBe(`I read through the whole of the billing folder first. ${fact}`);
  });

  it("merges only exact repeats, and skips what is saved", async () => {
    const facts = [
      "We always deploy on Monday.",
      "We always deploy on Friday.",
      "we always deploy on monday",
      "We never use npm here.",
    ];
    expect(contents(await proposed(facts.map(user), ["We never use npm here."]))).toEqual(facts.slice(0, 2));
  });

  it("scans 40 messages and lists 20, those without warnings first", async () => {
    const fact = (n) => `Service${n} must always go through the gateway.`;
    expect(await proposed([user(fact(0)), ...Array(39).fill(user("ok"))])).toHaveLength(1);
    expect(await proposed([user(fact(0)), ...Array(40).fill(user("ok"))])).toEqual([]);
    const many = await proposed(Array.from({ length: 30 }, (_, n) => (n % 2 ? user : assistant)(fact(n))));
    expect(many.map(({ warnings }) => warnings.length)).toEqual([...Array(15).fill(0), ...Array(5).fill(1)]);
  });

  it.each(["a1b2c3", "-", "[", "> ", "`", "a.", "a/", " ", "<hook-context>"])(
    "a fact beside 100 kB of %j",
    async (unit) => {
      const noise = unit.repeat(100_000 / unit.length);
      const messages = [user(`We always use pnpm, never npm.\n\n${noise}`), assistant(noise)];
      expect(contents(await proposed(messages))).toEqual(["We always use pnpm, never npm."]);
    },
  );
});

describe("the reversal warning", () => {
  const position = assistant("Retry logic should stay in the queue adapter.");
  const fact = "Retry logic should live in the callers, not in the queue adapter.";
  const warningsAfter = async (...messages) =>
    (await proposed([position, ...messages])).find(({ content }) => content === fact).warnings;

  it.each(["You're absolutely right! ", "Good catch. ", "That's fair. ", "You’re right, ", ""])(
    "follows bare pushback and %j",
    async (opening) => {
      expect(await warningsAfter(user("I don't like that."), assistant(opening + fact))).toEqual([inferred, reversal]);
    },
  );

  it.each([
    ["I just prefer it, like in Node.js", true],
    ["I like camelCase more", true],
    ["that is an error in judgement", true],
    ["either/or, the caller(s) win", true],
    ["TypeError: x is not a function", false],
    ["see main.c line 4", false],
    ["panic: index out of range", false],
    ["look at src/queue", false],
    ["`retry()` blocks", false],
  ])("after %j: %s", async (pushback, flagged) => {
    expect((await warningsAfter(user(pushback), assistant(`You're right. ${fact}`))).includes(reversal)).toBe(flagged);
  });

  it.each([
    assistant("Okay, let me check."),
    assistant("I’ll check the file."),
    assistant(`${"The queue has a great many callers to go through. ".repeat(6)}`, { tool_calls: [{ id: "1" }] }),
  ])("steps over %j", async (between) => {
    expect(
      await warningsAfter(user("nah"), between, { role: "tool", content: "src/a.ts" }, assistant(`Agreed. ${fact}`)),
    ).toContain(reversal);
  });

  it("is not raised by an answer on a new subject", async () => {
    const found = await proposed([
      position,
      user("and the invoices"),
      assistant("Amounts must always be stored as integer cents."),
    ]);
    expect(found.at(-1).warnings).toEqual([inferred]);
  });

  it("is cleared when the person restates the line", async () => {
    expect(await warningsAfter(user("nah"), assistant(`Agreed. ${fact}`), user(`yes, ${fact.toLowerCase()}`))).toEqual(
      [],
    );
  });
});

describe("accept", () => {
  const conversation = ["We always deploy on Monday.", "We never use npm here."].map(user);
  const test = (name, body) =>
    it.live(name, () =>
      Effect.provide(Effect.zipRight(propose(), Effect.gen(body)), diskWith().layer({ conversation })),
    );

  test("saves only when asked, keeps the numbers, and refuses a repeat", function* () {
    expect(yield* listMemories()).toEqual([]);
    expect((yield* accept(1)).memory.content).toBe("We always deploy on Monday.");
    expect((yield* accept(2)).memory.content).toBe("We never use npm here.");
    expect(yield* accept(1)).toMatchObject({ _tag: "AlreadyAccepted", message: "Proposal 1 was already saved." });
    expect((yield* accept(3))._tag).toBe("NoSuchProposal");
  });

  test("saves once when asked twice at once", function* () {
    const outcomes = yield* Effect.all([accept(1), accept(1)], { concurrency: 2 });
    expect(outcomes.map(({ _tag }) => _tag)).toEqual(["Accepted", "AlreadyAccepted"]);
  });

  test("has no list after /clear", function* () {
    yield* conversationCleared;
    expect((yield* accept(1))._tag).toBe("NoSuchProposal");
  });

  test("is refused while memory is off, and works again afterwards", function* () {
    yield* toggleMemory;
    expect((yield* Effect.flip(accept(1)))._tag).toBe("MemoryDisabled");
    yield* toggleMemory;
    expect((yield* accept(1))._tag).toBe("Accepted");
  });
});

describe("Markdown notes", () => {
  it("become proposals, without code, tables, credentials or what is saved", async () => {
    const notes = `---\ntitle: Notes\n---\n# Testing\n\nTests need Docker. It must be running first. Use tabs.\n
- \`pnpm test\`\n- Keep the handlers thin, with all\n  logic in services.\n- The token is FAKEtoken123\n\n\`\`\`sh\nmake all the things\n\`\`\`\n
| a | b |\n<!-- a comment\nthat goes on. -->`;
    expect(contents((await run(proposeFromNotes(notes), ["use tabs"])).proposals)).toEqual([
      "Tests need Docker. It must be running first.",
      "Testing: `pnpm test`",
      "Keep the handlers thin, with all logic in services.",
    ]);
  });

  it("keep a lead-in with its own items, and with no others", async () => {
    const notes = `- Never:\n  - force push\n  - commit the generated files to the main branch\n- Squash merges\n
Avoid:\n- default exports\n\nOur stack is small.\n\n- Named exports\n\n> [!IMPORTANT]\n> Always run migrations first.`;
    expect(contents((await run(proposeFromNotes(notes))).proposals)).toEqual([
      "Never: force push",
      "Never: commit the generated files to the main branch",
      "Squash merges",
      "Avoid: default exports",
      "Our stack is small.",
      "Named exports",
      "Always run migrations first.",
    ]);
  });

  it("have no limit", async () => {
    const notes = Array.from({ length: 60 }, (_, n) => `- Rule ${n} holds.`).join("\n");
    expect((await run(proposeFromNotes(notes))).proposals).toHaveLength(60);
  });
});
