import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import * as Either from "effect/Either";
import { FileUnreadable } from "../errors.js";

export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? "utf-8";

/** UTF-8, or UTF-16 by its byte order mark. Undefined for anything else. No text file holds a zero. */
export const decodeText = (bytes: Uint8Array): string | undefined => {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
};

/** For text that is searched and never stored. A byte that is not valid becomes U+FFFD. */
export const decodeLossily = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

export const notUtf8 = (path: string): FileUnreadable =>
  new FileUnreadable({ path, reason: "it is not UTF-8. Save it as UTF-8 and try again." });

export const textOfFile = (path: string, bytes: Uint8Array): Either.Either<string, FileUnreadable> =>
  Either.fromNullable(decodeText(bytes), () => notUtf8(path));
