import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { remember } from "../../programs/remember.js";
import { type CliCommand, defineCommand } from "../command.js";
import { textFrom } from "../input.js";
import { flag, valued } from "../options.js";
import { showOutcome } from "../output.js";

export const rememberCommand: CliCommand = defineCommand(
  {
    name: "remember",
    args: "TEXT...",
    textAfter: 0,
    summary: 'Save a fact about this project ("-" reads standard input)',
    example: 'remember -c codingStyle "Use camelCase for variable names."',
  },
  Options.all({
    category: valued("category"),
    pin: flag("pin"),
    allowSecret: flag("allow-secret"),
    json: flag("json"),
  }),
  ({ json, ...options }, words) =>
    Effect.flatMap(textFrom(words), (text) => showOutcome(json, remember(text, options))),
);
