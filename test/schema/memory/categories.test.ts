import { expect, it } from "@effect/vitest";
import { inferCategory } from "../../../src/schema/memory/categories.js";

it.each([
  "The sidebar has a fixed width.",
  "Buffers are fixed-size.",
  "The header is position: fixed.",
  "Tests use a fixed random seed.",
  "The page size is fixed at 50.",
  "Never use defer inside a loop.",
  "Load scripts with `defer`.",
  "Always defer rows.Close() after a query.",
  "Needs Node 20 or later.",
  "Later rules override earlier ones.",
  "Reply no later than Friday.",
  "Prices come from a linear regression.",
  "The dev shell is a Nix flake.",
  "The limiter fails open.",
  "Never rewrite history on main.",
  "The wire format is Protobuf.",
  "Paths are Unix-style.",
  "We build for one CPU architecture.",
])("takes no category from a word in another sense: %j", (text) => {
  expect(inferCategory(text)).toBe("project");
});

it.each([
  ["Fixed the sidebar's width.", "bugFix"],
  ["The leak was fixed in 2.1.", "bugFix"],
  ["The fix is to close the socket.", "bugFix"],
  ["A regression broke uploads.", "bugFix"],
  ["The upload test is failing.", "bugFix"],
  ["That test is a known flake.", "bugFix"],
  ["We migrated to Vite.", "refactor"],
  ["The parser needs a rewrite.", "refactor"],
  ["Defer the export until spring.", "todo"],
  ["Dark mode is deferred.", "todo"],
  ["We will add paging later.", "todo"],
  ["Follow up with the vendor.", "todo"],
  ["The ownership question is unresolved.", "todo"],
  ["Each host has an adapter.", "architecture"],
  ["The storage layer has a fixed-size cache.", "architecture"],
  ["Run eslint --fix before a commit.", "codingStyle"],
  ["Format the code on save.", "codingStyle"],
  ["Our code style forbids default exports.", "codingStyle"],
])("files %j under %s", (text, category) => {
  expect(inferCategory(text)).toBe(category);
});
