import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Random from "effect/Random";
import { type ArgumentType, wrongArgument } from "../../schema/arguments.js";
import { type BadUsage, usage } from "../../schema/errors.js";
import { makeLedger } from "../../schema/recall/ledger.js";
import type { Action } from "../../schema/recall/recall.js";
import type { SentLog, TurnNote } from "../../schema/recall/sent.js";
import { nanocoderAction } from "../../schema/recall/tool-calls.js";
import { hashOf } from "../../schema/text/hash.js";
import type { Reading } from "../../services/capabilities.js";
import { chatInput, Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { forgetSent, recallForToolCall, recallForTurn } from "./conversation.js";
import { type Delivery, noDelivery } from "./deliver.js";
import { holdCommand } from "./hold.js";
import type { ContextSection, RecallError, SystemPrompt } from "./recall.js";
import { folderAfter, otherRepositoryNotices } from "./recall-action.js";

/** One conversation of a host. No call fails: on trouble the host is warned, and nothing is added. */
export interface MemoryConversation {
  /** Begins a turn. What it adds counts as sent for this turn only, since the next turn has a new system prompt. */
  readonly appendProjectContext: (systemPrompt: string, prompt: string) => Effect.Effect<SystemPrompt>;
  /** Begins a turn, for a host that puts the block in the person's message, where it stays. */
  readonly buildProjectContextSection: (prompt: string) => Effect.Effect<ContextSection>;
  /** Before one of Nanocoder's tools runs. If there is a block, do not run the tool, and give the model the block as its result. */
  readonly beforeToolCall: (name: string, args: unknown) => Effect.Effect<ActionContext>;
  readonly beforeAction: (action: Action) => Effect.Effect<ActionContext>;
  /** Takes one of Nanocoder's tools by name. Append the block to the tool's result. */
  readonly afterToolCall: (name: string, args: unknown) => Effect.Effect<ActionContext>;
  readonly afterAction: (action: Action) => Effect.Effect<ActionContext>;
  /** Call this after a compaction or a clear, so that memories are sent again. */
  readonly forget: () => Effect.Effect<void>;
}

export interface ActionContext {
  /** The `## Project Context` block, or "". */
  readonly block: string;
  readonly memoryCount: number;
}

const logInMemory = (conversation: string): SentLog => {
  let ledger = makeLedger();
  let note: TurnNote = { promptScores: {}, wanted: [] };
  return {
    who: { agent: "library", conversation },
    resendAfter: undefined,
    read: Effect.sync(() => ledger.sent()),
    record: (event) => Effect.sync(() => void ledger.apply(event)),
    claim: (claim) => Effect.sync(() => new Set(ledger.apply(claim))),
    turn: Effect.sync(() => note),
    noteTurn: (next) =>
      Effect.sync(() => {
        note = next;
      }),
    forget: Effect.sync(() => {
      ledger = makeLedger();
    }),
  };
};

const checkArguments = (
  args: ReadonlyArray<unknown>,
  ...types: ReadonlyArray<ArgumentType>
): Either.Either<void, BadUsage> => {
  const message = wrongArgument(args, types);
  return message === undefined ? Either.void : usage(message);
};

/** Gives a host what the hook gives an agent: recall on prompts and actions, each memory once, and withdrawals. */
export const startConversation = Effect.fn("startConversation")(function* (): Effect.fn.Return<
  MemoryConversation,
  never,
  Reading
> {
  const context = yield* Effect.context<Reading>();
  const { warn } = yield* Notifier;
  const log = logInMemory(hashOf(String(yield* Random.next), 8));
  // A host may run tool calls side by side, and each must see what the others have spent.
  const oneAtATime = (yield* Effect.makeSemaphore(1)).withPermits(1);

  const safely = (program: () => Effect.Effect<Delivery, RecallError, Reading>): Effect.Effect<ActionContext> =>
    Effect.suspend(program).pipe(
      oneAtATime,
      Effect.provideService(Input, chatInput("/memory")),
      Effect.provide(context),
      Effect.catchAllCause((cause) =>
        Effect.as(warn(Cause.prettyErrors(cause).map(({ message }) => message)), noDelivery),
      ),
      Effect.map(({ block, memoryCount }) => ({ block, memoryCount })),
    );

  // Nanocoder's tools take paths from where its last command left the shell.
  let shellFolder = ".";
  const afterTool = Effect.fnUntraced(function* (name: string, args: unknown) {
    const action = yield* nanocoderAction(name, args, shellFolder);
    shellFolder = (action && (yield* folderAfter(action))) ?? shellFolder;
    return yield* recallOn(action);
  });

  const beginTurn = (prompt: string, forTurn: boolean): Effect.Effect<ActionContext> =>
    safely(() => Effect.zipRight(checkArguments([prompt], "text"), recallForTurn(log, prompt, { forTurn })));

  const recallOn = (action: Action | undefined): Effect.Effect<Delivery, RecallError, Reading> =>
    action === undefined
      ? Effect.succeed(noDelivery)
      : Effect.zipLeft(recallForToolCall(log, action), Effect.flatMap(otherRepositoryNotices(action), warn));

  return {
    appendProjectContext: (systemPrompt, prompt) =>
      Effect.map(beginTurn(prompt, true), ({ block, memoryCount }) => ({
        systemPrompt: [systemPrompt, block].filter(Boolean).join("\n\n"),
        memoryCount,
      })),
    buildProjectContextSection: (prompt) =>
      Effect.map(beginTurn(prompt, false), ({ block, memoryCount }) => ({ content: block, memoryCount })),
    beforeToolCall: (name, args) =>
      safely(() =>
        Effect.flatMap(nanocoderAction(name, args, shellFolder), (action) => holdCommand(log, action ?? {})),
      ),
    beforeAction: (action) =>
      safely(() => Effect.flatMap(checkArguments([action], "object"), () => holdCommand(log, action))),
    afterToolCall: (name, args) => safely(() => afterTool(name, args)),
    afterAction: (action) => safely(() => Effect.flatMap(checkArguments([action], "object"), () => recallOn(action))),
    forget: () => oneAtATime(forgetSent(log)),
  } satisfies MemoryConversation;
});
