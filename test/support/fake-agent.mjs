import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

// An ACP agent that reports each line it was given as a "heard" notification, and does what a prompt's `_meta` says.
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (sessionId, update) => send({ method: "session/update", params: { sessionId, update } });
let sessions = 0;

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const { updates = [], exit, fail, helper, stopReason = "end_turn" } = params?._meta ?? {};
  const sessionId = params?.sessionId ?? `s${++sessions}`;
  send({ method: "heard", params: { method, params } });
  for (const one of updates) update(sessionId, one);
  if (helper) send({ method: "helper", params: { pid: spawn("sleep", ["600"], { stdio: "inherit" }).pid } });
  if (exit !== undefined) process.exit(exit);
  if (fail) send({ id, error: { code: -32603, message: "failed" } });
  else send({ id, result: method === "session/new" ? { sessionId } : { stopReason } });
}
