import { posix } from "node:path";
import * as Layer from "effect/Layer";
import { Volume } from "memfs";
import { coreOn, Writable } from "./layers/core.js";
import { inMemoryPlatform } from "./layers/in-memory.js";
import { callbackNotifier } from "./layers/notifier.js";
import type { Writing } from "./services/capabilities.js";

export interface TestHostOptions {
  /** The default is "/project". */
  readonly cwd?: string;
  /** What git reports as the origin's URL. */
  readonly origin?: string;
  /** The only environment that the layer sees. Its home directory is "/home/user". */
  readonly env?: Readonly<Record<string, string>>;
  readonly onNotice?: (text: string) => unknown;
  readonly onWarning?: (text: string) => unknown;
}

export interface InMemoryDisk {
  /** The real store, lock and recall code on this disk. Layers of one disk share its files. */
  readonly layer: (options?: TestHostOptions) => Layer.Layer<Writing>;
  /** Every file's text, by path. */
  readonly files: () => Readonly<Record<string, string | null>>;
  readonly write: (path: string, data: string | Uint8Array) => void;
}

export const inMemoryDisk = (): InMemoryDisk => {
  const volume = new Volume();
  return {
    layer: ({ cwd = "/project", origin, env, onNotice, onWarning } = {}) =>
      Layer.merge(
        coreOn(inMemoryPlatform({ volume, cwd, origin, env }), callbackNotifier(onNotice, onWarning)),
        Writable,
      ),
    files: () => Object.fromEntries(Object.entries(volume.toJSON()).filter(([, text]) => text !== null)),
    write: (path, data) => {
      volume.mkdirSync(posix.dirname(path), { recursive: true });
      volume.writeFileSync(path, data);
    },
  };
};
