import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { poolName } from "../../../scripts/pool-name.mjs";
import { recall, runSlashCommand, startConversation } from "../../../src/index.js";
import { diskWith, record } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const cents = record(1, "Amounts are whole cents.", { paths: ["ledger/**"] });
const legacy = record(2, "Never call legacyFetch.");
const root = "/home/user/repo";

/** Runs a test in a conversation, in a project that has a few files. */
const chatting = (memories, test, files = {}) => {
  const disk = diskWith();
  for (const [path, text] of Object.entries({ "ledger/sum.go": "", "web/app.ts": "", ...files }))
    disk.write(`${root}/${path}`, text);
  disk.write(`/home/user/.local/share/nanocoder/memory/${poolName(root)}`, JSON.stringify(memories));
  return Effect.gen(function* () {
    const chat = yield* startConversation();
    yield* test({
      act: (action) => Effect.map(chat.afterAction(action), ({ block }) => block),
      attempt: (command) => Effect.map(chat.beforeAction({ command }), ({ block }) => block),
      prompt: (text) => Effect.map(chat.buildProjectContextSection(text), ({ content }) => content),
    });
  }).pipe(Effect.provide(disk.layer({ cwd: root })));
};

describe("however a file is touched", () => {
  it.effect.each([
    { command: "cd ledger && cat sum.go", cwd: `${root}/ledger` },
    { command: "git -C ledger diff sum.go" },
    { command: "(cd web && ls); cat ledger/sum.go" },
    { command: "cd ~/repo && cat ledger/sum.go", cwd: `${root}/web` },
    { command: "sed -i s/a/b/ ledger/*.go" },
    { command: 'f=ledger/sum.go; sed -n 1,9p "$f"' },
    { command: 'for f in web/app.ts ledger/sum.go; do wc -l "$f"; done' },
    { command: "python3 - <<'PY'\nprint(open('ledger/sum.go').read())\nPY" },
    { command: "git show HEAD:ledger/sum.go" },
  ])("$command brings its memory", (action) =>
    chatting([cents], function* ({ act }) {
      expect(yield* act(action)).toContain(cents.content);
    }),
  );

  it.effect.each(["(cd ledger && true); cat web/app.ts", "cat sum.go", "cat /elsewhere/ledger/sum.go"])(
    "%s brings nothing",
    (command) =>
      chatting([cents], function* ({ act }) {
        expect(yield* act({ command })).toBe("");
      }),
  );

  it.effect("a prompt that mentions the file brings its memory", () =>
    chatting([cents], function* ({ prompt }) {
      expect(yield* prompt("tidy up @ledger/gone.go, and mail me@ledger/sum.go")).toBe("");
      expect(yield* prompt("tidy up @ledger/sum.go")).toContain(cents.content);
    }),
  );
});

describe("a forbidden name or command", () => {
  it.effect("is held before it runs, with no cue", () =>
    chatting([record(1, "Never run `make update-examples`.")], function* ({ attempt }) {
      expect(yield* attempt("make update-examples")).toContain("Never run");
      expect(yield* attempt("make update-examples")).toBe("");
    }),
  );

  it.effect.each([
    ["by a heredoc", { command: "cat > web/new.ts <<'EOF'\nlegacyFetch(url);\nEOF" }],
    ["far into a new file", { files: ["web/new.ts"], edit: `${"let a = 1;\n".repeat(400)}legacyFetch(url);` }],
  ])("is found when it is written %s", ([, action]) =>
    chatting([cents, legacy], function* ({ act }) {
      expect(yield* act(action)).toContain(legacy.content);
    }),
  );

  it.effect("is sent again when it is written 25 prompts later", () =>
    chatting([cents, legacy], function* ({ act, prompt }) {
      const write = act({ files: ["web/app.ts"], edit: "legacyFetch(url);" });
      expect([yield* write, yield* write]).toEqual([expect.stringContaining(legacy.content), ""]);
      for (let turn = 0; turn < 25; turn++) yield* prompt("go on");
      expect(yield* write).toContain(legacy.content);
    }),
  );

  it.effect("goes ahead of memories whose globs are for other folders", () => {
    const elsewhere = ["api", "jobs", "cli"].map((folder, at) =>
      record(at + 1, `In ${folder}, log each \`except Exception\` error.`, { paths: [`${folder}/**`] }),
    );
    const here = record(9, "Show a dialog, rather than swallowing it with `except Exception`.", { paths: ["ui/**"] });
    return chatting([...elsewhere, here], function* ({ act }) {
      const block = yield* act({ files: ["ui/view.py"], edit: "except Exception as error:\n    log(error)" });
      expect(block.split("\n").find((line) => line.startsWith("- "))).toContain(here.content);
    });
  });
});

describe("every part of the work gets its share", () => {
  const rules = (folder, count, from) =>
    Array.from({ length: count }, (_, at) =>
      record(
        from + at,
        `Rule ${folder}${at}: ${"keep each thing in its own place, and say why ".repeat(3)}it is there.`,
        {
          paths: [`${folder}/**`],
        },
      ),
    );
  const countIn = (block, folder) => block.split(`- Rule ${folder}`).length - 1;

  it.effect("each area gets at least three whatever the turn has spent, and a count of the rest", () => {
    const areas = Object.entries({ core: 100, api: 70, db: 40, ui: 40, jobs: 20, cli: 20, tests: 77, docs: 33 });
    const memories = areas.flatMap(([folder, count], at) => rules(folder, count, 1000 * at));
    return chatting(memories, function* ({ act, prompt }) {
      yield* prompt("go on");
      for (const [at, [folder, count]] of areas.entries()) {
        const block = yield* act({ files: [`${folder}/a.py`], edit: at < 2 ? undefined : "pass" });
        expect(countIn(block, folder), folder).toBeGreaterThanOrEqual(3);
        expect(block).toContain(`[${count - countIn(block, folder)} more did not fit. See the list_memories tool.]`);
      }
    });
  });

  it.effect("an area gets its three late in a turn, though the prompt brought one of its memories", () => {
    const folders = ["a", "b", "c", "d", "e", "f"];
    const memories = [cents, ...[...folders, "ledger"].flatMap((folder, at) => rules(folder, 20, 100 * (at + 1)))];
    return chatting(memories, function* ({ act, prompt }) {
      expect(yield* prompt("are amounts whole cents?")).toContain(cents.content);
      for (const folder of folders) yield* act({ files: [`${folder}/a.py`] });
      expect(countIn(yield* act({ files: ["ledger/sum.go"] }), "ledger")).toBeGreaterThanOrEqual(3);
    });
  });

  it.effect("the best three come even if they are long", () => {
    const long = rules("ledger", 5, 1).map((one) => ({ ...one, content: one.content.repeat(5) }));
    return chatting(long, function* ({ act }) {
      expect(countIn(yield* act({ files: ["ledger/sum.go"] }), "ledger")).toBeGreaterThanOrEqual(3);
    });
  });

  it.effect("the log shows what was left out, in the chat too", () =>
    chatting(rules("ledger", 30, 1), function* ({ prompt }) {
      const left = 30 - countIn(yield* prompt("tidy up @ledger/sum.go"), "ledger");
      const { text } = yield* runSlashCommand("/memory log");
      expect(text.match(/left out: \w+ +Rule ledger/g)).toHaveLength(5);
      expect(text).toContain(`left out: ${left - 5} more`);
    }),
  );

  const essay = `Rounding in the ledger is half to even. ${"Each entry keeps its own remainder. ".repeat(100)}`.trim();

  it.effect("a memory too long for the budget comes once, as its opening", () =>
    chatting([record(1, essay, { paths: ["ledger/**"] })], function* ({ act, prompt }) {
      expect(yield* act({ files: ["ledger/sum.go"] })).toMatch(
        /- Rounding in the ledger is half to even\..{0,640}… \[For the rest see the list_memories tool\.\]/,
      );
      expect([yield* act({ files: ["ledger/sum.go"] }), yield* prompt("ledger rounding")]).toEqual(["", ""]);
    }),
  );

  it.effect("a prompt still skips such a memory in a store without cues", () =>
    chatting([record(1, essay)], function* () {
      expect((yield* recall("ledger rounding")).block).toBe("");
    }),
  );
});

describe("through Claude Code's hook", () => {
  const hooked = (memories = [cents]) => {
    const box = sandbox();
    box.write(box.store, JSON.stringify(memories));
    box.write("ledger/sum.go", "package ledger");
    const send = async (fields) => {
      const input = JSON.stringify({ session_id: "one", cwd: box.cwd, ...fields });
      const { hookSpecificOutput, systemMessage = "" } = JSON.parse(
        (await box.run(["hook", "claude"], { input })).stdout || "{}",
      );
      return { context: hookSpecificOutput?.additionalContext ?? "", notice: systemMessage };
    };
    const tool = (tool_name, tool_input, more = {}) =>
      send({ hook_event_name: "PostToolUse", tool_name, tool_input, ...more });
    return { ...box, send, tool, open: (path, more) => tool("Read", { file_path: resolve(box.cwd, path) }, more) };
  };

  it("an MCP tool's edit, and a read through a link, bring the file's memory", async () => {
    const box = hooked();
    const input = { name_path: "Sum", relative_path: "ledger/sum.go", body: "func Sum() {}" };
    expect((await box.tool("mcp__serena__replace_symbol_body", input)).context).toContain(cents.content);
    mkdirSync(join(box.cwd, "web"));
    symlinkSync("../ledger", join(box.cwd, "web/books"));
    expect((await box.open("web/books/sum.go", { session_id: "two" })).context).toContain(cents.content);
  });

  it("what does not fit is to be read in its Markdown file", async () => {
    const box = hooked([]);
    const items = Array.from({ length: 30 }, (_, at) => `- Account ${at} is closed at the end of period ${at}.`);
    box.write("ledger/AGENTS.md", items.join("\n"));
    box.commit();
    await box.run(["team", "on"]);
    expect((await box.open("ledger/sum.go")).context).toMatch(/\[\d+ more did not fit\. See ledger\/AGENTS\.md\.\]/);
  });

  it("a read in a second repository gives one notice, if that has memories", async () => {
    const box = hooked();
    const other = join(box.root, "other");
    box.git("init", "-q", other);
    const read = () => box.open(box.write(join(other, "ledger/sum.go"), ""));
    expect(await read()).toEqual({ context: "", notice: "" });
    await box.run(["remember", "Totals are cached."], { cwd: other });
    expect([await read(), await read()]).toEqual([
      { context: "", notice: expect.stringMatching(/other are not recalled, because/) },
      { context: "", notice: "" },
    ]);
  });

  it.each(["before", "after"])("a fork repeats nothing, and withdraws what is deleted %s it", async (when) => {
    const box = hooked([cents, record(2, "Entries are never changed.", { paths: ["ledger/**"] })]);
    const { context } = await box.open("ledger/sum.go");
    const attachment = { type: "hook_additional_context", content: [context] };
    const transcript_path = box.write("../fork.jsonl", JSON.stringify({ type: "attachment", uuid: "a", attachment }));
    const fork = { session_id: "two", transcript_path };
    if (when === "before") await box.run(["delete", cents.id]);
    await box.send({ hook_event_name: "SessionStart", source: "fork", ...fork });
    if (when === "after") await box.run(["delete", cents.id]);
    expect((await box.open("ledger/sum.go", fork)).context.match(/^- .*/gm)).toEqual([
      expect.stringMatching(/WITHDRAWN.*whole cents/),
    ]);
    expect((await box.open("ledger/sum.go", fork)).context).toBe("");
  });
});
