import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, scratchProject } from "./scratch.mjs";

const project = scratchProject();
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=demo", "-c", "user.email=demo@example.com", ...args], {
    ...project,
    stdio: "ignore",
  });
const commit = () => [git("add", "-A"), git("commit", "-m", "Work")];
const writeLedger = (text) => writeFileSync(join(project.cwd, "ledger/sum.go"), text);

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
      : `The agent tries ${command} again, and it passes.`,
  );
};

mkdirSync(join(project.cwd, "ledger"));
writeLedger("package ledger\n");
writeFileSync(join(project.cwd, "deploy.sh"), "");
commit();

console.log("# A fact arrives when the agent reads a file that it is about.");
run("remember", "--path", "ledger/**", "Amounts are whole cents; ledger/sum.go does the rounding.");
agentReads("ledger/sum.go");

console.log("\n# Somebody changes that file, and the fact goes stale with it.");
writeLedger("package ledger // rewritten\n");
commit();
agentReads("ledger/sum.go");

console.log("\n# A team's fact follows the branch.");
run("team", "on");
console.log("$ git switch -c canary");
git("switch", "-c", "canary");
run("remember", "--team", "--path", "deploy.sh", "Deploy to the canary first.");
console.log("$ git add -A && git commit");
commit();
agentReads("deploy.sh");
console.log("$ git switch -");
git("switch", "-");
agentReads("deploy.sh");

console.log("\n# A forbidden command is held once, before it runs.");
run("remember", "Never run `terraform destroy`; ask the platform team.");
agentTries("terraform destroy");
agentTries("terraform destroy");
