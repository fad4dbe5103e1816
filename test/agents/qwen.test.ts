import { describeAgent } from "./every-agent.js";

describeAgent("qwen");
