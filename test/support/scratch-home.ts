import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, vi } from "vitest";

// No test may see the machine's own home, preferences or transcripts. npm keeps its settings and cache.
process.env.npm_config_userconfig ??= join(homedir(), ".npmrc");
process.env.npm_config_cache ??= join(homedir(), ".npm");
const root = realpathSync(mkdtempSync(join(tmpdir(), "nanocoder-memory-")));
for (const name of Object.keys(process.env)) {
  if (/^(XDG_|GIT_(?!SSL)|CLAUDE_|CODEX_|GEMINI_|NANOCODER_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  SCRATCH_ROOT: root,
  HOME: join(root, "home"),
  NANOCODER_DATA_DIR: join(root, "data"),
  NANOCODER_CONFIG_DIR: join(root, "config"),
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

// Test files share a process.
afterEach(() => {
  vi.unstubAllEnvs();
});

// Vitest asks for 100 frames, which every missing file and tagged error would pay for.
Error.stackTraceLimit = 10;

// A run of tests that never wait would keep the worker from answering the runner.
afterEach(() => new Promise((done) => setImmediate(done)));
