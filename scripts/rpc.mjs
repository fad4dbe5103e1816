import { createInterface } from "node:readline";

/** A JSON-RPC client for a started binary. A request gives its reply, and `before`: all that arrived ahead of it. */
export const rpc = ({ child }) => {
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let count = 0;
  const request = async (method, params) => {
    const id = `request-${++count}`;
    send({ id, method, params });
    const before = [];
    for (let message = await next(); ; message = await next()) {
      if (message.id === id) return { ...message, before };
      before.push(message);
    }
  };
  return { request, send, next };
};
