import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

/** A truncated SHA-256. Hashes are stored in files, so the algorithm must never change. */
export const hashOf = (text: string, length = 16): string =>
  bytesToHex(sha256(new TextEncoder().encode(text))).slice(0, length);
