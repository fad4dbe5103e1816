import * as Effect from "effect/Effect";
import { checkGlobWasQuoted } from "../../rules/options.js";
import { Input } from "../../services/Input.js";
import { remember } from "../remember.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import {
  allowSecret,
  category,
  globalOption,
  outcomeReport,
  pathOption,
  pin,
  privateOption,
  whenOption,
} from "./shared.js";

export const rememberCommand: ChatCommand = command({
  name: "remember",
  args: "TEXT...",
  textAfter: 0,
  summary: 'Save a fact about this project ("-" reads standard input)',
  example: 'remember -c codingStyle "Use camelCase for variable names."',
  options: {
    category,
    path: pathOption,
    when: whenOption,
    pin,
    private: privateOption,
    global: globalOption,
    "allow-secret": allowSecret,
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      yield* checkGlobWasQuoted(option("path"), words);
      const text = yield* (yield* Input).text(words);
      return yield* remember(text, {
        category: option("category"),
        paths: option("path"),
        when: option("when"),
        pin: option("pin"),
        private: option("private"),
        global: option("global"),
        allowSecret: option("allow-secret"),
      });
    }),
  report: outcomeReport,
});
