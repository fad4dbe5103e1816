import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "@effect/vitest";

// The linter refuses files that import each other, and has no such rule for folders.

const files = readdirSync("src", { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => name.endsWith(".ts"));

it("has no two folders that import each other", () => {
  const imports = new Set(
    files.flatMap((file) =>
      Array.from(readFileSync(`src/${file}`, "utf8").matchAll(/ from "(\.[^"]+)"/g), ([, path]) => {
        const folder = posix.dirname(file);
        return `${folder} > ${posix.dirname(posix.join(folder, path))}`;
      }),
    ),
  );
  const reversed = (pair) => pair.split(" > ").reverse().join(" > ");
  expect(imports).toContain("programs/recall > services");
  expect([...imports].filter((pair) => pair !== reversed(pair) && imports.has(reversed(pair)))).toEqual([]);
});

it("has at most 24 files in a folder", () => {
  const folders = files.map((file) => posix.dirname(file));
  expect([...new Set(folders)].filter((one) => folders.filter((other) => other === one).length > 24)).toEqual([]);
});
