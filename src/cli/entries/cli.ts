import * as NodeRuntime from "@effect/platform-node/NodeRuntime";
import * as Cause from "effect/Cause";
import * as Exit from "effect/Exit";
import { runCli } from "../run.js";

NodeRuntime.runMain(runCli(process.argv.slice(2)), {
  disableErrorReporting: true,
  disablePrettyLogger: true,
  // Otherwise the process ends by itself, once its output has been flushed.
  teardown: (exit, onExit) => Exit.isFailure(exit) && onExit(Cause.isInterrupted(exit.cause) ? 130 : 1),
});
