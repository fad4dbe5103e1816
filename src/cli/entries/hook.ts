import { createRequire } from "node:module";
import { answerInHook } from "../hook/answer.js";
import type { HookRequest } from "../hook/socket.js";

/** The commands are a bundle of their own, so that an ordinary prompt does not pay for loading them. */
const loadCommands = (): typeof import("./chat.js") => createRequire(__filename)("./chat.cjs");

export const answerHere = (request: HookRequest): Promise<string> =>
  answerInHook(request, (event) => loadCommands().answerCommand(event));
