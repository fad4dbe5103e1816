import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, scratchProject } from "./scratch.mjs";

const project = scratchProject();

const show = (...args) => {
  console.log(`\n$ nanocoder-memory ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  execFileSync(process.execPath, [binary, ...args], { ...project, stdio: "inherit" });
};

console.log("# Save a few facts, in a scratch repository.");
show("remember", "The auth module uses Clerk and avoids middleware in the edge runtime.");
show("remember", "-c", "codingStyle", "Use camelCase for all variable names.");
show("remember", "Failed webhook deliveries are retried twice, then parked.");
mkdirSync(join(project.cwd, "ledger"));
writeFileSync(join(project.cwd, "ledger/sum.go"), "package ledger\n");
show("remember", "--path", "ledger", "Amounts are whole cents.");
show("list");
console.log("\n# A prompt that touches a fact is handed it.");
show("recall", "why is the webhook not retrying?");
console.log("\n# One that does not is handed nothing.");
show("recall", "add a discount");

console.log("\n# But once the agent opens a file that a fact concerns, its hook is handed that fact.");
const read = { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path: "ledger/sum.go" } };
console.log(`\nRead ${read.tool_input.file_path}`);
const answer = execFileSync(process.execPath, [binary, "hook", "claude"], { ...project, input: JSON.stringify(read) });
console.log(JSON.parse(answer).hookSpecificOutput.additionalContext);
show("log");
