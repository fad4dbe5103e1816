import { execFileSync } from "node:child_process";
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
show("list");
console.log("\n# A prompt that touches a fact is handed it.");
show("recall", "why is the webhook not retrying?");
console.log("\n# One that does not is handed nothing.");
show("recall", "make the logo bigger");
