import { commands } from "../commands/index.js";
import { runCli } from "../run.js";

runCli(commands);
