// Preloaded into a measured process: reports its peak resident size, in kB, on descriptor 3.
// Linux's maxRSS counts the parent's memory at the fork, so there the figure is read from /proc.
const { existsSync, readFileSync, writeSync } = require("node:fs");

process.on("exit", () => {
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  writeSync(3, /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
});
