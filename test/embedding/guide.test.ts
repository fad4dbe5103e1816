import { readFileSync } from "node:fs";
import { expect, it } from "@effect/vitest";
import { compileClient, snippetWith } from "../support/client.js";
import { sandbox } from "../support/sandbox.js";

it("embeds in five hosts with the guide's 20 lines, where there is no Effect to load", () => {
  const guide = sandbox().write("memory.ts", snippetWith("commandsWith"));
  expect(readFileSync(guide, "utf8").trim().split("\n").length).toBeLessThanOrEqual(20);
  const { errors, run, remove } = compileClient([guide, "test/embedding/host.ts", "test/embedding/call-sites.ts"]);
  expect(errors).toBe("");
  remove("effect");
  expect(run("call-sites.ts")).toMatchObject({ status: 0, stderr: "Recalling 1 project memory...\n" });
}, 120_000);

it("replaces the store as the guide shows", () => {
  const { errors, run } = compileClient([sandbox().write("store.ts", snippetWith("services: { store"))]);
  expect(errors).toBe("");
  expect(run("store.ts").stdout).toContain("- The auth module uses Clerk.");
}, 120_000);
