import { recallCommand } from "../commands/recall.js";
import { runCli } from "../run.js";

runCli([recallCommand]);
