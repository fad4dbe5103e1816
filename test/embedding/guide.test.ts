import { beforeAll, expect, it } from "@effect/vitest";
import { compileClient, snippetWith } from "../support/client.js";
import { sandbox } from "../support/sandbox.js";

let client: ReturnType<typeof compileClient>;

// One run of tsc for all snippets, since most of a run goes on Effect's declarations.
beforeAll(() => {
  const { write } = sandbox();
  const snippets = [
    write("memory.ts", snippetWith("commandsWith")),
    write("first.ts", snippetWith("ledger/sum.go")),
    write("store.ts", snippetWith("services: { store")),
  ];
  client = compileClient([...snippets, "test/embedding/host.ts", "test/embedding/call-sites.ts"]);
});

it("embeds in five hosts with the guide's 20 lines, where there is no Effect to load", () => {
  expect(snippetWith("commandsWith").trim().split("\n").length).toBeLessThanOrEqual(20);
  expect(client.errors).toBe("");
  expect(client.withoutEffect(() => client.run("call-sites.ts"))).toMatchObject({
    status: 0,
    stderr: "[plain] Recalling 1 project memory...\n",
  });
});

it("replaces the store as the guide shows", () => {
  expect(client.errors).toBe("");
  expect(client.run("store.ts").stdout).toContain("- The auth module uses Clerk.");
});

it("recalls on a tool call as the guide's first snippet shows", () => {
  expect(client.run("first.ts").stdout).toContain("- Amounts are whole cents.");
});
