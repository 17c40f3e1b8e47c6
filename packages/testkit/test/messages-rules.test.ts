import { PNG, user } from "./client.ts";
import { BODY_CASES, testRules } from "./rule-cases.ts";

const MARK = { cache_control: { type: "ephemeral" } };
const text = (words, more = {}) => ({ type: "text", text: words, ...more });
const call = (more = {}) => ({ type: "tool_use", id: "t1", name: "ls", input: {}, ...more });
const result = (more = {}) => ({ type: "tool_result", tool_use_id: "t1", content: "done", ...more });
const image = (data, media_type = "image/png") => ({ type: "image", source: { type: "base64", media_type, data } });
const thought = (signature) => ({ type: "thinking", thinking: "", signature });
const assistant = (...content) => ({ role: "assistant", content });
const after = (...messages) => ({ messages: [user("hi"), ...messages] });
const trip = (called = {}, answered = {}) => after(assistant(call(called)), user([result(answered)]));
const tool = (more = {}) => ({ name: "ls", input_schema: { type: "object" }, ...more });
const thinks = (model, type, more = {}) => ({ model, thinking: { type, ...more } });
const BINDING = { block_binding: { prefix_mismatch_behavior: "drop_block" } };
const old = { headers: { "anthropic-version": "2023-06-01" } };
const beta = { headers: { "anthropic-beta": "thinking-binding-controls-2026-08-01" } };
const deepseek = { service: "deepseek" };

// biome-ignore format: one row a case
const CASES = [
  ["none", "a round trip with an image and four marks", { ...after(assistant(text("Looking."), call()), user([result({ content: [image(PNG)], ...MARK }), text("Also", MARK)])), system: [text("Be brief.", MARK)], tools: [tool(MARK)] }, { service: "anthropic" }],
  ["version", "header is required", {}, { headers: { "anthropic-version": null } }],
  ["field", "reasoning_effort: Extra inputs", { reasoning_effort: "low" }, { service: "anthropic" }],
  ["maxTokens", "max_tokens: Field required", { max_tokens: undefined }],
  ["outputLimit", "200000 > 128000", { model: "claude-opus-5-5", max_tokens: 200_000 }],
  ["sampling", "temperature: Extra inputs", { temperature: 1 }],
  ["sampling", "`top_p` is deprecated", { model: "claude-opus-4-7", top_p: 0.5 }, old],
  ["sampling", "when thinking is enabled", { ...thinks("claude-opus-4-6", "adaptive"), temperature: 0.5 }, old],
  ["none", "a temperature under the old version", { model: "claude-haiku-4-5", temperature: 0.5 }, old],
  ["toolName", "should match pattern", { tools: [tool({ name: "a b" })] }],
  ["duplicateTool", "must be unique", { tools: [tool(), tool()] }],
  ["schemaRoot", "anyOf at the top level", { tools: [tool({ input_schema: { type: "object", anyOf: [] } })] }],
  ["schemaType", "should be 'object'", { tools: [tool({ input_schema: {} })] }],
  ["forcedTool", "tool_choice", { model: "claude-sonnet-5-5", tools: [tool()], tool_choice: { type: "any" } }],
  ["none", "a forced tool on Haiku", { model: "claude-haiku-5-5", tools: [tool()], tool_choice: { type: "any" } }],
  ["cacheMarks", "Found 5.", { ...trip(MARK, { content: [text("x", MARK)], ...MARK }), system: [text("s", MARK)], tools: [tool(MARK)] }],

  ["messages", "at least one message", { messages: [] }],
  ["role", "Unexpected role", after({ role: "system", content: "x" })],
  ["emptyMessage", "non-empty content", after(assistant(), user("?"))],
  ["blockType", "`tool_use` blocks are not permitted", after(user([call()]))],
  ["blockField", "text.origin: Extra inputs", after(user([text("x", { origin: "me" })]))],
  ["emptyText", "text content blocks must be non-empty", after(user(""))],
  ["emptyText", "system.0: text content blocks must be non-empty", { system: [text("")] }],
  ["emptyText", "content.0.content.0", trip({}, { content: [text("")] })],
  ["blankText", "non-whitespace", after(assistant(text("\n\n"), call()), user([result()]))],
  ["image", "Could not process image", trip({}, { content: [image(PNG.replace("42mN", "42mM"))] })],
  ["image", "Could not process image", after(user([image(PNG, "image/jpeg")]))],
  ["callId", "should match pattern", trip({ id: "call|1" }, { tool_use_id: "call|1" })],
  ["callId", "at most 64", trip({ id: "x".repeat(65) }, { tool_use_id: "x".repeat(65) })],
  ["duplicateCallId", "ids must be unique", after(assistant(call(), call()), user([result()]))],
  ["callName", "1 to 200 characters", trip({ name: "" })],
  ["callInput", "valid dictionary", trip({ input: '{"a":' })],
  ["unansweredCall", "without `tool_result` blocks immediately after: t1", after(assistant(call()), user([text("first"), result()]))],
  ["unansweredCall", "immediately after: t2", after(assistant(call(), call({ id: "t2" })), user([result()]), user([result({ tool_use_id: "t2" })]))],
  ["orphanResult", "unexpected `tool_use_id`", { messages: [user([result()])] }],
  ["errorResult", "must be type `text`", trip({}, { is_error: true, content: [image(PNG)] })],
  ["errorResult", "cannot be empty", trip({}, { is_error: true, content: "" })],
  ["endsInThinking", "final block", after(assistant(thought("x")), user("?"))],
  ["prefill", "does not support assistant message prefill", { ...after(assistant(text("So"))), model: "claude-opus-4-6" }],
  ["none", "a prefill on 4.5", { ...after(assistant(text("So"))), model: "claude-opus-4-5-20251101" }],

  ["thinkingType", "Input tag 'on'", thinks("mock", "on")],
  ["adaptiveOnOldModel", "adaptive thinking is not supported", thinks("claude-sonnet-4-20250514", "adaptive")],
  ["adaptiveOnOldModel", "adaptive thinking is not supported", thinks("claude-3-7-sonnet-latest", "adaptive")],
  ["budgetOnNewModel", "thinking.type.enabled", thinks("claude-opus-4-7", "enabled", { budget_tokens: 2000 })],
  ["thinkingOff", "thinking.type.disabled", thinks("claude-fable-5", "disabled")],
  ["thinkingOff", "thinking.type.disabled", thinks("us.anthropic.claude-opus-5-5", "disabled")],
  ["budgetFloor", "greater than or equal to 1024", thinks("claude-haiku-4-5", "enabled", { budget_tokens: 1023 })],
  ["budgetCeiling", "must be greater than", thinks("claude-haiku-4-5", "enabled", { budget_tokens: 4096 })],
  ["none", "a budget on 4.6", thinks("claude-opus-4-6", "enabled", { budget_tokens: 1024 })],
  ["none", "thinking off on Haiku 5.5", thinks("claude-haiku-5-5", "disabled")],
  ["effort", "output_config.effort", { output_config: { effort: "minimal" } }],
  ["bindingControl", "block_binding: Extra inputs", thinks("claude-opus-5-5", "adaptive", BINDING)],
  ["bindingControl", "block_binding: Extra inputs", thinks("claude-haiku-5-5", "disabled", BINDING), beta],
  ["signature", "Invalid `signature` in `thinking` block", after(assistant(thought(undefined), text("x")), user("?"))],

  ["deepseekModel", "Model Not Exist", { model: "gpt-4o" }, deepseek],
  ["deepseekSwitch", "unknown variant `adaptive`", thinks("deepseek-flash", "adaptive"), deepseek],
  ["deepseekEffort", "unknown variant `none`", { output_config: { effort: "none" } }, deepseek],
  ["deepseekToolChoice", "Thinking mode does not support", { tools: [tool()], tool_choice: { type: "any" } }, deepseek],
  ["deepseekReplay", "`content[].thinking` in the thinking mode", trip(), deepseek],
  ["none", "an empty thinking block on DeepSeek", after(assistant(thought(""), call()), user([result()])), deepseek],
  ["none", "a Claude id on DeepSeek, without Claude's rules", { ...trip(), ...thinks("claude-opus-5-5", "disabled"), temperature: 0.2 }, deepseek],

  ["awsKeyHeaders", "must not include both", {}, { service: "anthropic-aws", status: 401, headers: { authorization: "Bearer k", "x-api-key": "k" } }],
  ["opencodeWire", "is not supported for format", { model: "minimax-m3" }, { service: "opencode", status: 401 }],
  ["opencodeSession", "x-opencode-session", { model: "qwen3.8-flash" }, { service: "opencode" }],
];

testRules("messages", [...BODY_CASES, ...CASES], ["modifiedThinking", "binding"]);
