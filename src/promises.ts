import { type ConversationHandle, type HostOptions, openMemory as open, type ProjectMemory } from "./open-memory.js";
import { BadUsage } from "./schema/errors.js";

export type { AcpOptions } from "./schema/host-options.js";
export type { ConversationHandle, HostOptions, ProjectMemory };

/** With its own copy of Effect bundled in, which a host's layers were not made for. */
export const openMemory = (options: HostOptions = {}): Promise<ProjectMemory> =>
  "services" in options
    ? Promise.reject(new BadUsage({ message: 'To replace services, import openMemory from "nanocoder-memory".' }))
    : open(options);
