import { Terminal } from "@effect/platform/Terminal";
import * as Effect from "effect/Effect";
import type { Scope } from "effect/Scope";
import wrapAnsi from "wrap-ansi";
import type { Standalone } from "../../layers/hosts/standalone.js";
import type { Command } from "../../programs/commands/command.js";
import { plainRow } from "../../programs/commands/layout.js";
import { type Item, joinReports, type Report, refusal } from "../../programs/commands/reports.js";
import type { Split } from "../../programs/commands/split-options.js";
import type { MemoryError } from "../../schema/errors.js";
import { preview } from "../../schema/text/secrets.js";
import { printable, printableJson } from "../../schema/text/text.js";

type Stream = "stdout" | "stderr";

const styles = { dim: 2, yellow: 33, cyan: 36 } as const;
type Style = keyof typeof styles;

const paint = (stream: Stream, style: Style | undefined, text: string): string =>
  style !== undefined && process[stream].isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb"
    ? `\u001b[${styles[style]}m${text}\u001b[0m`
    : text;

/** Long words stay whole, so that a path or a command can be copied. */
const wrap = (stream: Stream, text: string, indent = ""): string => {
  const width = Math.max(20, Math.min(process[stream].columns || 80, 100) - indent.length);
  // Chinese and Japanese have no spaces to break at.
  return wrapAnsi(text, width, { hard: /[\u3040-\u9fff]{20}/.test(text) }).replace(/^/gm, indent);
};

const layOut = (stream: Stream, row: string | Item, style?: Style): string => {
  if (!process[stream].isTTY) return plainRow(row);
  if (typeof row === "string") {
    const lines = printable(row).split("\n");
    // Tables and commands are laid out by hand.
    return paint(
      stream,
      style,
      lines.map((line) => (/ {2}|^nanocoder-memory /.test(line) ? line : wrap(stream, line))).join("\n"),
    );
  }
  return [
    `${paint(stream, "cyan", row.label)}  ${paint(stream, "dim", row.tags.join(", "))}`,
    wrap(stream, printable(row.text), "  "),
    ...row.notes.map((note) => paint(stream, "yellow", wrap(stream, printable(note), "  "))),
  ].join("\n");
};

export const write = (stream: Stream, text: string): void => {
  if (process[stream].listenerCount("error") === 0) {
    // A reader that has left, such as `head`, is no error. A full disk is.
    process[stream].on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") return;
      process.exitCode = 1;
      if (stream === "stdout") write("stderr", `Cannot write the output (${error.code}).`);
    });
  }
  process[stream].write(`${text}\n`);
};

export const print = (text: string): Effect.Effect<void> => Effect.sync(() => write("stdout", text));

export const notice = (text: string): void => write("stderr", layOut("stderr", text, "dim"));
export const warn = (text: string): void => write("stderr", layOut("stderr", text, "yellow"));

/** A refusal goes to stderr and makes the exit code 1. */
export const show = ({ ok, rows, warnings, isVerbatim }: Report): Effect.Effect<void> =>
  Effect.sync(() => {
    const stream = ok ? "stdout" : "stderr";
    if (rows.length > 0) write(stream, rows.map((row) => (isVerbatim ? row : layOut(stream, row))).join("\n"));
    warnings.forEach(warn);
    if (!ok) process.exitCode = 1;
  });

const showAnswer = (isJson: boolean, json: unknown, reports: ReadonlyArray<Report>): Effect.Effect<void> =>
  isJson
    ? Effect.zipRight(print(printableJson(json)), show({ ...joinReports(reports), rows: [] }))
    : Effect.forEach(reports, show, { discard: true });

export const runCommand = <R>(command: Command<unknown, R>, given: Split): Effect.Effect<void, MemoryError, R> =>
  Effect.flatMap(command.execute(given), ({ json, reports }) => showAnswer(given.options.has("json"), json, reports));

type Failure = Pick<MemoryError, "message"> & { readonly _tag: string };

/** Ends a command: an error becomes its message and an exit code, never a stack trace. */
export const showFailures =
  (json: boolean) =>
  <R>(action: Effect.Effect<void, Failure, R>): Effect.Effect<void, never, R> =>
    action.pipe(
      Effect.catchAllDefect((defect) =>
        Effect.fail({ _tag: "Unexpected", message: `Unexpected error: ${preview(String(defect), 300)}` }),
      ),
      Effect.catchAll((error) =>
        Effect.map(showAnswer(json, { ...error, message: error.message }, [refusal(error.message)]), () => {
          if (error._tag === "BadUsage") process.exitCode = 2;
        }),
      ),
    );

/** Puts the terminal in raw mode for the scope, and gives an effect for the next key. Ctrl+C interrupts. */
export const openKeyboard: Effect.Effect<Effect.Effect<string>, never, Terminal | Scope> = Effect.map(
  Effect.flatMap(Terminal, (terminal) => terminal.readInput),
  (input) =>
    Effect.matchEffect(input.take, {
      onFailure: () => Effect.interrupt,
      onSuccess: ({ key }) => (key.ctrl && ["c", "d"].includes(key.name) ? Effect.interrupt : Effect.succeed(key.name)),
    }),
);

export type Screen = Effect.Effect<void, MemoryError, Standalone | Terminal>;
