import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import * as toml from "smol-toml";
import { contents } from "../support/records.js";
import { binary, sandbox } from "../support/sandbox.js";

// Release 0.1.0 wrote every file under fixtures/, outside the folders named for a commit. None is ever edited.
const fixtures = "test/released/fixtures";
const exported = JSON.parse(readFileSync(`${fixtures}/export.json`, "utf8"));

const upgraded = () => {
  const box = sandbox();
  cpSync(`${fixtures}/memory`, dirname(box.store), { recursive: true });
  cpSync(`${fixtures}/nanocoder-preferences.json`, box.preferences);
  box.write("src/db.ts", "export const pool = 1;\n");
  return box;
};

it("opens its store whole, with the pin and the cited file, and keeps it through a write", async () => {
  const box = upgraded();
  await box.run(["remember", "A fact of today."]);
  expect((await box.json(["list"])).slice(0, -1)).toEqual(exported);
  expect(contents((await box.json(["recall", "weather"])).memories)).toEqual(["Amounts are whole cents."]);
  expect(await box.json(["list", "--stale"])).toEqual([]);
  box.write("src/db.ts", "changed");
  expect(contents(await box.json(["list", "--stale"]))).toEqual(["The pool is owned by src/db.ts."]);
});

it("restores from its trash", async () => {
  const box = upgraded();
  expect(contents((await box.json(["restore"])).memories)).toEqual(["Invoices are sent by fax."]);
  expect(contents((await box.json(["restore"])).memories)).toEqual(["Deploys go to us-east-1."]);
});

it("opens its proposal list and its inbox", async () => {
  const box = upgraded();
  expect((await box.json(["accept", "1"]))._tag).toBe("AlreadyAccepted");
  expect((await box.json(["accept", "2"])).memory.content).toBe("Feature flags expire after ninety days.");
  expect(contents((await box.json(["propose"])).proposals)).toEqual(["Webhooks are retried five times."]);
});

it("knows what a running conversation was sent", async () => {
  const answer = async (session_id) => {
    const input = JSON.stringify({ session_id, prompt: "where do deploys go" });
    return (await upgraded().run(["hook", "claude"], { input })).stdout;
  };
  const systemMessage = "1 suggested memory waits for you. Review with: :memory propose";
  expect([JSON.parse(await answer("one")), await answer("two")]).toEqual([
    { systemMessage },
    expect.stringContaining("us-east-2"),
  ]);
});

it("imports its export and reads its preferences", async () => {
  const box = sandbox();
  await box.run(["import", join(process.cwd(), fixtures, "export.json")]);
  expect(await box.json(["export"])).toEqual(exported);
  expect(await upgraded().json(["config"])).toMatchObject({
    budget: { value: 480 },
    limit: { value: 5 },
    matching: { value: "adaptive" },
  });
});

describe.each(readdirSync(`${fixtures}/setup`))("the settings that it wrote for %s", (agent) => {
  const folder = `${fixtures}/setup/${agent}`;
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.includes("."));
  // The fixtures lack the leading dot, so that no agent takes them for this repository's own.
  const connected = () => {
    const box = upgraded();
    for (const file of files) box.write(`.${file}`, readFileSync(join(folder, file)));
    return { ...box, texts: () => files.map((file) => box.read(`.${file}`)).join("\n") };
  };
  const left = (box) => box.git("ls-files", "--others");

  it("count as connected, and `setup --remove` clears them", async () => {
    const box = connected();
    expect((await box.json(["status"])).agents).toMatchObject([{ agent, scope: "project" }]);
    await box.run(["setup", agent, "--remove"]);
    expect(left(box)).toBe("src/db.ts");
  });

  it("are upgraded by `setup` to what it writes anew", async () => {
    const [box, fresh] = [connected(), upgraded()];
    for (const one of [box, fresh]) await one.run(["setup", agent]);
    for (const file of files.map((name) => `.${name}`)) {
      const read = (one) => (file.endsWith(".json") ? JSON : toml).parse(one.read(file));
      expect(read(box)).toEqual(read(fresh));
    }
    await box.run(["setup", agent, "--remove"]);
    expect(left(box)).toBe("src/db.ts");
  });

  it.skipIf(agent === "nanocoder")("hold a hook that still recalls", () => {
    const box = connected();
    mkdirSync(join(box.root, "bin"));
    symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
    const [, command] = /"command": "(.* hook .*)"/.exec(box.texts());
    const env = { ...box.env, PATH: `${join(box.root, "bin")}:${box.env.PATH}` };
    const answer = execSync(command, { cwd: box.cwd, env, input: '{"prompt":"where do deploys go"}' });
    expect(JSON.parse(answer).hookSpecificOutput.additionalContext).toContain("us-east-2");
  });
});
