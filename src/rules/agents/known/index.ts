import type { Agent } from "../description.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import { nanocoder } from "./nanocoder.js";

export const agents: ReadonlyArray<Agent> = [claude, codex, gemini, nanocoder];

export const agentNamed = (name: string | undefined): Agent | undefined => agents.find((agent) => agent.name === name);
