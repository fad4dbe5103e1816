import * as fs from "node:fs";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { type FileFailure, Files } from "../../services/Platform.js";

const call =
  <Args extends ReadonlyArray<unknown>, A>(run: (...args: Args) => A) =>
  (...args: Args): Effect.Effect<A, FileFailure> =>
    Effect.try({ try: () => run(...args), catch: (cause) => ({ cause }) });

/** For the binary, which has nothing else to do meanwhile. Each trip through Node's thread pool would cost more than the read. */
export const blockingFiles = Files.of({
  stat: call((path) => {
    const info = fs.statSync(path);
    const type = info.isFile() ? "File" : "Unknown";
    return { type, size: BigInt(info.size), mode: info.mode, mtime: Option.some(info.mtime) };
  }),
  readFile: call((path) => fs.readFileSync(path)),
  readDirectory: call((path) => fs.readdirSync(path)),
  readLink: call((path) => fs.readlinkSync(path)),
  realPath: call((path) => fs.realpathSync(path)),
  writeFileString: call(fs.writeFileSync),
  makeDirectory: call((path, options) => void fs.mkdirSync(path, options)),
  chmod: call(fs.chmodSync),
  remove: call(fs.rmSync),
});
