import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The slow suites, which install packages, each have a mode named after their folder. `npm test` runs the rest.
export default defineConfig(({ mode }) => ({
  define: { PACKAGE_VERSION: '"0.0.0-test"' },
  test: {
    include: [mode === "test" ? "test/**/*.test.ts" : `test/${mode}/*.test.ts`],
    exclude: ["**/node_modules/**", ...(mode === "test" ? ["test/install/**", "test/agents/**"] : [])],
    setupFiles: ["test/support/scratch-home.ts"],
    testTimeout: mode === "test" ? 60_000 : 600_000,
    hookTimeout: 900_000,
    // Loading Effect and the source takes longer than most files' tests, so each worker does it once.
    isolate: false,
    // The default leaves a core free, which on two cores doubles the time.
    maxWorkers: Math.max(2, availableParallelism() - 1),
  },
}));
