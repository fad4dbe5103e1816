// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escape sequences are what this removes
const escapeSequence = /\u001b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\u0007\u001b\n]{0,512}(?:\u0007|\u001b\\))/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: controls, bidi overrides and invisible tag characters
const unsafe = /[\u0000-\u0008\u000e-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/** Removes what could drive a terminal or hide text from a reader. Line breaks and tabs stay. */
export const printable = (text: string): string =>
  text
    .replace(/\r\n?|[\v\f\u0085]/g, "\n")
    .replace(escapeSequence, "")
    .replace(unsafe, "");

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();

export const truncate = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;

/** Normalises text for searching, which ignores case and Unicode form. */
export const folded = (text: string): string => oneLine(text).normalize("NFKC").toLowerCase();

/** Code spans, flags, variables and escapes, in which case matters. */
const code = /(`[^`]{1,200}`|(?<![\p{L}\p{N}-])--?[A-Za-z]+|[$%\\][A-Za-z]+)/u;

/** Equal for two texts that differ only in spacing, width, a final full stop, or the case of their prose. */
export const comparable = (text: string): string =>
  oneLine(text)
    .replace(/[\uff00-\uffef]+/g, (wide) => wide.normalize("NFKC"))
    .normalize("NFC")
    .split(code)
    .map((part, at) => (at % 2 === 0 ? part.toLowerCase() : part))
    .join("")
    .replace(/[.。]$/, "");

export const byteLength = (text: string): number => new TextEncoder().encode(text).length;

export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const counted = (count: number, one = "memory", many = "memories"): string =>
  `${count} ${count === 1 ? one : many}`;

const withInfinity = (_: string, value: unknown): unknown =>
  typeof value === "number" && !Number.isFinite(value) ? String(value) : value;

/** JSON that is safe to print: `JSON.stringify` leaves C1 controls and bidi overrides raw, and makes Infinity null. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, withInfinity, 2).replace(unsafe, (found) =>
    found.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );

/** One word for a POSIX shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const escapeMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>|~&#]/g, "\\$&");

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Agents wrap our text in tags such as `<system-reminder>`. Their names have several parts or name a role, unlike HTML's. */
const wrapperCloser =
  /<(?=\s{0,9}\/\s{0,9}(?:[a-z]{0,40}[-_:\p{Cf}]|system|user|assistant|human|context|instruction|reminder))/giu;

/** Text for a model, on one line, that cannot close the agent's wrapper around it. */
export const forModel = (text: string): string => oneLine(text).replace(wrapperCloser, "<\\");
