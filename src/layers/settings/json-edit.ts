import { isRecord } from "effect/Predicate";
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import { parseJsonc } from "../../schema/files.js";
import { type Fields, fieldsOf, itemsOf } from "../../schema/text/json.js";

/** The object in a settings file, or undefined when it holds something else. One with only comments, or nothing, is an empty object. */
export const parseSettingsFile = (text: string): Fields | undefined => {
  const value = parseJsonc(text) ?? parseJsonc(`${text}\n{}`);
  return isRecord(value) ? value : undefined;
};

/** The value at a path in a settings file, if there is one. */
export const valueAt = (text: string, path: JSONPath): unknown =>
  path.reduce<unknown>(
    (value, key) => (typeof key === "number" ? itemsOf(value)[key] : fieldsOf(value)[key]),
    parseSettingsFile(text),
  );

/** Whether `setAt` can write below this path: the file parses, and each key on the way holds an object or is absent. */
export const canHoldObject = (text: string, path: ReadonlyArray<string>): boolean =>
  parseSettingsFile(text) !== undefined &&
  path.map((_, at) => valueAt(text, path.slice(0, at + 1))).every((value) => value === undefined || isRecord(value));

// jsonc-parser's own `modify` reformats neighbouring lines and drops their comments. These edits touch nothing else,
// and `removeAt` undoes `setAt` to the byte. Both take text that is known to parse, with an object at its root.

const endOf = (node: Node): number => node.offset + node.length;

const splice = (text: string, from: number, to: number, inserted = ""): string =>
  text.slice(0, from) + inserted + text.slice(to);

const nodeAt = (text: string, path: JSONPath): Node | undefined => {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const key = path.at(-1);
  const parent = root && findNodeAtLocation(root, path.slice(0, -1));
  if (key === undefined) return root;
  if (typeof key === "number") return parent?.type === "array" ? parent.children?.[key] : undefined;
  // Of two equal keys, the last one counts.
  return parent?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
};

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";

/** Sets a value, creating the containers on the way. An index past the end appends to an array. */
export const setAt = (text: string, path: JSONPath, value: unknown): string => {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const serialize = (indent: string): string =>
    JSON.stringify(value, null, indentUnit).replaceAll("\n", lineEnd + indent);
  const existing = nodeAt(text, path);
  if (existing) return splice(text, existing.offset, endOf(existing), serialize(indentAt(text, existing.offset)));

  const key = path.at(-1);
  if (key === undefined) return `${text}${text === "" || text.endsWith("\n") ? "" : lineEnd}${serialize("")}${lineEnd}`;
  const parent = nodeAt(text, path.slice(0, -1));
  if (parent?.children === undefined) {
    return setAt(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
  }
  const label = typeof key === "number" ? "" : `${JSON.stringify(key)}: `;
  const last = parent.children.at(-1);
  if (last === undefined) {
    // Insert right after the bracket, which tells `removeAt` that the empty container was the person's own.
    return splice(text, parent.offset + 1, parent.offset + 1, label + serialize(indentAt(text, parent.offset)));
  }
  const indent = indentAt(text, last.offset);
  return splice(text, endOf(last), endOf(last), `,${lineEnd}${indent}${label}${serialize(indent)}`);
};

/** Leaves the text alone, with its layout and comments, when the value is the same. */
export const setIfChanged = (text: string, path: JSONPath, value: unknown): string =>
  JSON.stringify(valueAt(text, path)) === JSON.stringify(value) ? text : setAt(text, path, value);

/** The offset of the comma between two nodes, ignoring commas in comments. */
const commaIn = (gap: string): number =>
  gap.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (c) => " ".repeat(c.length)).indexOf(",");

/** Removes a value, and the containers that `setAt` made for it. Gives "" when nothing is left of the file. */
export const removeAt = (text: string, path: JSONPath): string => {
  const value = nodeAt(text, path);
  if (value === undefined) return text;
  const node = value.parent?.type === "property" ? value.parent : value;
  const parent = node.parent;
  if (parent === undefined) return splice(text, node.offset, endOf(node)).replace(/\r?\n$/, "");

  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const next = siblings[siblings.indexOf(node) + 1];
  const from = previous ? endOf(previous) : parent.offset + 1;
  const before = text.slice(from, node.offset);
  const after = text.slice(endOf(node), next?.offset ?? endOf(parent) - 1);
  if (!previous && !next && /^\r?\n\s*$/.test(before) && after.trim() === "") return removeAt(text, path.slice(0, -1));

  const withoutComma = (gap: string): string => (commaIn(gap) < 0 ? gap : splice(gap, commaIn(gap), commaIn(gap) + 1));
  const lead = previous ? withoutComma(before) : before;
  const rest = previous ? after : withoutComma(after);
  return splice(text, from, endOf(node) + after.length, (lead.trim() === "" ? "" : lead) + rest);
};

/** Whether a key on the way to a value stands twice. Programs differ in which one counts, and removing one uncovers the other. */
export const repeatsKey = (text: string, path: ReadonlyArray<string>): boolean =>
  path.some(
    (key, depth) =>
      (nodeAt(text, path.slice(0, depth))?.children ?? []).filter(({ children }) => children?.[0]?.value === key)
        .length > 1,
  );
