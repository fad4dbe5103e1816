import * as Effect from "effect/Effect";
import { isString } from "effect/Predicate";
import { fieldsOf, itemsOf, parseJson, textOf } from "../schema/json.js";
import type { Files } from "../services/Files.js";
import type { Marks } from "./checkout.js";
import { readText, textIn } from "./files.js";

export interface Use extends Marks {
  readonly path: string;
}

/** Who has written to a pool. Version 1 has only the paths. */
export interface PoolNote {
  /** The origin's host and path, or "". */
  readonly remote: string;
  readonly uses: ReadonlyArray<Use>;
}

const suffix = ".checkouts";
const keptUses = 50;

const decode = (text: string): PoolNote => {
  const { checkouts, marks, remote } = fieldsOf(parseJson(text));
  const uses = itemsOf(checkouts)
    .filter(isString)
    .map((path) => {
      const { folder, history } = fieldsOf(fieldsOf(marks)[path]);
      return { path, folder: textOf(folder), history: textOf(history) };
    });
  return { remote: textOf(remote), uses };
};

const encode = ({ remote, uses }: PoolNote): string =>
  JSON.stringify({
    version: 2,
    remote,
    checkouts: uses.map(({ path }) => path),
    marks: Object.fromEntries(uses.map(({ path, ...marks }) => [path, marks])),
  });

export const readNote = (fs: Files["Type"], pool: string): Effect.Effect<PoolNote> =>
  Effect.map(textIn(fs, pool + suffix), decode);

/** Only a hint, so a failure is of no account, and anything but a plain file in its place is left alone. */
export const addUse = (fs: Files["Type"], pool: string, remote: string, use: Use): Effect.Effect<void> =>
  Effect.gen(function* () {
    const path = pool + suffix;
    if (yield* Effect.isSuccess(fs.readLink(path))) return;
    // Fails on a FIFO, where the write would wait for ever.
    const before = yield* readText(fs, path);
    const others = decode(before).uses.filter((other) => other.path !== use.path);
    const after = encode({ remote, uses: [...others, use].slice(-keptUses) });
    if (after !== before) yield* fs.writeFileString(path, after, { mode: 0o600 });
  }).pipe(Effect.ignore);
