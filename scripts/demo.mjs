import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { binary, scratchProject } from "./scratch.mjs";

const project = scratchProject();

const run = (...args) => {
  console.log(`$ nanocoder-memory ${args.map((arg) => (/[ *]/.test(arg) ? `'${arg}'` : arg)).join(" ")}`);
  const { status, stderr } = spawnSync(process.execPath, [binary, ...args], project);
  if (status !== 0) throw new Error(String(stderr));
};

/** Sends the hook one of Claude Code's events, and gives its answer. */
const hook = (event) => {
  const options = { ...project, input: JSON.stringify(event), encoding: "utf8" };
  return JSON.parse(execFileSync(process.execPath, [binary, "hook", "claude"], options) || "{}").hookSpecificOutput;
};
const linesOf = (block) => (block?.match(/^- .*/gm) ?? ["(nothing)"]).join("\n  ");

/** Each read is in a new conversation. */
const agentReads = (file_path) => {
  const answer = hook({
    hook_event_name: "PostToolUse",
    session_id: randomUUID(),
    tool_name: "Read",
    tool_input: { file_path },
  });
  console.log(`The agent reads ${file_path}, and is sent:\n  ${linesOf(answer?.additionalContext)}`);
};

/** All attempts are in one conversation. The command itself is never run. */
const agentTries = (command) => {
  const answer = hook({
    hook_event_name: "PreToolUse",
    session_id: "demo",
    tool_name: "Bash",
    tool_input: { command },
  });
  console.log(
    answer?.permissionDecision === "deny"
      ? `The agent tries ${command}, and is held with:\n  ${linesOf(answer.permissionDecisionReason)}`
      : `The agent tries ${command}, and it passes.`,
  );
};

for (const file of ["ledger/sum.go", "web/page.ts"]) {
  mkdirSync(join(project.cwd, dirname(file)));
  writeFileSync(join(project.cwd, file), "");
}

console.log("# A fact arrives when the agent reads a file that it is about.");
run("setup", "claude");
run("remember", "--path", "ledger/**", "Amounts are whole cents.");
agentReads("ledger/sum.go");
agentReads("web/page.ts");

console.log("\n# A command is held once, so that its rule arrives before it runs.");
run("remember", "--before", "git commit", "Commit subjects start with a ticket number.");
agentTries("git commit -m wip");
agentTries("git commit -m 'SHOP-12 Round the sums'");
