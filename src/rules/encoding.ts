/** The encoding that a file's first bytes show, by a BOM or by the zero byte of an ASCII character in UTF-16. */
export const encodingOf = ([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" => {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
};

export interface Decoded {
  readonly text: string;
  /** False when some bytes were not valid, so that the text is a guess. */
  readonly exact: boolean;
}

export const decodeText = (bytes: Uint8Array): Decoded => {
  const encoding = encodingOf(bytes);
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes), exact: true };
  } catch {
    const text = new TextDecoder(encoding).decode(bytes);
    // With no valid multi-byte character at all, a Windows editor saved it in its own code page.
    const legacy = encoding === "utf-8" && !/[\u0080-\ufffc]/.test(text);
    return { text: legacy ? new TextDecoder("windows-1252").decode(bytes) : text, exact: false };
  }
};
