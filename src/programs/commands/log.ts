import * as Effect from "effect/Effect";
import { usage } from "../../schema/errors.js";
import type { ShortId } from "../../schema/memory/ids.js";
import type { Logged } from "../../schema/outcomes.js";
import { textHash } from "../../schema/recall/sent.js";
import { oneLine, truncate } from "../../schema/text/text.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import { Pools } from "../../services/Pools.js";
import { displayOptions, knownMemories } from "../memories/pools.js";
import { type ChatCommand, command, noArgs, valued } from "./command.js";
import { type Item, okReport } from "./reports.js";

/** The latest things that agents were given in this project, oldest first. */
const readLog = Effect.fn("readLog")(function* (
  count: number,
): Effect.fn.Return<ReadonlyArray<Logged>, never, MemoryStore | Pools> {
  const pools = yield* Pools;
  const known = yield* knownMemories;
  return (yield* pools.useLog.read("project")).slice(-count).map(({ given, leftOut, ...entry }) => ({
    ...entry,
    ...(leftOut && {
      leftOut: leftOut.map((id) => {
        const found = known.find((memory) => memory.id === id);
        return { id, ...(found && { content: found.content }) };
      }),
    }),
    memories: given.map(({ id, text, content }) => {
      const found = known.find((memory) => memory.id === id && textHash(memory) === text);
      return { id, ...((found ?? content) && { content: found?.content ?? content }) };
    }),
  }));
});

const maxLeftOutShown = 5;

const rowsOf = (memories: Logged["memories"], shortId: ShortId): ReadonlyArray<string> =>
  memories.map(
    ({ id, content = "(its text is no longer stored)" }) => `${shortId(id)}  ${truncate(oneLine(content), 100)}`,
  );

const itemOf = (
  { time, agent, conversation, event, file, memories, leftOut = [] }: Logged,
  shortId: ShortId,
): Item => ({
  label: oneLine(time.replace(/\.\d+Z$/, "Z")),
  tags: [agent, conversation].map(oneLine),
  text: oneLine(`${event} ${file ?? ""}`),
  notes: [
    ...rowsOf(memories, shortId),
    ...rowsOf(leftOut.slice(0, maxLeftOutShown), shortId).map((row) => `left out: ${row}`),
    ...(leftOut.length > maxLeftOutShown
      ? [`left out: ${leftOut.length - maxLeftOutShown} more, which log --json lists`]
      : []),
  ],
});

export const logCommand: ChatCommand = command({
  name: "log",
  args: noArgs,
  summary: "Show what was sent to agents, when, and for what",
  example: "log -n 50",
  options: { number: valued("N", "How many events to show (20)", { short: "n" }) },
  run: ({ option }) =>
    Effect.gen(function* () {
      const count = option("number") ?? "20";
      return /^0*[1-9]\d*$/.test(count)
        ? ({ _tag: "Logged", entries: yield* readLog(Number(count)) } as const)
        : yield* usage("-n takes a whole number from 1.");
    }),
  json: ({ entries }) => entries,
  report: ({ entries }) =>
    Effect.map(displayOptions, ({ shortId }) =>
      entries.length === 0
        ? okReport("No agent has been sent a memory here yet. Check the connection with: nanocoder-memory status")
        : okReport(...entries.map((entry) => itemOf(entry, shortId))),
    ),
});
