import { describe, expect, it } from "@effect/vitest";
import { Effect } from "effect";
import fc from "fast-check";
import { estimateTokenCount } from "tokenx";
import { appendProjectContext, recall } from "../../../src/index.js";
import { keywordsOf } from "../../../src/schema/memory/keywords.js";
import { contents, diskWith, record, storePath } from "../../support/records.js";
import { runs } from "../../support/sweeps.js";

const recalled = (memories, prompt, options = {}) =>
  Effect.runPromise(Effect.provide(recall(prompt, options), diskWith(memories).layer()));
const filler = (count) => Array.from({ length: count }, (_, at) => `filler${at}x`).join(" ");
const clerk = "The auth module uses Clerk and avoids middleware in the edge runtime.";

describe("keywords", () => {
  it.each([
    ["parseHTTPResponse src/db/user_ids.ts", "parse http response src db user ids ts"],
    ["C++ C# S3 e2e OAuth2 URLs K8S", "c++ c# s3 e2e o auth2 urls k8s"],
    ["Thanks, what doesn't this project's API do?", "api"],
    ["getAll()", "getall"],
  ])("of %j", (text, expected) => {
    expect(
      keywordsOf(text)
        .map(({ word }) => word)
        .join(" "),
    ).toBe(expected);
  });
});

it.each([
  ...["coding style", "codingStyle", "coding-style", "codingstyle"].map((prompt) => ["codingStyle", prompt]),
  ...["todo", "show the TODOs list"].map((prompt) => ["todo", prompt]),
  ["bugFix", "bug-fix"],
  ["architecture", "architecture"],
  ["refactor", "refactoring"],
])("recalls the category %s for %j", async (category, prompt) => {
  expect((await recalled([record(1, "Use tabs", { category })], prompt)).memories).toHaveLength(1);
});

describe.each(["strict", "adaptive"])("%s matching", (matching) => {
  it.each([
    [clerk, "auth"],
    [clerk, "fix auth"],
    ["Failed streams are retried twice.", "retrying a stream"],
    ["All app state lives in useAppState.", "app state"],
    ["Limits come from rateLimit.", "ratelimit"],
    ["CI runs on github.", "GitHub"],
    ["Dates carry a timezone.", "time zone"],
    ["The file name is hashed.", "filenames"],
    ["TODO: drop the exporter.", "todo"],
    ["We use no DI container.", "DI"],
    ["支付回调必须校验签名", "支付回调"],
    ["請求書はS3に保存する", "請求書"],
    ["請求書はS3に保存する", "S3"],
    ["ｷｬｯｼｭはＲｅｄｉｓ", "キャッシュ"],
    ["Кэш хранится в Redis", "кэш"],
    ["Миграции запускаются вручную", "миграция"],
    ["결제는 서버에서 처리한다", "결제를"],
    ["Ödemeler her gece işlenir", "ödeme"],
    ["ฐานข้อมูลสำรองทุกคืน", "ฐานข้อมูล"],
    ["भुगतान रात में होता है", "भुगतान"],
    ["The cafe\u0301 menu is cached.", "CAFÉ"],
  ])("recalls %j for %j", async (memory, prompt) => {
    expect(contents((await recalled([memory, "Billing is nightly."], prompt, { matching })).memories)).toEqual([
      memory,
    ]);
  });

  it("tells C++ from C#", async () => {
    const { memories } = await recalled(["The codec is written in C++.", "Billing is C#."], "C++", { matching });
    expect(contents(memories)).toEqual(["The codec is written in C++."]);
  });

  it.each(["ok", "run it", "what does this project do?", "", `auth ${filler(29)}`])(
    "is quiet for %j",
    async (prompt) => {
      expect((await recalled([clerk, "This project is ok with it."], prompt, { matching })).block).toBe("");
    },
  );
});

describe("the strict rule", () => {
  it.each([
    [`auth ${filler(1)}`, true],
    [`auth ${filler(2)}`, false],
    [`auth clerk ${filler(18)}`, true],
    [`auth clerk ${filler(19)}`, false],
    [`auth auth auth ${filler(2)}`, false],
    [`bugfix ${filler(9)}`, true],
    [`bugfix ${filler(10)}`, false],
    [`bug fixes ${filler(18)}`, true],
    [`bug ${filler(2)}`, false],
    ["coding style", false],
  ])("for %j gives %s", async (prompt, kept) => {
    expect((await recalled([record(1, clerk, { category: "bugFix" })], prompt)).memories).toHaveLength(kept ? 1 : 0);
  });

  it("orders by rarity, then by recency", async () => {
    const { memories } = await recalled(["kafka alpha", "redis alpha", "redis gamma"], "redis kafka");
    expect(contents(memories)).toEqual(["kafka alpha", "redis gamma", "redis alpha"]);
  });
});

describe("the block", () => {
  it("has one clean line a memory, in a fence that they cannot close", async () => {
    const { block } = await recalled(["- Fence docs\n  with ```` \u001b[2Jticks\u202e"], "fence docs");
    expect(block).toBe("## Project Context\n\n`````\n- Fence docs with ```` ticks\n`````");
  });

  it("skips what does not fit, but considers no more than the limit", async () => {
    const long = Array.from({ length: 8 }, (_, at) => `kafka broker lag ${filler(150 + at)}`);
    const memories = [...long, "kafka broker"];
    expect(contents((await recalled(memories, "kafka broker lag", { limit: 9 })).memories)).toEqual(["kafka broker"]);
    expect((await recalled(memories, "kafka broker lag")).memories).toEqual([]);
  });

  it("stays within the budget by both counts", () => {
    const piece = fc.constantFrom(
      "word",
      "請求書は保存する。",
      "`".repeat(900),
      "```",
      "a/b.ts",
      "12345",
      "кэш",
      "\n",
      "🙂",
    );
    const memory = fc.array(piece, { maxLength: 30 }).map((pieces) => `kafka ${pieces.join(" ")}`);
    return fc.assert(
      fc.asyncProperty(
        fc.array(memory, { maxLength: 8 }),
        fc.integer({ min: 40, max: 900 }),
        async (memories, budget) => {
          const { block, tokens } = await recalled(memories, "kafka", { budget });
          expect(tokens).toBe(Math.max(Math.ceil(block.length / 4), estimateTokenCount(block)));
          expect(tokens).toBeLessThanOrEqual(budget);
        },
      ),
      { seed: 1, numRuns: runs(100) },
    );
  });
});

describe("appendProjectContext", () => {
  it.effect("appends the block, counts it and gives the notice", () =>
    Effect.gen(function* () {
      const notices = [];
      const layer = diskWith([clerk]).layer({ onNotice: (text) => notices.push(text) });
      expect(yield* Effect.provide(appendProjectContext("System.", "auth"), layer)).toEqual({
        systemPrompt: `System.\n\n## Project Context\n\n\`\`\`\n- ${clerk}\n\`\`\``,
        memoryCount: 1,
      });
      expect(notices).toEqual(["Recalling 1 project memory..."]);
    }),
  );

  it.effect("leaves the prompt alone when recall fails, and warns once", () =>
    Effect.gen(function* () {
      const disk = diskWith();
      disk.write(`${storePath}/in-a-folder`, "");
      const warnings = [];
      const layer = disk.layer({ onWarning: (text) => warnings.push(text) });
      for (const prompt of ["auth", "auth", "é".repeat(2_100_000)]) {
        expect(yield* Effect.provide(appendProjectContext("System.", prompt), layer)).toEqual({
          systemPrompt: "System.",
          memoryCount: 0,
        });
      }
      expect(warnings).toEqual([expect.stringContaining(storePath), expect.stringContaining("over 4 MB")]);
    }),
  );
});
