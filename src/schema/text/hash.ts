import { createHash } from "node:crypto";

/** A truncated SHA-256. Hashes are stored in files, so the algorithm must never change. */
export const hashOf = (data: string | Uint8Array, length = 16): string =>
  createHash("sha256").update(data).digest("hex").slice(0, length);
