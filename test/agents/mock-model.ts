import { createServer } from "node:http";
import { text } from "node:stream/consumers";

// A step is `{ say }`, or `{ tool, input }` for a call. For Claude Code, a list of calls is one reply.
// Codex names an MCP server's tools by a `namespace` as well.

const chat = ({ tool, input, say }, id) => {
  const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
  const delta = tool ? { role: "assistant", tool_calls: [call] } : { role: "assistant", content: say };
  const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
  return [
    { id, choices: [{ index: 0, delta }] },
    { id, choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage },
    "[DONE]",
  ];
};

const responses = ({ tool, namespace, input, say }, id) => [
  { type: "response.created", response: { id } },
  {
    type: "response.output_item.done",
    item: tool
      ? { type: "function_call", call_id: id, namespace, name: tool, arguments: JSON.stringify(input) }
      : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: say }] },
  },
  { type: "response.completed", response: { id } },
];

const gemini = ({ tool, input, say }) => {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text: say }];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
};

const messages = (step, id) => [
  {
    type: "message_start",
    message: { id, role: "assistant", model: "mock", content: [], usage: { input_tokens: 10, output_tokens: 1 } },
  },
  ...[step].flat().flatMap(({ tool, input, say }, index) => [
    {
      type: "content_block_start",
      index,
      content_block: tool
        ? { type: "tool_use", id: `${id}_${index}`, name: tool, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index,
      delta: tool
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text: say },
    },
    { type: "content_block_stop", index },
  ]),
  { type: "message_delta", delta: { stop_reason: step.say ? "end_turn" : "tool_use" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

const protocols = {
  "/chat/completions": chat,
  "/responses": responses,
  ":streamGenerateContent": gemini,
  "/v1/messages?": messages,
};

const asEvent = (event) =>
  `${event.type ? `event: ${event.type}\n` : ""}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;

/** Speaks the agents' protocols on loopback and records each request. `script` holds the next answers. */
export const mockModel = async () => {
  const requests = [];
  const script = [];
  let count = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, protocol] = Object.entries(protocols).find(([path]) => request.url.includes(path)) ?? [];
    if (!protocol) return response.writeHead(404).end();
    // A request with no tools is a side task, such as naming the conversation.
    const isTurn = JSON.parse(body).tools?.length > 0;
    if (isTurn) requests.push(body);
    const events = protocol((isTurn && script.shift()) || { say: "Done." }, `mock_${++count}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(asEvent).join(""));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}`, script, take: () => requests.splice(0) };
};
