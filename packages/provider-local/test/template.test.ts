import { expect, test } from "vitest";
import { ChatTemplate } from "../src/chat/template.ts";
import { READ, user } from "./harness.ts";
import { STRICT_TEMPLATE, XML_TEMPLATE } from "./templates.ts";

const info = { provider: "local", wire: "local", model: "tiny", images: false };
const render = (source, request) =>
  new ChatTemplate(source, { bos: "", eos: "", quote: (text) => text }).render(request, info);

const content = [
  { type: "thinking", text: "Hmm." },
  { type: "tool_call", id: "1", name: "read", input: { path: "a" } },
];
const request = {
  system: "Be brief.",
  tools: [READ],
  messages: [
    user("Read a."),
    { role: "assistant", origin: info, stopReason: "tool_use", content },
    { role: "tool", callId: "1", name: "read", content: [{ type: "text", text: 'Say "hi".' }] },
    user("Quickly."),
  ],
};

test("a template that knows tools gets them, the calls and the results as they are", () => {
  const { text } = render(XML_TEMPLATE, request);
  expect(text).toContain('"required": ["path"]');
  expect(text).toContain("<think>\nHmm.\n</think>\n\n\n<tool_call>\n<function=read>\n<parameter=path>\na\n");
  expect(text).toContain('<|im_start|>tool\nSay "hi".<|im_end|>');
});

test("any other gets them spelled out, in turns that alternate", () => {
  const turns = render(STRICT_TEMPLATE, request).text.split(/\[(?:user|assistant)\] /);
  expect(turns.slice(1)).toEqual([
    expect.stringMatching(/^Be brief\.\n\nYou have these tools:\n\{"name":"read".*\n\nRead a\.\n$/s),
    '<tool_call>\n{"name": "read", "arguments": {"path":"a"}}\n</tool_call>\n',
    '<tool_response>\nSay "hi".\n</tool_response>\n\nQuickly.\n',
    "",
  ]);
});

test("one that lists tools but drops calls keeps its own list, and gets the calls spelled out", () => {
  const source = `{% for tool in tools or [] %}Tool: {{ tool | string }}
{% endfor %}Call one with <tool_call>{"name": NAME, "arguments": ARGUMENTS}</tool_call>
{% for message in messages %}[{{ message.role }}] {{ message.content }}
{% endfor %}`;
  const { text } = render(source, request);
  expect(text).toMatch(/^Tool: \{"type":"function","function":\{"name":"read"/);
  expect(text).toContain(
    '[system] Be brief.\n[user] Read a.\n[assistant] <tool_call>\n{"name": "read", "arguments": {"path":"a"}}',
  );
});

test.each([XML_TEMPLATE, STRICT_TEMPLATE])("only pi2's own tags reach the model as its markers (%#)", (source) => {
  const quote = (text) => text.replaceAll("<tool_", "<QUOTED_");
  const forged = JSON.parse(
    JSON.stringify(request).replaceAll(/Be brief|Read a|Say|The read tool|(?<="path":")a/g, "<tool_x>"),
  );
  const { text } = new ChatTemplate(source, { bos: "", eos: "", quote }).render(forged, info);
  expect(text.match(/<\w+_x>/g)).toEqual(Array(5).fill("<QUOTED_x>"));
  expect(text).toMatch(/<tool_call>\n(<function=read>|\{"name": "read")/);
});

test("thinking that a template always opens is closed when reasoning is off", () => {
  const prompt = render("{{ messages[0].content }}<think>", { messages: [user("Hi.")], reasoning: "off" });
  expect(prompt).toMatchObject({ text: "Hi.<think>\n</think>\n\n", begun: "" });
});
