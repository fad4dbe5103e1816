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

/** Sends the hook what Claude Code sends after a read, in a new conversation, and shows the lines of its block. */
const agentReads = (file_path) => {
  const event = {
    hook_event_name: "PostToolUse",
    session_id: randomUUID(),
    tool_name: "Read",
    tool_input: { file_path },
  };
  const answer = execFileSync(process.execPath, [binary, "hook", "claude"], {
    ...project,
    input: JSON.stringify(event),
    encoding: "utf8",
  });
  const lines = JSON.parse(answer || "{}").hookSpecificOutput?.additionalContext.match(/^- .*/gm) ?? ["(nothing)"];
  console.log(`The agent reads ${file_path}, and is sent:\n  ${lines.join("\n  ")}`);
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
