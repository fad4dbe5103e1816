import * as Effect from "effect/Effect";
import { Input } from "../../services/Input.js";
import { remember } from "../remember.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { allowSecret, category, outcomeReport, pin } from "./shared.js";

export const rememberCommand: ChatCommand = command({
  name: "remember",
  args: "TEXT...",
  textAfter: 0,
  summary: 'Save a fact about this project ("-" reads standard input)',
  example: 'remember -c codingStyle "Use camelCase for variable names."',
  options: { category, pin, "allow-secret": allowSecret },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const text = yield* (yield* Input).text(words);
      return yield* remember(text, {
        category: option("category"),
        pin: option("pin"),
        allowSecret: option("allow-secret"),
      });
    }),
  report: outcomeReport,
});
