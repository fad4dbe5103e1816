import { describe, expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { accept, conversationCleared, listMemories, propose, toggleMemory } from "../../../src/index.js";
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
    "Talk to you later.",
    "Agreed on reflection.",
    "Agreed on both counts.",
    "Never mind, I had the wrong tab open.",
    "Correct, because there is only one of each.",
    "Thanks as always for the help.",
    "Muchísimas gracias, todo va bien, hasta el lunes que viene.",
    "Obrigado a todos, até segunda e bom fim de semana.",
    "Merci beaucoup, comme toujours, et bonne soirée.",
    "Refactor the import path.",
    "Tidied the file by sorting the lines.",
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

  it.each([
    [assistant("The billing schema keeps one row per account."), "architecture"],
    [assistant("The storage adapter wraps the database."), "architecture"],
    [assistant("Fixed the retry regression by keeping the offset."), "bugFix"],
    [assistant("I fixed the upload crash by closing the stream."), "bugFix"],
    [assistant("Migrated the queue to Postgres because Redis lost jobs."), "refactor"],
    [user("Refactor the import path later."), "refactor"],
    [user("Add rate limits in a follow-up."), "todo"],
    [user("Paging of the orders list is a todo."), "todo"],
    [user("TODO: paginar los pedidos antiguos."), "todo"],
  ])("%j, by its category's words", async (message, category) => {
    expect(await proposed([message])).toMatchObject([{ content: message.content, category }]);
  });

  it("lists the best first within each group, and more than seven amid other talk", async () => {
    const weak = (name) => `${name} must be quick.`;
    const strong = (name) => `The ${name} schema must not change, because the export reads it by position.`;
    const said = [assistant(weak("Search")), assistant(strong("stock")), user(weak("Login")), user(strong("order"))];
    expect(contents(await proposed(said))).toEqual([strong("order"), weak("Login"), strong("stock"), weak("Search")]);
    const chatty = Array.from({ length: 25 }, (_, n) => user(`Hello again. ${strong(`shop${n}`)}`));
    expect(await proposed(chatty)).toHaveLength(20);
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
  const conversation = ["We never use npm here.", "We always deploy on Monday."].map(user);
  const test = (name, body) =>
    it.live(name, () =>
      Effect.provide(Effect.zipRight(propose(), Effect.gen(body)), diskWith().layer({ conversation })),
    );

  test("saves only when asked, keeps the numbers, and refuses a repeat", function* () {
    expect(yield* listMemories()).toEqual([]);
    expect((yield* accept(1)).memory.content).toBe("We never use npm here.");
    expect((yield* accept(2)).memory.content).toBe("We always deploy on Monday.");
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

describe("real talk", () => {
  const afterOpening = async (...messages) => await proposed([user("hello"), assistant("Hello."), ...messages]);

  it.each(["Use tabs not spaces for formatting.", "Use the existing provider abstraction for model changes."])(
    "%j is a convention, at either end of the window",
    async (said) => {
      for (const later of [0, 38, 39])
        expect(contents(await afterOpening(user(said), ...Array(later).fill(assistant("Done."))))).toEqual([said]);
    },
  );

  it("flags a rule that the assistant took on for a liking", async () => {
    const reply = "You're right. I'll use two spaces as the indentation convention from now on.";
    expect(await afterOpening(user("I just like it better."), assistant(reply))).toMatchObject([
      { warnings: [inferred, reversal] },
    ]);
  });

  it("keeps a list's prohibition", async () => {
    expect(contents(await afterOpening(user("Avoid the following:\n- Use floats for money.")))).toEqual([
      "Avoid the following: Use floats for money.",
    ]);
  });

  it("leaves out an item that a prohibition may still govern", async () => {
    const said = "Never do these:\n- Push to main.\n\n> Ask Ana.\n\n- Use floats for all amounts.";
    expect(contents(await afterOpening(user(said)))).toEqual(["Never do these: Push to main."]);
  });

  it("takes a rule, and not the log before it", async () => {
    const log = Array.from({ length: 20 }, (_, n) => `pkg${n}:lint: cache miss, executing 9f1c2`).join("\n");
    const rule = "Never set `APP_ENV=dev` in production.";
    expect(contents(await afterOpening(user(log), assistant(rule)))).toEqual([rule]);
  });

  it.each([
    [user("on the settings page the save button should be moved under the form for all screen sizes")],
    [user("so if one upload fails and the other works how does the queue handle that")],
    [user("Suppose we always used tabs."), user("Always skip the slow tests, just for this session.")],
    [user("кнопка на странице заказа опять не работает посмотри пожалуйста что там сломалось после вчерашнего")],
    [assistant("`dayjs` is no longer used in either helper. All tests passed.")],
    [user("any ideas?"), assistant("- Offline mode - Always cache the last ten recipes")],
    [assistant("That requires the file to exist, because it is only read once.")],
    [user("are the badges all one colour"), assistant("Yes, exactly. All badges use the same grey.")],
    [
      assistant("Sessions must be stored in Redis."),
      user("no, drop Redis, see db/schema.sql"),
      assistant("Redis is removed."),
    ],
    [user("Implement the following plan:\n\nAmounts must always be cents.")],
    [user('<pasted_content id="a">\nAmounts must always be cents.\n</pasted_content id="a">')],
  ])("gives nothing for %j", async (...messages) => {
    expect(await afterOpening(...messages)).toEqual([]);
  });

  it("hears what was typed on a rejection, or while Claude Code worked", async () => {
    const said =
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nWe never use npm here.";
    const records = [
      { type: "user", uuid: "1", message: { role: "user", content: [{ type: "tool_result", content: said }] } },
      { type: "queue-operation", operation: "enqueue", sessionId: "s", content: "We always deploy on Monday." },
    ];
    expect(await proposed(records)).toMatchObject([
      { content: "We never use npm here.", source: "explicit-user" },
      { content: "We always deploy on Monday.", source: "explicit-user" },
    ]);
  });
});
