import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

/** Stands for a text without holding it. Stored in records, so it must never change. */
export const hashOf = (text: string, length = 16): string =>
  bytesToHex(sha256(new TextEncoder().encode(text))).slice(0, length);
