import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { binary, sandbox } from "../../support/sandbox.js";

const exampleId = "18d51c0d";

/** "…" stands for any lines, and the example's id for any other. */
const patternOf = (shown) =>
  new RegExp(
    `^${shown
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replaceAll("…\n", "[^]*?")
      .replace(exampleId, "([\\da-f]{8})")}$`,
  );

it("the team guide shows what its commands print, and Codex is sent what it says", async () => {
  const box = sandbox();
  box.write("ledger/sum.go", "package ledger\n");
  box.write("release/publish.sh", "");
  box.git("config", "user.name", "test");
  box.git("config", "user.email", "test@example.com");
  mkdirSync(join(box.root, "bin"));
  symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
  const env = { ...box.env, PATH: `${box.root}/bin:${process.env.PATH}` };
  let id = "";
  const play = (section) => {
    for (const [, , file, block = ""] of section.matchAll(/^(`{3,})(?:console|text file=(\S+))\n(.*?)^\1$/gms)) {
      if (file) box.write(file, block);
      for (const step of file ? [] : block.split(/^\$ /m).slice(1)) {
        const [command, ...shown] = step.split("\n");
        const script = `exec 2>&1; ${command.replace(exampleId, id)}`;
        const { status, stdout } = spawnSync("sh", ["-c", script], { cwd: box.cwd, env, encoding: "utf8" });
        const pattern = patternOf(shown.join("\n"));
        expect([status, stdout], command).toEqual([0, expect.stringMatching(pattern)]);
        id = pattern.exec(stdout)?.[1] ?? id;
      }
    }
  };
  let conversations = 0;
  const codexIsSent = async (event) => {
    const input = JSON.stringify({ session_id: `s${conversations++}`, cwd: box.cwd, ...event });
    const { stdout } = await box.run(["hook", "codex"], { input });
    return JSON.parse(stdout || "{}").hookSpecificOutput?.additionalContext ?? "";
  };
  const onReading = (path) =>
    codexIsSent({ hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: `cat ${path}` } });
  const onAsking = (prompt) => codexIsSent({ hook_event_name: "UserPromptSubmit", prompt });
  const [, following, slimming, pullRequest] = readFileSync("docs/team.md", "utf8").split(
    /^## (?=Give one|Slim a|Change the)/m,
  );

  play(following);
  expect(await onReading("ledger/sum.go")).toContain("Ledger entries are never updated.");
  expect(await onAsking("tag from main")).toBe("");
  play(slimming);
  expect(await onAsking("tag from main")).toContain("Tag only from main.");
  expect(await onReading("release/publish.sh")).toContain("Write the changelog before you tag.");
  play(pullRequest);
  expect(await onReading("ledger/total.go")).toContain("Amounts are whole cents.");
});
