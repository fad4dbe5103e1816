import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { says } from "../../rules/reports.js";
import type { ShortId } from "../../rules/store/ids.js";
import { oneLine, truncate } from "../../rules/text/text.js";
import type { Item } from "../../schema/report.js";
import type { Logged } from "../log.js";
import { readLog } from "../log.js";
import { wording } from "../short-ids.js";
import type { Command } from "./command.js";
import { command, valued } from "./command.js";

const itemOf = ({ time, agent, conversation, event, file, memories }: Logged, shortId: ShortId): Item => ({
  label: oneLine(time.replace(/\.\d+Z$/, "Z")),
  tags: [agent, conversation].map(oneLine),
  text: oneLine(`${event} ${file ?? ""}`),
  notes: memories.map(({ id, content = "(no longer held)" }) => `${shortId(id)}  ${truncate(oneLine(content), 100)}`),
});

export const logCommand: Command = command({
  name: "log",
  args: "",
  summary: "Show what agents were given, when, and on what",
  example: "log -n 50",
  options: { number: valued("N", "How many events to show (20)", { short: "n" }) },
  run: ({ option }) =>
    Effect.gen(function* () {
      const count = option("number") ?? "20";
      return /^0*[1-9]\d*$/.test(count)
        ? yield* readLog(Number(count))
        : yield* usage("-n takes a whole number from 1.");
    }),
  report: (entries) =>
    Effect.map(wording, ({ shortId }) =>
      entries.length === 0
        ? says("No agent has been given a memory here yet. Check the connection with: nanocoder-memory status")
        : says(...entries.map((entry) => itemOf(entry, shortId))),
    ),
});
