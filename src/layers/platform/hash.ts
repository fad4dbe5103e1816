import { createHash } from "node:crypto";

/** `hashOf` by Node's own SHA-256, which takes bytes and is much quicker on whole files. */
export const nodeHashOf = (data: string | Uint8Array, length = 16): string =>
  createHash("sha256").update(data).digest("hex").slice(0, length);
