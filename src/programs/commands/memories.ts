import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type BadUsage, usage } from "../../schema/errors.js";
import { categories } from "../../schema/memory.js";
import type { Outcome } from "../../schema/outcomes.js";
import { earlierPoolWarning } from "../../schema/project.js";
import { parseJson } from "../../schema/text/json.js";
import type { Reading } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import type { Pools } from "../../services/Pools.js";
import { clearPool, deleteMemory } from "../memories/delete.js";
import { confirmMemory, editMemory } from "../memories/edit.js";
import { exportPool } from "../memories/export.js";
import { importInto } from "../memories/import.js";
import { listMemories } from "../memories/list.js";
import { displayOptions, ownPool, projectMemories } from "../memories/pools.js";
import { remember } from "../memories/remember.js";
import { restoreMemory } from "../memories/restore.js";
import { unfollowedHints } from "../recall/team-news.js";
import { type ChatCommand, type Command, command, flag, noArgs, repeated, takes, valued } from "./command.js";
import { listReport, okReport, type Report, reportOf } from "./reports.js";
import { parseSwitch } from "./split-options.js";

const category = valued("NAME", categories.join(" "), {
  short: "c",
  choices: categories,
});
const pin = flag("Send it in every conversation, whatever the work");

const globalOption = flag("Your global memories, which every project recalls");
const privateOption = flag("Keep it out of share and export");
const allowSecret = flag("Store text that looks like a credential");
const purge = flag("Remove the text from every file, the trash included");

const cueOptions = {
  path: repeated("GLOB", "Send it when the agent touches these files (repeatable)", { mayBeEmpty: true }),
  when: repeated("WORDS", "More keywords. In edit, they replace the old ones", { mayBeEmpty: true }),
  before: repeated("COMMAND", "Hold this command once, to send it first (repeatable)", { mayBeEmpty: true }),
};

export const outcomeReport = (outcome: Outcome): Effect.Effect<Report, never, MemoryStore | Pools> =>
  Effect.map(displayOptions, (display) => reportOf(outcome, display));

/** A shell turns an unquoted glob into several words, and all but the first would be saved as the text's opening. */
const checkGlobWasQuoted = (
  globs: ReadonlyArray<string> | undefined,
  words: ReadonlyArray<string>,
): Either.Either<void, BadUsage> => {
  const looksLikePath = (word: string): boolean => /^\S*[./]\w\S*$/.test(word);
  const leading = words.slice(0, -1);
  return globs !== undefined && leading.length > 0 && leading.every(looksLikePath) && /\s/.test(words.at(-1) ?? "")
    ? usage("The shell seems to have expanded the glob. Put it in quotes, as in: --path 'src/*.ts'")
    : Either.void;
};

const savedReport = (outcome: Outcome, isGlobal: boolean): Effect.Effect<Report, never, Reading> =>
  Effect.map(outcomeReport(outcome), (report) =>
    isGlobal && report.ok ? { ...report, rows: [...report.rows, "It is global: every project recalls it."] } : report,
  );

export const rememberCommand: ChatCommand = command({
  name: "remember",
  args: takes("TEXT...", 1),
  textAfter: 0,
  summary: "Save a fact about this project",
  note: 'A TEXT of "-" reads standard input.',
  example: `remember --path 'ledger/**' "Amounts are whole cents."`,
  options: {
    category,
    ...cueOptions,
    pin,
    private: privateOption,
    global: globalOption,
    team: flag("Save it for the team, in .agents/memory/"),
    "allow-secret": allowSecret,
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const input = yield* Input;
      yield* checkGlobWasQuoted(option("path"), words);
      const text = yield* input.text(words);
      return yield* remember(text, {
        category: option("category"),
        paths: option("path"),
        when: option("when"),
        before: option("before"),
        pin: option("pin"),
        private: option("private"),
        global: option("global"),
        team: option("team"),
        allowSecret: option("allow-secret"),
      });
    }),
  report: (outcome, { option }) => savedReport(outcome, option("global")),
});

const filters = ["stale", "deleted", "pinned", "unused"] as const;

export const listCommand: ChatCommand = command({
  name: "list",
  alias: "ls",
  args: takes("[WORDS...]", 0),
  summary: "List the memories, or those that hold some words",
  example: "list -c architecture auth",
  options: {
    category,
    stale: flag("Only memories whose files or notes have changed or gone"),
    deleted: flag("Show the trash instead"),
    global: globalOption,
    team: flag("Only the team's memories"),
    pinned: flag("Only pinned memories"),
    unused: flag("Only memories that no agent has been sent"),
    sort: valued("ORDER", "saved (the default), or used for the last used first", { choices: ["saved", "used"] }),
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const sort = option("sort") ?? "saved";
      if (sort !== "saved" && sort !== "used") return yield* usage("--sort takes saved or used.");
      const chosen = Object.fromEntries(([...filters, "global", "team"] as const).map((name) => [name, option(name)]));
      const memories = yield* listMemories({ ...chosen, sort, category: option("category"), search: words.join(" ") });
      return { _tag: "Listed", memories } as const;
    }),
  json: ({ memories }) => memories,
  report: ({ memories }, { option, words }) =>
    Effect.gen(function* () {
      const store = yield* MemoryStore;
      const isFiltered = words.length > 0 || option("category") !== undefined || filters.some((name) => option(name));
      const kind = option("global") ? "global" : option("team") ? "team" : "project";
      const empty = isFiltered ? "No memories match." : `No ${kind} memories saved.`;
      const report = listReport(memories, empty, (yield* displayOptions).shortId);
      if (kind !== "project") return report;
      const hints = memories.length === 0 && !isFiltered ? yield* unfollowedHints : [];
      const warnings = (yield* store.earlierPools).map(earlierPoolWarning);
      return { ...report, rows: [...report.rows, ...hints], warnings };
    }),
});

export const editCommand: ChatCommand = command({
  name: "edit",
  args: takes("ID [TEXT...]", 1),
  textAfter: 1,
  summary: "Change a memory's text, category, cues or pin",
  example: 'edit 18d51c0d "Deploys go to us-east-2."',
  options: {
    category,
    ...cueOptions,
    pin,
    unpin: flag("Recall it by keyword again"),
    private: privateOption,
    shared: flag("Undo --private. This does not share it"),
    global: flag("Make it global, so that every project recalls it"),
    "allow-secret": allowSecret,
  },
  run: ({ option, words: [id = "", ...words] }) =>
    Effect.gen(function* () {
      const input = yield* Input;
      yield* checkGlobWasQuoted(option("path"), words);
      return yield* editMemory(id, {
        pin: yield* parseSwitch({ pin: option("pin"), unpin: option("unpin") }),
        private: yield* parseSwitch({ private: option("private"), shared: option("shared") }),
        global: option("global"),
        text: words.length === 0 ? undefined : yield* input.text(words),
        category: option("category"),
        paths: option("path"),
        when: option("when"),
        before: option("before"),
        allowSecret: option("allow-secret"),
      });
    }),
  report: (outcome, { option }) => savedReport(outcome, option("global")),
});

export const confirmCommand: ChatCommand = command({
  name: "confirm",
  args: takes("ID...", 0),
  summary: "Say that a memory still holds after its files changed",
  example: "confirm 18d51c0d",
  options: {},
  run: ({ words }) => confirmMemory(words),
  report: outcomeReport,
});

export const deleteCommand: ChatCommand = command({
  name: "delete",
  alias: "rm",
  args: takes("ID...", 0),
  summary: "Move memories to the trash",
  example: "delete 18d51c0d",
  options: { purge, "saved-at": repeated("TIME", "Undo an accept. Give the time that it printed") },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const times = option("saved-at");
      const batch = times ? (yield* projectMemories).memories.filter(({ timestamp }) => times.includes(timestamp)) : [];
      if (times && batch.length === 0) return yield* usage("No memory was saved at that time.");
      return yield* deleteMemory([...words, ...batch.map(({ id }) => id)], { purge: option("purge") });
    }),
  report: outcomeReport,
});

export const clearCommand: ChatCommand = command({
  name: "clear",
  args: noArgs,
  summary: "Move all of this project's memories to the trash",
  example: "clear",
  options: { purge, global: flag("Clear your global memories instead") },
  run: ({ option }) => Effect.flatMap(ownPool(option("global")), (pool) => clearPool(pool, option("purge"))),
  report: (outcome, { option }) =>
    Effect.map(outcomeReport(outcome), (report) =>
      option("global") ? { ...report, rows: report.rows.with(0, "Cleared global memories.") } : report,
    ),
});

export const restoreCommand: ChatCommand = command({
  name: "restore",
  args: takes("[ID...]", 0),
  summary: "Bring back from the trash, or undo the last removal or edit",
  example: "restore 18d51c0d",
  options: {},
  run: ({ words }) => restoreMemory(words),
  report: outcomeReport,
});

export const exportCommand: Command = command({
  name: "export",
  args: noArgs,
  summary: "Print the memories as stable JSON, or as Markdown with cues",
  example: "export > project-memory.json",
  options: {
    format: valued("FORMAT", "json (the default) or markdown", { choices: ["json", "markdown"] }),
    global: globalOption,
  },
  run: ({ option, isJson }) =>
    Effect.gen(function* () {
      const format = option("format") ?? "json";
      if (format === "json" || (format === "markdown" && !isJson))
        return yield* exportPool(yield* ownPool(option("global")), format);
      return yield* usage("--format takes json or markdown, and only json together with --json.");
    }),
  json: parseJson,
  report: (text) => Effect.succeed({ ...okReport(text), isVerbatim: true }),
});

export const importCommand: Command = command({
  name: "import",
  args: takes("FILE", 1, 1),
  summary: "Merge an export, or another pool's file",
  example: "import project-memory.json",
  options: { global: globalOption, "allow-secret": allowSecret },
  run: ({ option, words: [name = ""] }) =>
    Effect.gen(function* () {
      const input = yield* Input;
      const bytes = yield* input.bytes(name);
      return yield* importInto(yield* ownPool(option("global")), bytes, {
        allowSecret: option("allow-secret"),
        name,
      });
    }),
  report: outcomeReport,
});
