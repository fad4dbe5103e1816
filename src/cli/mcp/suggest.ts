import { randomUUID } from "node:crypto";
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as Effect from "effect/Effect";
import { writable } from "../../layers/hosts/core.js";
import {
  type Answer,
  answerQuestion,
  type NotAsked,
  questionFor,
  type SaveQuestion,
  type SuggestOptions,
} from "../../programs/proposals/suggest.js";
import { type MemoryError, usage } from "../../schema/errors.js";
import { fieldsOf, textOf } from "../../schema/text/json.js";
import type { Reading } from "../../services/capabilities.js";
import type { Machine } from "../../services/Platform.js";
import type { Proposals } from "../../services/Proposals.js";
import { textResult } from "./tools.js";

// The suggest_memory tool. It asks the person with a form, which MCP calls elicitation.

/** How many lines of a form's message a client shows on a small terminal, and whether it wraps long lines or cuts them. */
interface FormSize {
  readonly lines: number;
  readonly wraps: boolean;
}

/** The clients that are known to show a form to the person. Others may answer one by themselves. */
const formSizes = new Map<string, FormSize>([
  ["claude-code", { lines: 4, wraps: false }],
  ["codex-mcp-client", { lines: 12, wraps: true }],
]);

/** Claude Code cuts a longer line on a terminal of 80 columns. */
const lineWidth = 74;
const doubleWidth = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;

const answerTimeoutMs = 120_000;
const formName = "save";

const inInbox = "Suggested, not saved. The person will see it when they next run propose, and may accept it.";
const turnedDown = "The person turned this down, so it was not saved. Do not suggest it again.";

const notAsked: Readonly<Record<NotAsked["_tag"], string>> = {
  AlreadySaved: "That is already a project memory. To give it new cues, name its id in replaces.",
  Declined: turnedDown,
  Suggested: inInbox,
  TooLong: `The person was not asked, since the text and its cues are too long for their form. ${inInbox} Keep later suggestions shorter.`,
  AskedEnough: `The person was not asked, having had enough questions for this hour. ${inInbox}`,
};

const wrapped = (text: string): ReadonlyArray<string> => {
  const width = doubleWidth.test(text) ? lineWidth / 2 : lineWidth;
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, "gu")) ?? [];
};

/** Lays a message out so that all of it is shown, running its parts together if need be. Gives undefined if it cannot fit. */
const fitted = (message: string, { lines, wraps }: FormSize): string | undefined => {
  const layouts = [message.replace("? ", "?\n"), message, message.replaceAll("\n", " | ")];
  const fitting = (wraps ? layouts.slice(1) : layouts).find((layout) => wrapped(layout).length <= lines);
  return fitting && !wraps ? wrapped(fitting).join("\n") : fitting;
};

/** The choice is required and has no default, so that an empty form saves nothing. */
const formOf = ({ message, choices }: SaveQuestion): ElicitRequestFormParams => ({
  mode: "form",
  message,
  requestedSchema: {
    type: "object",
    properties: { [formName]: { type: "string", title: "Save it for", enum: [...choices] } },
    required: [formName],
  },
});

const answerIn = ({ choices }: SaveQuestion, response: unknown): Answer | undefined => {
  const { action, content } = fieldsOf(response);
  if (action === "decline") return "no";
  return action === "accept" ? choices.find((choice) => choice === fieldsOf(content)[formName]) : undefined;
};

/** The only place where the server may write, and it is reached only with the client's response to our own form. */
const afterResponse = Effect.fnUntraced(function* (question: SaveQuestion, response: unknown) {
  const answer = answerIn(question, response);
  if (answer === undefined) return `The person did not answer. ${inInbox}`;
  const saved = yield* Effect.provide(answerQuestion(question, answer), writable);
  if (saved === undefined) return turnedDown;
  const done =
    saved._tag === "AlreadySaved"
      ? "That is already saved."
      : `The person saved it, for ${answer === "team" ? "the team" : "themselves"}.`;
  const warnings = saved.warnings.length > 0 ? ["Tell the person:", ...saved.warnings] : [];
  return [done, ...warnings].join("\n");
});

/** Undefined for a client that must not be asked. */
const formSizeOf = ({ server }: McpServer, { mcpReq }: ServerContext): FormSize | undefined => {
  const envelope = fieldsOf(mcpReq.envelope);
  const { name } = fieldsOf(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion());
  const { elicitation } = fieldsOf(envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities());
  const { form, url } = fieldsOf(elicitation);
  const hasForms = elicitation !== undefined && (form !== undefined || url === undefined);
  return hasForms ? formSizes.get(textOf(name)) : undefined;
};

type Suggesting = Effect.Effect<CallToolResult | InputRequiredResult, MemoryError, Reading | Proposals | Machine>;

export const makeSuggestTool = (
  server: McpServer,
): ((content: string, options: SuggestOptions, context: ServerContext) => Suggesting) => {
  // The forms that are on screen. A response names its form by a random key that the model never sees.
  const open = new Map<string, SaveQuestion>();
  return Effect.fnUntraced(function* (content, options, context) {
    const { envelope, inputResponses, requestState, elicitInput, signal } = context.mcpReq;
    const key = textOf(requestState());
    const answered = open.get(key);
    open.delete(key);
    if (answered) return textResult(yield* afterResponse(answered, inputResponses?.[formName]));

    const size = formSizeOf(server, context);
    const question = yield* Effect.catchTag(
      questionFor(content, options, size && ((message) => fitted(message, size))),
      "SecretRefused",
      // The usual message suggests --allow-secret, which an agent cannot use.
      ({ kind }) => usage(`The text seems to hold ${kind}. Say where it is kept instead.`),
    );
    if (question._tag !== "Question") return textResult(notAsked[question._tag]);

    // From MCP 2026-07-28, which has the envelope, a form is the call's result, and the client repeats the call with the response.
    if (envelope !== undefined) {
      const newKey = randomUUID();
      open.set(newKey, question);
      return inputRequired({
        inputRequests: { [formName]: inputRequired.elicit(formOf(question)) },
        requestState: newKey,
      });
    }
    const asking = Effect.tryPromise(() => elicitInput(formOf(question), { timeout: answerTimeoutMs, signal }));
    return textResult(yield* afterResponse(question, yield* Effect.orElseSucceed(asking, () => undefined)));
  });
};
