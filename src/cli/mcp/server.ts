import { type CallToolResult, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { core } from "../../layers/hosts/core.js";
import { layerBlockingFiles, layerNode } from "../../layers/platform/node.js";
import { layerCallbacks } from "../../layers/platform/notifier.js";
import { layerProposals, listInMemory } from "../../layers/proposer/proposals.js";
import { requireEnabled } from "../../programs/memories/settings.js";
import { binaryName } from "../../schema/agents.js";
import type { MemoryError } from "../../schema/errors.js";
import type { Cues } from "../../schema/memory.js";
import { proposalLimits } from "../../schema/proposals.js";
import { agentRequests, worthSuggesting } from "../../schema/requests.js";
import { printable } from "../../schema/text/text.js";
import { type ToolInput, toolInputs } from "../../schema/tool-inputs.js";
import type { Reading } from "../../services/capabilities.js";
import type { Platform } from "../../services/Platform.js";
import { Proposals } from "../../services/Proposals.js";
import { version } from "../version.js";
import { makeSuggestTool } from "./suggest.js";
import { inProject, listTool, recallTool, suggestCuesTool, type Tool, textResult } from "./tools.js";

export type ServerRuntime = ManagedRuntime.ManagedRuntime<Reading | Proposals | Platform, never>;

/** One runtime for the life of the server, so that the store is read and indexed only when it changes. */
export const serverRuntime = (folder: string): ServerRuntime =>
  ManagedRuntime.make(
    Layer.provideMerge(
      layerProposals(listInMemory()),
      core(layerNode(folder, layerBlockingFiles), layerCallbacks(undefined, console.error)),
    ),
  );

const instructions =
  "Memories that the person saved about this repository. Call recall_memories before you work in an area that is new to you. Right after the person corrects you or states a lasting rule, call suggest_memory with the rule and its cues, and they will decide whether to save it. Otherwise suggest seldom.";

const inputOf = <A>({ jsonSchema }: ToolInput<A>) => fromJsonSchema<A>(jsonSchema);

type Words = string | ReadonlyArray<string> | undefined;

const asCues = ({ paths = [], when = [], before = [] }: { paths?: Words; when?: Words; before?: Words }): Cues => ({
  paths: Arr.ensure(paths),
  when: Arr.ensure(when),
  before: Arr.ensure(before),
});

export const memoryServer = (runtime: ServerRuntime): McpServer => {
  const answer = <Result>(
    tool: Effect.Effect<Result, MemoryError, Effect.Effect.Context<Tool>>,
  ): Promise<Result | CallToolResult> =>
    runtime.runPromise(
      Effect.catchAll(Effect.zipRight(requireEnabled, tool), ({ message }) =>
        Effect.succeed({ ...textResult(printable(message)), isError: true }),
      ),
    );
  const run = (tool: Tool): Promise<CallToolResult> => answer(Effect.map(tool, textResult));

  const server = new McpServer({ name: binaryName, version }, { instructions });
  const suggestTool = makeSuggestTool(server);
  const readOnly = { readOnlyHint: true, openWorldHint: false };
  const onlySuggests = { destructiveHint: false, idempotentHint: true, openWorldHint: false };
  server.registerTool(
    "recall_memories",
    {
      description: "Find memories about this project (decisions, conventions, known issues) by keyword.",
      inputSchema: inputOf(toolInputs.recall),
      annotations: readOnly,
    },
    ({ query }) => run(recallTool(query)),
  );
  server.registerTool(
    "list_memories",
    {
      description: "List all memories about this project, a page at a time.",
      inputSchema: inputOf(toolInputs.list),
      annotations: readOnly,
    },
    ({ page = 1, without_cues = false }) => run(inProject(listTool(page, without_cues))),
  );
  server.registerTool(
    "suggest_memory",
    {
      description: `Suggest a durable, self-contained memory about this project, with the cues under which it will be needed. It is not saved unless the person accepts it. ${worthSuggesting}`,
      inputSchema: inputOf(toolInputs.suggest),
      annotations: onlySuggests,
    },
    ({ content, category, replaces, ...cues }, context) => {
      const options = { ...asCues(cues), category: category || undefined, replaces: replaces?.trim() || undefined };
      return answer(inProject(suggestTool(content, options, context)));
    },
  );
  server.registerTool(
    "suggest_cues",
    {
      description: `Suggest cues for up to ${proposalLimits.cueSuggestions} memories in one call. Nothing is saved unless the person accepts.`,
      inputSchema: inputOf(toolInputs.suggestCues),
      annotations: onlySuggests,
    },
    ({ cues }) => run(suggestCuesTool(cues.map((one) => ({ id: one.id, ...asCues(one) })))),
  );
  for (const [name, { summary, text }] of Object.entries(agentRequests)) {
    server.registerPrompt(name, { description: summary }, async () => {
      if (name === "suggest")
        await runtime.runPromise(Effect.ignore(Effect.flatMap(Proposals, ({ invite }) => invite)));
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    });
  }
  return server;
};
