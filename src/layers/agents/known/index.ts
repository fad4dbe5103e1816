import type { KnownAgent } from "../formats/description.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";
import { nanocoder } from "./nanocoder.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

export const agents: ReadonlyArray<KnownAgent> = [
  claude,
  codex,
  copilot,
  cursor,
  gemini,
  nanocoder,
  opencode,
  pi,
  qwen,
];

export const agentNamed = (name: string | undefined): KnownAgent | undefined =>
  agents.find((agent) => agent.name === name);
