import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/server";
import * as Effect from "effect/Effect";
import { pagesOf, plainRow } from "../../programs/commands/layout.js";
import { itemForModel } from "../../programs/commands/reports.js";
import { listMemories } from "../../programs/memories/list.js";
import { displayOptions, staleCopies } from "../../programs/memories/pools.js";
import { suggestCues } from "../../programs/proposals/suggest.js";
import { recall } from "../../programs/recall/recall.js";
import { binaryName } from "../../schema/agents.js";
import { BadUsage, type MemoryError, type ReadError, usage } from "../../schema/errors.js";
import { hasCues } from "../../schema/memory/details.js";
import { counted } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Reading } from "../../services/capabilities.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Machine } from "../../services/Platform.js";
import { Pools } from "../../services/Pools.js";
import type { Proposals } from "../../services/Proposals.js";

/** There is no `WriteAccess` here, so a tool that saved or deleted would not type-check. */
export type Tool = Effect.Effect<string, MemoryError, Reading | Proposals | Machine>;

const connection = randomUUID().slice(0, 8);

/** Some agents start a server in the home folder, whatever project is open. */
const hasNoProject: Effect.Effect<boolean, ReadError, MemoryStore | Machine> = Effect.gen(function* () {
  const store = yield* MemoryStore;
  const { cwd, home } = yield* Machine;
  return (cwd === home || dirname(cwd) === cwd) && (yield* store.read).memories.length === 0;
});

const noProject = `This server was started outside any project, so it has no project memories. The person can run ${binaryName} setup again, or start it as: mcp --project FOLDER`;

/** One block of content, since Nanocoder passes on only the first. */
export const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

export const inProject = <A, R>(
  tool: Effect.Effect<A, MemoryError, R>,
): Effect.Effect<A, MemoryError, R | MemoryStore | Machine> =>
  Effect.flatMap(hasNoProject, (isLost) => (isLost ? usage(noProject) : tool));

export const recallTool = (query: string): Tool =>
  Effect.gen(function* () {
    const pools = yield* Pools;
    const { block, memories } = yield* recall(query);
    yield* pools.useLog.add({ agent: "mcp", conversation: connection, event: "search" }, memories);
    return (
      block || (yield* inProject(Effect.succeed("No project memory matches. Try other keywords, or list_memories.")))
    );
  });

export const listTool = (page: number, withoutCues: boolean): Tool =>
  Effect.gen(function* () {
    const { staleness } = yield* Citations;
    const { shortId } = yield* displayOptions;
    const memories = (yield* listMemories()).filter((memory) => !(withoutCues && hasCues(memory)));
    const staleLines = new Set(yield* staleCopies(memories));
    const rows = yield* Effect.forEach(memories, (memory) =>
      Effect.map(staleness(memory), (found) => plainRow(itemForModel(memory, found, staleLines.has(memory), shortId))),
    );
    if (rows.length === 0) return withoutCues ? "No memory lacks cues." : "No project memories saved.";
    const pages = pagesOf(rows);
    const shown = pages[page - 1];
    if (shown === undefined) return yield* new BadUsage({ message: `page takes 1 to ${pages.length}.` });
    const next = page < pages.length ? ` For more, call again with page ${page + 1}.` : "";
    return [`Page ${page} of ${pages.length}, ${counted(rows.length)} in all.${next}`, ...shown].join("\n");
  });

export const suggestCuesTool = (entries: Parameters<typeof suggestCues>[0]): Tool =>
  Effect.map(suggestCues(entries), ({ count, problems }) =>
    [
      `Suggested cues for ${counted(count)}, and saved nothing. The person will see them when they next run propose.`,
      ...problems,
    ].join("\n"),
  );
