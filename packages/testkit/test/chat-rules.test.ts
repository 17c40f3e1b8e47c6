import { PNG, user } from "./client.ts";
import { BODY_CASES, testRules } from "./rule-cases.ts";

const ID = "abcDEF123";
const call = (id = ID, fields = {}) => ({ id, type: "function", function: { name: "ls", arguments: "{}", ...fields } });
const calling = (calls = [call()], fields = {}) => ({ role: "assistant", content: "", tool_calls: calls, ...fields });
const result = (id = ID, content = "done") => ({ role: "tool", tool_call_id: id, content });
const after = (...messages) => ({ messages: [user("hi"), ...messages], stream_options: undefined });
const tool = (name = "ls", parameters = { type: "object" }) => ({ type: "function", function: { name, parameters } });
const image = (data) => [{ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }];
const signed = (thought_signature) => ({ ...call(), extra_content: { google: { thought_signature } } });
const [openai, deepseek, gemini, mistral, grok] = ["openai", "deepseek", "gemini", "mistral", "grok"].map(
  (service) => ({ service }),
);

// biome-ignore format: one row a case
const CASES = [
  ["none", "a round trip with parallel calls and an image", { ...after(calling([call("a"), call("b")]), result("b"), result("a"), user(image(PNG))), tools: [tool()] }],
  ["messages", "empty array", { messages: [] }],
  ["role", "messages[1].role", after({ role: "robot", content: "x" })],
  ["content", "expected a string, got null", after(user(null))],
  ["emptyCalls", "tool_calls': empty array", after(calling([]))],
  ["callShape", "tool_calls[0].id", after(calling([call("")]), result(""))],
  ["callShape", "tool_calls[0].type", after(calling([{ ...call(), type: undefined }]), result())],
  ["callIdLength", "maximum length 40", after(calling([call("x".repeat(41))]), result("x".repeat(41)))],
  ["duplicateCallId", "Duplicate value", after(calling(), result(), calling(), result())],
  ["callName", "does not match pattern", after(calling([call(ID, { name: "read file" })]), result())],
  ["callArguments", "Failed to parse", after(calling([call(ID, { arguments: '{"a":' })]), result())],
  ["callArguments", "Failed to parse", after(calling([call(ID, { arguments: "" })]), result())],
  ["orphanResult", "must be a response to a preceeding message", after(result())],
  ["orphanResult", "must be a response to a preceeding message", after(calling(), result(), result())],
  ["unansweredCall", "must be followed by tool messages", after(calling(), user("stop"), result())],
  ["unansweredCall", "response messages: b", after(calling([call("a"), call("b")]), result("a"))],
  ["unansweredCall", "number of function response parts", after(calling()), gemini],
  ["imageRole", "only allowed for messages with role 'user'", after(calling(), result(ID, image(PNG)))],
  ["image", "unsupported image", after(user(image(PNG.slice(0, 60))))],
  ["toolName", "does not match pattern", { tools: [tool("a.b")] }],
  ["toolName", "maximum length 64", { tools: [tool("a".repeat(65))] }],
  ["duplicateTool", "must be unique", { tools: [tool(), tool()] }],
  ["toolSchema", "Invalid schema for function 'ls'", { tools: [tool("ls", { anyOf: [] })] }],
  ["emptyTools", "'tools': empty array", { tools: [] }],
  ["toolChoiceWithoutTools", "only allowed when 'tools'", { tool_choice: "none" }],
  ["developerRole", "unknown variant `developer`", after({ role: "developer", content: "x" })],
  ["assistantContent", "expected a string", after(calling([call()], { content: null }), result())],
  ["emptyAssistant", "either content or tool_calls", after({ role: "assistant", content: "" }, user("?"))],
  ["blankResult", "must not be empty", after(calling(), result(ID, " "))],
  ["none", "from OpenAI what other hosts refuse", after({ role: "developer", content: "x" }, calling([call()], { content: null }), result(ID, "")), openai],

  ["openaiField", "Unknown parameter: 'top_k'", { top_k: 20 }, openai],
  ["none", "an extra field elsewhere", { top_k: 20, max_tokens: 9, temperature: 0.2 }],
  ["effort", "does not support 'minimal' with this model", { model: "gpt-6.2-sol", reasoning_effort: "minimal" }, openai],
  ["effort", "does not support 'none' with this model", { model: "gpt-6.3-astra", reasoning_effort: "none" }, openai],
  ["effort", "does not support 'off'", { reasoning_effort: "off" }],
  ["effortWithoutReasoning", "'reasoning_effort' is not supported", { model: "gpt-4.1", reasoning_effort: "low" }, openai],
  ["temperature", "'temperature' does not support 0.2", { model: "gpt-5", temperature: 0.2 }, openai],
  ["maxTokens", "Unsupported parameter: 'max_tokens'", { model: "o3", max_tokens: 100 }, openai],
  ["stop", "Unsupported parameter: 'stop'", { model: "gpt-5", stop: ["x"] }, openai],
  ["toolsWithReasoning", "not supported for gpt-5.4", { model: "gpt-5.4", tools: [tool()], reasoning_effort: "low" }, openai],
  ["toolsWithReasoning", "not supported for gpt-5.6", { model: "gpt-5.6", tools: [tool()] }, openai],
  ["none", "tools on GPT-5.4 with no effort", { model: "gpt-5.4", tools: [tool()], max_completion_tokens: 9, temperature: 1 }, openai],
  ["none", "tools on GPT-5.6 with effort none", { model: "gpt-5.6", tools: [tool()], reasoning_effort: "none" }, openai],
  ["grokEffort", "does not support 'none'", { reasoning_effort: "none" }, grok],

  ["deepseekModel", "Model Not Exist", { model: "claude-opus-5-5" }, deepseek],
  ["deepseekSwitch", "unknown variant `adaptive`", { thinking: { type: "adaptive" } }, deepseek],
  ["deepseekEffort", "unknown variant `minimal`", { reasoning_effort: "minimal" }, deepseek],
  ["deepseekToolChoice", "Thinking mode does not support", { tools: [tool()], tool_choice: "required" }, deepseek],
  ["deepseekReplay", "`reasoning_content` in the thinking mode", after(calling(), result()), deepseek],
  ["none", "empty reasoning on DeepSeek", after(calling([call()], { reasoning_content: "" }), result()), deepseek],
  ["none", "no reasoning on DeepSeek with thinking off", { ...after(calling(), result()), thinking: { type: "disabled" } }, deepseek],

  ["geminiMissingSignature", "missing a thought_signature", after(calling(), result()), gemini],
  ["geminiSignature", "Corrupted thought signature", after(calling([signed("Zm9yZ2Vk")]), result()), gemini],
  ["geminiThinkingOff", "only works in thinking mode", { reasoning_effort: "none" }, gemini],
  ["none", "another model's call on Gemini", after(calling([signed("skip_thought_signature_validator")]), result()), gemini],
  ["none", "an unsigned call on Gemini 2", { ...after(calling(), result()), model: "gemini-2.5-pro" }, gemini],

  ["mistralField", "stream_options: Extra inputs", {}, { ...mistral, status: 422 }],
  ["mistralField", "reasoning_content: Extra inputs", after(calling([call()], { reasoning_content: "" }), result()), { ...mistral, status: 422 }],
  ["mistralCallId", "with a length of 9", after(calling([call("call_1")]), result("call_1")), mistral],
  ["mistralUserAfterTool", "Unexpected role 'user' after role 'tool'", after(calling(), result(), user("stop")), mistral],
  ["mistralLastRole", "Expected last role User or Tool", after({ role: "assistant", content: "So" }), mistral],
  ["mistralEffort", "does not support 'low'", { ...after(), reasoning_effort: "low" }, mistral],
  ["none", "a round trip on Mistral", after(calling(), result()), mistral],
  ["mistralEffort", "does not support 'none'", { ...after(), model: "mistral-large-4", reasoning_effort: "none" }, mistral],
  ["mistralThinking", "valid list", after(calling([call()], { content: [{ type: "thinking", thinking: "Hm." }] }), result()), { ...mistral, status: 422 }],

  ["kimiThinkingOff", "only type=enabled", { model: "kimi-k2.7-code", thinking: { type: "disabled" } }, { service: "kimi" }],
  ["ollamaThinking", "does not support thinking", { model: "llama3.3", reasoning_effort: "low" }, { service: "ollama" }],
  ["templateEffort", "Unexpected reasoning effort high", { model: "Qwen3.8-27B", chat_template_kwargs: { reasoning_effort: "high" } }, { service: "llamacpp", status: 500 }],
  ["opencodeWire", "is not supported for format", { model: "grok-4.7" }, { service: "opencode", status: 401 }],
  ["opencodeSession", "x-opencode-session", { model: "glm-5.3" }, { service: "opencode" }],
];

testRules("chat", [...BODY_CASES, ...CASES], ["openrouterMissingDetails", "openrouterDetails"]);
