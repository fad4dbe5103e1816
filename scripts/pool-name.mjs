import { createHash } from "node:crypto";

/** Nanocoder's name for a store. Written apart from the product, so that tests check it. */
export const poolName = (scope) => `${createHash("sha256").update(scope).digest("hex").slice(0, 32)}.json`;
