import * as Effect from "effect/Effect";
import { parsePin } from "../../rules/options.js";
import { Input } from "../../services/Input.js";
import { editMemory } from "../edit.js";
import { command, flag } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { allowSecret, category, outcomeReport, pin } from "./shared.js";

export const editCommand: ChatCommand = command({
  name: "edit",
  args: "ID [TEXT...]",
  textAfter: 1,
  summary: "Change a memory's text, category or pin",
  example: 'edit 18d51c0d "Deploys go to us-east-2."',
  options: { category, pin, unpin: flag("Recall it by keyword again"), "allow-secret": allowSecret },
  run: ({ option, words: [id = "", ...words] }) =>
    Effect.gen(function* () {
      return yield* editMemory(id, {
        pin: yield* parsePin(option("pin"), option("unpin")),
        text: words.length === 0 ? undefined : yield* (yield* Input).text(words),
        category: option("category"),
        allowSecret: option("allow-secret"),
      });
    }),
  report: outcomeReport,
});
