import { posix } from "node:path";
import type * as Layer from "effect/Layer";
import { Volume } from "memfs";
import { inMemoryPlatform } from "./layers/in-memory.js";
import { liveHost } from "./layers/live-host.js";
import { callbackNotifier } from "./layers/notifier.js";
import type { TuiOptions } from "./schema/host-options.js";
import type { Proposing } from "./services/capabilities.js";

/** The default `cwd` is "/project". */
export interface TestHostOptions extends TuiOptions {
  /** What git reports as the origin's URL. */
  readonly origin?: string;
  /** The only environment that the layer sees. Its home directory is "/home/user". */
  readonly env?: Readonly<Record<string, string>>;
}

export interface InMemoryDisk {
  /** The real store, lock and recall code on this disk. Layers of one disk share its files. */
  readonly layer: (options?: TestHostOptions) => Layer.Layer<Proposing>;
  /** Every file's text, by path. */
  readonly files: () => Readonly<Record<string, string | null>>;
  readonly write: (path: string, data: string | Uint8Array) => void;
}

export const inMemoryDisk = (): InMemoryDisk => {
  const volume = new Volume();
  return {
    layer: ({ cwd = "/project", origin, env, onNotice, onWarning = onNotice, conversation } = {}) =>
      liveHost(inMemoryPlatform({ volume, cwd, origin, env }), callbackNotifier(onNotice, onWarning), conversation),
    files: () => Object.fromEntries(Object.entries(volume.toJSON()).filter(([, text]) => text !== null)),
    write: (path, data) => {
      volume.mkdirSync(posix.dirname(path), { recursive: true });
      volume.writeFileSync(path, data);
    },
  };
};
