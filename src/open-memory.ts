import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { refusals } from "./layers/hosts/core.js";
import { AcpHost, DaemonHost, PlainHost, SubagentHost, TuiHost } from "./layers/hosts/library.js";
import { asText, registryCommands, runSlashCommand } from "./programs/commands/slash.js";
import { clearMemories, deleteMemory } from "./programs/memories/delete.js";
import { confirmMemory, editMemory } from "./programs/memories/edit.js";
import { exportMemories } from "./programs/memories/export.js";
import { importMemories } from "./programs/memories/import.js";
import { listMemories } from "./programs/memories/list.js";
import { remember } from "./programs/memories/remember.js";
import { restoreMemory } from "./programs/memories/restore.js";
import { cycleSetting, readSettings, setSetting, toggleMemory } from "./programs/memories/settings.js";
import { status } from "./programs/memories/status.js";
import { accept } from "./programs/proposals/accept.js";
import { conversationCleared, discardProposals, propose, proposeFromNotes } from "./programs/proposals/propose.js";
import { appendProjectContext, buildProjectContextSection, explainRecall, recall } from "./programs/recall/recall.js";
import { recallForAction } from "./programs/recall/recall-action.js";
import { type MemoryConversation, startConversation } from "./programs/recall/start-conversation.js";
import { shareMemories } from "./programs/team/share.js";
import { followTeam } from "./programs/team/status.js";
import { type ArgumentType, wrongArgument } from "./schema/arguments.js";
import { BadUsage } from "./schema/errors.js";
import type { AcpOptions, BackgroundOptions, PlainOptions, TuiOptions } from "./schema/host-options.js";
import type { MessageMakers, NanocoderCommand, RegistryCommand } from "./schema/slash.js";
import type { Proposing, Reading, WithServices } from "./services/capabilities.js";

export type HostOptions =
  | ({ readonly host?: "plain" } & PlainOptions)
  | ({ readonly host: "tui" } & TuiOptions)
  | ({ readonly host: "acp" } & AcpOptions)
  | ({ readonly host: "subagent" | "daemon" } & BackgroundOptions);

export type OpenOptions = HostOptions & WithServices;

type Promised<Program> = Program extends (...args: infer Args) => Effect.Effect<infer A, unknown, Proposing>
  ? (...args: Args) => Promise<A>
  : Program extends Effect.Effect<infer A, unknown, Proposing>
    ? () => Promise<A>
    : never;

/** The programs as promises. Outcomes resolve, and errors reject with the tagged error itself. */
export interface ProjectMemory {
  readonly remember: Promised<typeof remember>;
  readonly recall: Promised<typeof recall>;
  readonly appendProjectContext: Promised<typeof appendProjectContext>;
  readonly explainRecall: Promised<typeof explainRecall>;
  readonly deleteMemory: Promised<typeof deleteMemory>;
  readonly clearMemories: Promised<typeof clearMemories>;
  readonly restoreMemory: Promised<typeof restoreMemory>;
  readonly editMemory: Promised<typeof editMemory>;
  readonly confirmMemory: Promised<typeof confirmMemory>;
  readonly exportMemories: Promised<typeof exportMemories>;
  readonly importMemories: Promised<typeof importMemories>;
  readonly propose: Promised<typeof propose>;
  readonly proposeFromNotes: Promised<typeof proposeFromNotes>;
  readonly accept: Promised<typeof accept>;
  readonly runSlashCommand: Promised<typeof runSlashCommand>;
  readonly setSetting: Promised<typeof setSetting>;
  readonly cycleSetting: Promised<typeof cycleSetting>;
  readonly discardProposals: Promised<typeof discardProposals>;
  readonly conversationCleared: Promised<typeof conversationCleared>;
  readonly readSettings: Promised<typeof readSettings>;
  readonly toggleMemory: Promised<typeof toggleMemory>;
  readonly status: Promised<typeof status>;
  readonly commands: ReadonlyArray<NanocoderCommand>;
  readonly close: () => Promise<void>;
  readonly listMemories: Promised<typeof listMemories>;
  readonly buildProjectContextSection: Promised<typeof buildProjectContextSection>;
  readonly recallForAction: Promised<typeof recallForAction>;
  readonly commandsWith: <Shown>(makers: MessageMakers<Shown>) => Array<RegistryCommand<Shown>>;
  readonly startConversation: () => Promise<ConversationHandle>;
  readonly followTeam: Promised<typeof followTeam>;
  readonly shareMemories: Promised<typeof shareMemories>;
}

/** `MemoryConversation` as promises. None of them rejects. */
export type ConversationHandle = { readonly [Name in keyof MemoryConversation]: Promised<MemoryConversation[Name]> };

const conversationHandle = (chat: MemoryConversation): ConversationHandle => ({
  appendProjectContext: (systemPrompt, prompt) => Effect.runPromise(chat.appendProjectContext(systemPrompt, prompt)),
  buildProjectContextSection: (prompt) => Effect.runPromise(chat.buildProjectContextSection(prompt)),
  beforeToolCall: (name, args) => Effect.runPromise(chat.beforeToolCall(name, args)),
  beforeAction: (action) => Effect.runPromise(chat.beforeAction(action)),
  afterToolCall: (name, args) => Effect.runPromise(chat.afterToolCall(name, args)),
  afterAction: (action) => Effect.runPromise(chat.afterAction(action)),
  forget: () => Effect.runPromise(chat.forget()),
});

const hostLayer = (options: OpenOptions): Layer.Layer<Reading> | undefined => {
  switch (options.host) {
    case undefined:
    case "plain":
      return PlainHost.layer(options);
    case "tui":
      return TuiHost.layer(options);
    case "acp":
      return AcpHost.layer(options);
    case "subagent":
      return SubagentHost.layer(options);
    case "daemon":
      return DaemonHost.layer(options);
  }
};

/** For hosts with no Effect code. A program that the host cannot run rejects with `HostUnsupported`. */
export const openMemory = async (options: OpenOptions = {}): Promise<ProjectMemory> => {
  const host = hostLayer(options);
  if (host === undefined)
    return Promise.reject(new BadUsage({ message: "host takes tui, plain, acp, subagent or daemon." }));
  // The host's own services take the place of the refusals.
  const runtime = ManagedRuntime.make(Layer.provideMerge(host, refusals(options.host ?? "plain")));

  let isClosed = false;

  const promised =
    <Args extends ReadonlyArray<unknown>, A>(
      program: (...args: Args) => Effect.Effect<A, unknown, Proposing>,
      ...expected: ReadonlyArray<ArgumentType>
    ) =>
    async (...args: Args): Promise<A> => {
      const message = isClosed ? "This memory was closed. Call openMemory again." : wrongArgument(args, expected);
      if (message !== undefined) return Promise.reject(new BadUsage({ message }));
      const exit = await runtime.runPromiseExit(Effect.suspend(() => program(...args)));
      return Exit.isSuccess(exit) ? exit.value : Promise.reject(Cause.originalError(Cause.squash(exit.cause)));
    };
  const slash = promised(runSlashCommand, "text", "messages");
  return {
    remember: promised(remember, "text", "options"),
    recall: promised(recall, "text", "options"),
    appendProjectContext: (systemPrompt, ...rest) =>
      promised(
        appendProjectContext,
        "optionalText",
        "text",
        "options",
      )(systemPrompt, ...rest).catch(() => ({ systemPrompt, memoryCount: 0 })),
    buildProjectContextSection: (...args) =>
      promised(buildProjectContextSection, "text", "options")(...args).catch(() => ({ content: "", memoryCount: 0 })),
    startConversation: promised(() => Effect.map(startConversation(), conversationHandle)),
    followTeam: promised(followTeam, "optionalSwitch"),
    shareMemories: promised(shareMemories, "idsOrAll"),
    recallForAction: promised(recallForAction, "object", "options"),
    explainRecall: promised(explainRecall, "text", "options"),
    listMemories: promised(listMemories, "options"),
    deleteMemory: promised(deleteMemory, "ids", "options"),
    clearMemories: promised(clearMemories, "options"),
    restoreMemory: promised(restoreMemory, "optionalIds"),
    editMemory: promised(editMemory, "text", "object"),
    confirmMemory: promised(confirmMemory, "ids"),
    exportMemories: promised(exportMemories),
    importMemories: promised(importMemories, "data", "options"),
    propose: promised(propose, "messages"),
    proposeFromNotes: promised(proposeFromNotes, "text"),
    accept: promised(accept),
    runSlashCommand: slash,
    setSetting: promised(setSetting, "text"),
    cycleSetting: promised(cycleSetting, "text"),
    discardProposals: promised(() => discardProposals),
    conversationCleared: promised(() => conversationCleared),
    readSettings: promised(() => readSettings),
    toggleMemory: promised(() => toggleMemory),
    status: promised(() => status),
    commands: registryCommands(slash, asText),
    commandsWith: (makers) => registryCommands(slash, makers),
    close: () => {
      isClosed = true;
      return runtime.dispose();
    },
  };
};
