import { PNG, user } from "./client.ts";
import { BODY_CASES, testRules } from "./rule-cases.ts";

const call = (more = {}) => ({ type: "function_call", call_id: "c1", name: "ls", arguments: "{}", ...more });
const result = (output = "done") => ({ type: "function_call_output", call_id: "c1", output });
const reasoning = (more = {}) => ({ type: "reasoning", id: "rs_1", summary: [], ...more });
const image = (data) => [{ type: "input_image", image_url: `data:image/png;base64,${data}` }];
const after = (...items) => ({ input: [user("hi"), ...items] });
const tool = (more = {}) => ({ type: "function", name: "ls", parameters: { type: "object" }, ...more });
const effort = (model, level) => ({ model, reasoning: { effort: level } });
const chatgpt = { service: "chatgpt" };

// biome-ignore format: one row a case
const CASES = [
  ["none", "a round trip with an image", { ...after(call(), result(image(PNG))), ...effort("gpt-6.2-sol", "max"), tools: [tool()], max_output_tokens: 16 }, { service: "openai" }],
  ["none", "input as a string", { input: "hi" }],
  ["input", "'input'", { input: [] }],
  ["field", "Unknown parameter: 'max_tokens'", { max_tokens: 100 }, { service: "openai" }],
  ["outputFloor", ">= 16", { max_output_tokens: 15 }],
  ["toolName", "does not match pattern", { tools: [{ type: "function", function: { name: "ls" } }] }],
  ["duplicateTool", "must be unique", { tools: [tool(), tool()] }],
  ["toolSchema", "Invalid schema", { tools: [tool({ parameters: { type: "array" } })] }],
  ["effort", "does not support 'none' with this model", effort("gpt-6.2-sol", "none")],
  ["effortWithoutReasoning", "'reasoning.effort' is not supported", effort("gpt-4o", "low")],
  ["grokEffort", "does not support 'max'", effort("grok-4.7", "max"), { service: "grok" }],
  ["temperature", "'temperature' does not support", { model: "gpt-6-luna", temperature: 0 }],

  ["chatgptStore", "Store must be set to false", { store: undefined }, chatgpt],
  ["chatgptField", "Unsupported parameter: max_output_tokens", { max_output_tokens: 100 }, chatgpt],
  ["chatgptSystemRole", "System messages", after({ role: "system", content: "x" }), chatgpt],
  ["chatgptBareTool", "namespace", { tools: [tool()] }, chatgpt],
  ["none", "tools in a namespace", { tools: [{ type: "namespace", name: "pi", tools: [tool()] }] }, chatgpt],
  ["none", "tools in an input item", after({ type: "additional_tools", role: "developer", tools: [tool()] }), chatgpt],

  ["itemShape", "input[1].summary", after(reasoning({ summary: undefined }))],
  ["itemShape", "input[1].type", after({ type: "tool_use" })],
  ["role", "input[1].role", after({ role: "tool", content: "x" })],
  ["partType", "Invalid value: 'input_text'", after({ role: "assistant", content: [{ type: "input_text", text: "x" }] })],
  ["image", "unsupported image", after(user(image("aGk=")))],
  ["idLength", "maximum length 64", after(call({ id: `fc_${"x".repeat(62)}` }), result())],
  ["idPrefix", "begins with 'fc'", after(call({ id: "toolu_1" }), result())],
  ["duplicateId", "Duplicate item", after(call(), result(), call(), result())],
  ["callName", "input[1].name", after(call({ name: "a b" }), result())],
  ["callArguments", "Failed to parse", after(call({ arguments: "{" }), result())],
  ["orphanResult", "No tool call found", after(result(), call())],
  ["unansweredCall", "No tool output found for function call c1", after(call())],
  ["notPersisted", "Items are not persisted when `store` is set to false", after(reasoning()), { status: 404 }],
  ["encryptedContent", "could not be verified", after(reasoning({ encrypted_content: "Zm9yZ2Vk" }))],
  ["opencodeWire", "is not supported for format", { model: "glm-5.3" }, { service: "opencode", status: 401 }],
  ["opencodeSession", "x-opencode-session", { model: "grok-4.7" }, { service: "opencode" }],
];

testRules("responses", [...BODY_CASES, ...CASES], ["reasoningWithoutItem", "itemWithoutReasoning"]);
