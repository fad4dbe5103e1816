import { expect, it } from "@effect/vitest";
import { absolutePath } from "../../../src/layers/platform/folders.js";

it.each([
  "C:\\Code\\My App\\src",
  "c:\\Code\\My App\\src",
  "C:/Code/My App/src/",
  "/c/Code/My App/src",
  "/c:/Code/My App/src",
  "/cygdrive/c/Code/My App/src",
  "\\\\?\\c:\\Code\\My App\\src",
])("gives %s one form on Windows, as a path and as the folder of one", (path) => {
  expect(absolutePath("win32", "D:\\other", path)).toBe("C:\\Code\\My App\\src");
  expect(absolutePath("win32", path, "../web\\a.ts")).toBe("C:\\Code\\My App\\web\\a.ts");
});

it.each([
  ["/c", "C:\\"],
  ["/code/a.ts", "D:\\code\\a.ts"],
  ["c/a.ts", "D:\\other\\c\\a.ts"],
  ["\\c\\a.ts", "D:\\c\\a.ts"],
  ["//server/share/a.ts", "\\\\server\\share\\a.ts"],
])("reads %s as %s on Windows", (path, expected) => {
  expect(absolutePath("win32", "d:\\other", path)).toBe(expected);
});

it.each(["darwin", "linux"])("sees no drive and no separator but the slash on %s", (platform) => {
  expect(absolutePath(platform, "/app", "/c/Code/")).toBe("/c/Code");
  expect(absolutePath(platform, "/app", "c:\\a.ts")).toBe("/app/c:\\a.ts");
  expect(absolutePath(platform, "/app", "src", "../web/a.ts")).toBe("/app/web/a.ts");
});
