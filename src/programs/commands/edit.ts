import * as Effect from "effect/Effect";
import { checkGlobWasQuoted, parseSwitch } from "../../rules/options.js";
import { Input } from "../../services/Input.js";
import { editMemory } from "../edit.js";
import { command, flag } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { allowSecret, category, outcomeReport, pathOption, pin, privateOption, whenOption } from "./shared.js";

export const editCommand: ChatCommand = command({
  name: "edit",
  args: "ID [TEXT...]",
  textAfter: 1,
  summary: "Change a memory's text, category, cues or pin",
  example: 'edit 18d51c0d "Deploys go to us-east-2."',
  options: {
    category,
    path: pathOption,
    when: whenOption,
    pin,
    unpin: flag("Recall it by keyword again"),
    private: privateOption,
    shared: flag("Let sync and export have it again"),
    global: flag("Move it to your own pool, which every project recalls"),
    "allow-secret": allowSecret,
  },
  run: ({ option, words: [id = "", ...words] }) =>
    Effect.gen(function* () {
      yield* checkGlobWasQuoted(option("path"), words);
      return yield* editMemory(id, {
        pin: yield* parseSwitch({ pin: option("pin"), unpin: option("unpin") }),
        private: yield* parseSwitch({ private: option("private"), shared: option("shared") }),
        global: option("global"),
        text: words.length === 0 ? undefined : yield* (yield* Input).text(words),
        category: option("category"),
        paths: option("path"),
        when: option("when"),
        allowSecret: option("allow-secret"),
      });
    }),
  report: outcomeReport,
});
