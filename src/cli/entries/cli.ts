import { runCli } from "../run.js";

runCli();
