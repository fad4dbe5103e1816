import { createRequire } from "node:module";
import { runHook } from "../hook/run.js";

/** Always exit code 0: any other can make the host swallow the prompt. */
const finish = (answer: string): void => {
  if (answer === "") process.exit(0);
  process.stdout.write(`${answer}\n`, () => process.exit(0));
};

process.on("uncaughtException", () => process.exit(0));
void runHook(process.argv.slice(3), () => createRequire(__filename)("./hook-command.cjs")).then(finish);
