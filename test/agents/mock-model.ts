import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const chat = ({ tool, say }) => {
  const call = { index: 0, id: "call-1", type: "function", function: tool };
  const delta = tool ? { role: "assistant", tool_calls: [call] } : { role: "assistant", content: say };
  return [
    { choices: [{ index: 0, delta }] },
    { choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }] },
    "[DONE]",
  ];
};

const responses = ({ say }) => [
  { type: "response.created", response: { id: "response-1" } },
  {
    type: "response.output_item.done",
    item: { type: "message", role: "assistant", id: "message-1", content: [{ type: "output_text", text: say }] },
  },
  { type: "response.completed", response: { id: "response-1" } },
];

const gemini = ({ say }) => [
  { candidates: [{ content: { role: "model", parts: [{ text: say }] }, finishReason: "STOP" }] },
];

const protocols = { "/chat/completions": chat, "/responses": responses, ":streamGenerateContent": gemini };

/** Speaks the three agents' protocols on loopback and records each request. `script` holds the next answers. */
export const mockModel = async () => {
  const requests = [];
  const script = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, protocol] = Object.entries(protocols).find(([path]) => request.url.includes(path)) ?? [];
    if (!protocol) return response.writeHead(404).end();
    requests.push(body);
    const events = protocol(script.shift() ?? { say: "Done." });
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
    );
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}`, script, take: () => requests.splice(0) };
};
