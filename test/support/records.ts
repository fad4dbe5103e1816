import { poolName } from "../../scripts/pool-name.mjs";
import { inMemoryDisk } from "../../src/testing.js";

export const storePath = `/home/user/.local/share/nanocoder/memory/${poolName("/project")}`;
export const preferencesPath = "/home/user/.config/nanocoder/nanocoder-preferences.json";

export const record = (n, content = `Fact number${n}`, extra = {}) => ({
  id: `${n.toString(16).padStart(8, "0")}-0000-4000-8000-000000000000`,
  content,
  category: "project",
  timestamp: new Date(Date.UTC(2025, 0, 1) + n * 1000).toISOString(),
  ...extra,
});

export const records = (count) => Array.from({ length: count }, (_, at) => record(at + 1));
export const contents = (memories) => memories.map(({ content }) => content);

/** An in-memory disk holding these records (or texts) and preferences. */
export const diskWith = (memories = [], preferences = undefined) => {
  const disk = inMemoryDisk();
  const stored = memories.map((memory, at) => (typeof memory === "string" ? record(at + 1, memory) : memory));
  if (stored.length > 0) disk.write(storePath, JSON.stringify(stored, null, 2));
  if (preferences) disk.write(preferencesPath, JSON.stringify(preferences));
  return disk;
};
