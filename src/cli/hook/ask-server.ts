import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Fields, fieldsOf, itemsOf, parseJson, textOf } from "../../schema/text/json.js";
import {
  connectTo,
  fitsSocket,
  type HookRequest,
  hookVariables,
  installation,
  isOwnFolder,
  randomName,
  socketFolder,
  socketPrefix,
} from "./socket.js";

/** A server sends a heartbeat while it works, so one that is silent for this long is given up on. */
const maxSilenceMs = 1000;

/** The server's answer. Undefined if it is dead, silent, of another installation, or leaves the event to the hook. */
const ask = (entry: string, request: HookRequest, onSent: () => void): Promise<string | undefined> =>
  new Promise<string | undefined>((finish) => {
    let reply = "";
    const socket = connectTo(entry).setEncoding("utf8").setTimeout(maxSilenceMs);
    socket.on("connect", () => {
      onSent();
      socket.write(`${JSON.stringify({ installation: installation(), ...request })}\n`);
    });
    // The server closes the socket. Doing that here would only delay the answer.
    socket.on("data", (chunk: string) => {
      reply += chunk;
      const { answer } = fieldsOf(reply.endsWith("\n") ? parseJson(reply) : undefined);
      if (typeof answer === "string") finish(answer);
    });
    socket.on("timeout", () => socket.destroy());
    socket.on("close", () => finish(undefined));
  }).catch(() => undefined);

/** Whether a prompt may be a chat command. Those must never run twice, so no server is offered one. The exact test comes later. */
const mayBeCommand = ({ prompt, submitted_prompt }: Fields): boolean =>
  [prompt, submitted_prompt].some((text) => /^\W{0,20}[/:](?:remember|memory)\b/i.test(textOf(text).trimStart()));

/** Offers an event to this checkout's running servers. Without an answer, gives the request for doing the work here. */
export const askServer = async (original: HookRequest): Promise<string | HookRequest> => {
  // A tool's result can hold a whole file, and nothing reads it.
  const { tool_response, ...input } = fieldsOf(original.input);
  const folder = socketFolder();
  if (original.input === undefined || mayBeCommand(input) || !isOwnFolder(folder, 0o077)) return original;
  const projectFolders = [
    input.project,
    original.args[0] === "claude" && original.env.CLAUDE_PROJECT_DIR,
    input.cwd,
    itemsOf(input.workspace_roots)[0],
  ];
  const prefix = socketPrefix(projectFolders.map(textOf).find(Boolean) ?? original.cwd);
  const started = Date.now();
  let request = original;
  for (const name of readdirSync(folder).filter((one) => one.startsWith(prefix))) {
    const entry = join(folder, name);
    if (!fitsSocket(entry) || Date.now() - started >= maxSilenceMs) break;
    const answer = await ask(entry, { ...request, input }, () => {
      // This server may record memories as sent and still not answer. The next attempt undoes those records.
      request = { ...request, attempt: randomName(), abandoned: [...request.abandoned, request.attempt] };
    });
    if (answer !== undefined) return answer;
  }
  return request;
};

/** Gives the answer to the event that an agent sent, or "" for none. `answerHere` does the work when no server does. */
export const runHook = async (
  args: ReadonlyArray<string>,
  input: unknown,
  answerHere: (request: HookRequest) => Promise<string>,
): Promise<string> => {
  const request: HookRequest = {
    args,
    input,
    cwd: process.cwd(),
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => hookVariables.test(name))),
    attempt: randomName(),
    abandoned: [],
  };
  const answerOrRequest = await askServer(request).catch(() => request);
  return typeof answerOrRequest === "string" ? answerOrRequest : answerHere(answerOrRequest);
};
