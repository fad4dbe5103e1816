import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const sweeps = readdirSync("test", { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "agents")
  .flatMap(({ name }) => readdirSync(`test/${name}`, { recursive: true }).map((file) => `test/${name}/${file}`))
  .filter((path) => path.endsWith(".test.ts") && readFileSync(path, "utf8").includes("support/sweeps.js"));

// These measure large inputs or compile other programs, and few changes affect them.
const large = ["test/layers/recall/quality.test.ts", "test/cli/limits.test.ts", "test/embedding/guide.test.ts"];

// The slow suites each have a mode. `npm test` runs the rest, and a sample of each sweep.
const suites = {
  test: ["test/**/*.test.ts"],
  slow: [...sweeps, ...large],
  install: ["test/install/*.test.ts"],
  agents: ["test/agents/*.test.ts"],
};

export default defineConfig(({ mode }) => ({
  define: { PACKAGE_VERSION: '"0.0.0-test"' },
  test: {
    include: suites[mode],
    exclude: ["**/node_modules/**", ...(mode === "test" ? ["test/install/**", "test/agents/**", ...large] : [])],
    setupFiles: ["test/support/scratch-home.ts"],
    testTimeout: mode === "test" ? 60_000 : 600_000,
    hookTimeout: 900_000,
    // Loading Effect and the source takes longer than most files' tests, so each worker does it once.
    isolate: false,
    // Effect makes many short-lived objects, and collecting them less often saves a tenth of the time.
    poolOptions: { forks: { execArgv: ["--min-semi-space-size=64", "--max-semi-space-size=64"] } },
    // The default leaves a core free, which on two cores doubles the time.
    maxWorkers: Math.max(2, availableParallelism() - 1),
  },
}));
