import { posix } from "node:path";
import type * as Layer from "effect/Layer";
import { Volume } from "memfs";
import { liveHost } from "./layers/hosts/core.js";
import { layerInMemory } from "./layers/platform/in-memory.js";
import { layerCallbacks } from "./layers/platform/notifier.js";
import type { TuiOptions } from "./schema/host-options.js";
import type { Proposing, WithServices } from "./services/capabilities.js";

/** The default `cwd` is "/project". */
export interface TestHostOptions extends TuiOptions, WithServices {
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
    layer: ({ cwd = "/project", origin, env, onNotice, onWarning = onNotice, conversation, services } = {}) =>
      liveHost(
        layerInMemory({ volume, cwd, origin, env }),
        layerCallbacks(onNotice, onWarning),
        conversation,
        services,
      ),
    files: () => Object.fromEntries(Object.entries(volume.toJSON()).filter(([, text]) => text !== null)),
    write: (path, data) => {
      volume.mkdirSync(posix.dirname(path), { recursive: true });
      volume.writeFileSync(path, data);
    },
  };
};
