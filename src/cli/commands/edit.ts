import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { editMemory } from "../../programs/edit.js";
import { parsePin } from "../../rules/options.js";
import { type CliCommand, defineCommand } from "../command.js";
import { textFrom } from "../input.js";
import { flag, valued } from "../options.js";
import { showOutcome } from "../output.js";

export const editCommand: CliCommand = defineCommand(
  {
    name: "edit",
    args: "ID [TEXT...]",
    textAfter: 1,
    summary: "Change a memory's text, category or pin",
    example: 'edit 18d51c0d "Deploys go to us-east-2."',
  },
  Options.all({
    category: valued("category"),
    pin: flag("pin"),
    unpin: flag("unpin"),
    allowSecret: flag("allow-secret"),
    json: flag("json"),
  }),
  ({ json, unpin, ...options }, [id = "", ...words]) =>
    Effect.gen(function* () {
      const pin = yield* parsePin(options.pin, unpin);
      const text = words.length === 0 ? undefined : yield* textFrom(words);
      yield* showOutcome(json, editMemory(id, { ...options, pin, text }));
    }),
);
