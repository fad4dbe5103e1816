import { defineConfig } from "vitest/config";

// `npm test` runs test/*.test.ts. The slow suites, which install packages, each have a mode named after their folder.
export default defineConfig(({ mode }) => ({
  define: { PACKAGE_VERSION: '"0.0.0-test"' },
  test: {
    include: [mode === "test" ? "test/*.test.ts" : `test/${mode}/*.test.ts`],
    setupFiles: ["test/support/scratch-home.ts"],
    testTimeout: mode === "test" ? 60_000 : 600_000,
    hookTimeout: 900_000,
  },
}));
