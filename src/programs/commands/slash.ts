import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Runtime from "effect/Runtime";
import { binaryName } from "../../schema/agents.js";
import { HostUnsupported, type MemoryError, usage } from "../../schema/errors.js";
import { preferenceKeys, preferencesFileName } from "../../schema/settings.js";
import {
  commandPrefixOf,
  isRememberLine,
  type MessageMakers,
  type NanocoderCommand,
  notSaved,
  type RegistryCommand,
  type SlashOutcome,
  type SlashResult,
} from "../../schema/slash.js";
import { findSecret, preview } from "../../schema/text/secrets.js";
import { shellWord } from "../../schema/text/text.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing } from "../../services/capabilities.js";
import { chatInput, Input, readCommandPrefix } from "../../services/Input.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { arityProblem, type ChatCommand, commandNamed } from "./command.js";
import { toMarkdown, toPlainText } from "./layout.js";
import { logCommand } from "./log.js";
import {
  clearCommand,
  confirmCommand,
  deleteCommand,
  editCommand,
  listCommand,
  rememberCommand,
  restoreCommand,
} from "./memories.js";
import { acceptCommand, proposeCommand } from "./proposals.js";
import { joinReports, type Report, refusal } from "./reports.js";
import { type Split, splitOptions } from "./split-options.js";
import { shareCommand, teamCommand } from "./team.js";

/** The commands that also follow `/memory`. `remember` has a slash command of its own. */
const memoryCommands: ReadonlyArray<ChatCommand> = [
  listCommand,
  editCommand,
  confirmCommand,
  deleteCommand,
  clearCommand,
  restoreCommand,
  proposeCommand,
  acceptCommand,
  teamCommand,
  shareCommand,
  logCommand,
];

const memoryHint = memoryCommands.map(({ name, args }) => `${name} ${args.usage}`.trim()).join(" | ");

export const slashDescriptions: ReadonlyArray<Readonly<Record<"name" | "description" | "hint", string>>> = [
  {
    name: "remember",
    description: "Save a fact about this project",
    hint: "[-c CATEGORY] [--path GLOB] [--when WORDS] [--before COMMAND] [--pin] TEXT",
  },
  { name: "memory", description: "List, correct and propose project memories", hint: memoryHint },
];

/** The same command for a terminal. A text that looks like a credential is not repeated. */
const terminalCommand = (command: ChatCommand, { options, words }: Split): string => {
  const flags = [...options].flatMap(([name, values]) =>
    command.options.some((one) => one.name === name && one.value)
      ? values.flatMap((value) => [`--${name}`, value])
      : [`--${name}`],
  );
  const [ids, text] = Arr.splitAt(words, command.textAfter ?? words.length);
  const typed = findSecret(text.join(" ")) ? "TEXT" : text.join(" ");
  const args = [...ids, ...(typed.startsWith("-") ? ["--"] : []), ...(typed === "" ? [] : [typed])];
  return [binaryName, command.name, ...flags, ...args].map(shellWord).join(" ");
};

const execute = Effect.fnUntraced(function* (line: string, isPrompt: boolean) {
  const [, ...args] = line.trim().split(/\s+/);
  const [first = "-"] = args;
  const implied = isRememberLine(line) ? rememberCommand : first.startsWith("-") ? listCommand : undefined;
  const command = implied ?? commandNamed(memoryCommands, first.toLowerCase());
  const help = `Usage: ${yield* readCommandPrefix} ${memoryHint}`;
  if (command === undefined) return yield* usage(`Unknown subcommand "${preview(first)}".\n${help}`);
  const parsed = yield* splitOptions(implied ? args : args.slice(1), { ...command, isChat: true });
  // Too few words are left to the program, which says what is missing.
  if (parsed.words.length > command.args.max) return yield* usage(`${arityProblem(command)}\n${help}`);
  const refused = Effect.suspend(
    () => new HostUnsupported({ host: "chat", needs: "a terminal", reason: terminalCommand(command, parsed) }),
  );
  return yield* Effect.updateService(command.execute(parsed), WriteAccess, (own) =>
    isPrompt ? { ...own, requirePerson: refused } : own,
  );
});

/** People who type `/memory` in Nanocoder have no binary, so the way out must be one that they have. */
const chatMessage = (error: MemoryError, commandPrefix: string): string =>
  error._tag === "MemoryDisabled" && commandPrefix === "/memory"
    ? `Semantic memory is turned off. Turn it on in /settings -> Advanced, or set ${preferenceKeys.enabled} to true in ${preferencesFileName}.`
    : error._tag === "HostUnsupported"
      ? error.message
      : error.message.replace(`${binaryName} edit `, `${commandPrefix} edit `);

const runLine = (
  line: string,
  isPrompt: boolean,
  messages?: ReadonlyArray<unknown>,
): Effect.Effect<SlashResult, never, Proposing> => {
  const commandPrefix = commandPrefixOf(line);
  if (commandPrefix === undefined) return Effect.succeed({ _tag: "NotACommand", ok: false, text: "", markdown: "" });
  const toResult = (outcome: SlashOutcome, report: Report): SlashResult => ({
    ...outcome,
    ok: report.ok,
    text: toPlainText(report),
    markdown: toMarkdown(report),
  });
  return execute(line, isPrompt).pipe(
    Effect.provideService(Input, chatInput(commandPrefix)),
    Effect.updateService(Conversation, (own) => (messages ? { ...own, messages: Effect.succeed(messages) } : own)),
    Effect.match({
      onSuccess: ({ result, reports }) => toResult(result, joinReports(reports)),
      onFailure: (error) => {
        const message = chatMessage(error, commandPrefix);
        return toResult({ _tag: "Refused", error }, refusal(isRememberLine(line) ? notSaved(message) : message));
      },
    }),
    Effect.withSpan("runSlashCommand"),
  );
};

/** Runs a `/remember` or `/memory` line that the host vouches for. Never fails: an error comes back as `Refused`, ready to show. */
export const runSlashCommand = (
  line: string,
  messages?: ReadonlyArray<unknown>,
): Effect.Effect<SlashResult, never, Proposing> => runLine(line, false, messages);

/** The same for a line that came as an agent's prompt, which is no proof of a person. */
export const runPromptCommand = (line: string): Effect.Effect<SlashResult, never, Proposing> => runLine(line, true);

const onlyShows = new Set<SlashResult["_tag"]>(["Listed", "Logged", "Team", "Proposed", "AlreadySaved"]);

/** The two commands in the shape of Nanocoder's registry, given a way to run a line and to show its result. */
export const registryCommands = <Shown>(
  run: (line: string, messages?: ReadonlyArray<unknown>) => Promise<SlashResult>,
  { infoMsg, errorMsg, successMsg = infoMsg }: MessageMakers<Shown>,
): Array<RegistryCommand<Shown>> =>
  slashDescriptions.map(({ name, description }) => ({
    name,
    description,
    handler: async (args, messages) => {
      const { _tag, ok, text } = await run(`/${name} ${args.join(" ")}`, messages);
      return (!ok ? errorMsg : onlyShows.has(_tag) ? infoMsg : successMsg)(text, name);
    },
  }));

export const asText: MessageMakers<string> = { infoMsg: (text) => text, errorMsg: (text) => text };

/** `/remember` and `/memory`, resolving to plain text. They run on the layer that provides this. */
export const nanocoderCommands: Effect.Effect<ReadonlyArray<NanocoderCommand>, never, Proposing> = Effect.map(
  Effect.runtime<Proposing>(),
  (runtime) =>
    registryCommands((line, messages) => Runtime.runPromise(runtime, runSlashCommand(line, messages)), asText),
);
