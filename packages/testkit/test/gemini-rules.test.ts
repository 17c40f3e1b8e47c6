import { expect, test } from "vitest";
import { ask, PNG, serve, verdict } from "./client.ts";
import { BODY_CASES, testRules } from "./rule-cases.ts";

const user = (...parts) => ({ role: "user", parts });
const model = (...parts) => ({ role: "model", parts });
const hi = user({ text: "hi" });
const call = (more) => ({
  functionCall: { name: "ls", ...more },
  thoughtSignature: "skip_thought_signature_validator",
});
const result = (more) => ({ functionResponse: { name: "ls", response: { output: "ok" }, ...more } });
const image = (mimeType, data = PNG) => ({ inlineData: { mimeType, data } });
const turns = (...contents) => ({ contents });
const tools = (...functionDeclarations) => ({ tools: [{ functionDeclarations }] });
const thinking = (model, thinkingConfig) => ({ model, generationConfig: { thinkingConfig } });
const STRICT = { type: "object", properties: { a: { type: "object", additionalProperties: false } } };
const WITH_IMAGE = turns(hi, model(call()), user(result({ parts: [image("image/png")] })));

// biome-ignore format: one row a case
testRules("gemini", [
  ["opencodeWire", "is not supported for format", { model: "glm-5.3" }, { service: "opencode", status: 401 }],
  ["opencodeSession", "x-opencode-session", {}, { service: "opencode" }],
  ...BODY_CASES.slice(0, 2),
  ["sse", "alt=sse", { path: "/models/m:streamGenerateContent" }],
  ["field", "Unknown name", { messages: [] }],
  ["outputLimit", "32769 (exclusive)", { generationConfig: { maxOutputTokens: 40_000 } }],
  ["toolName", "Invalid function name", tools({ name: "1st" })],
  ["duplicateTool", "Duplicate function", tools({ name: "ls" }, { name: "ls" })],
  ["openApiSchema", "additionalProperties", tools({ name: "ls", parameters: STRICT })],
  ["none", "any JSON Schema in its own field", tools({ name: "ls", parametersJsonSchema: STRICT })],
  ["schemaType", "of type object", tools({ name: "ls", parametersJsonSchema: { anyOf: [] } })],
  ["noThinking", "Thinking is not supported", thinking("gemini-2.0-flash", { includeThoughts: true })],
  ["levelOnOldModel", "Thinking level is not supported", thinking("gemini-2.5-pro", { thinkingLevel: "LOW" })],
  ["level", "thinking_level", thinking("gemini-4-neon", { thinkingLevel: "MAX" })],
  ["budgetOnNewModel", "Thinking budget is not supported", thinking("gemini-4-neon", { thinkingBudget: 100 })],
  ["thinkingOff", "Budget 0 is invalid", thinking("gemini-2.5-pro", { thinkingBudget: 0 })],
  ["none", "no thinking on 2.5 Flash", thinking("gemini-2.5-flash", { thinkingBudget: 0 })],
  ["contents", "contents is not specified", turns()],
  ["role", "valid role", turns({ role: "assistant", parts: [{ text: "hi" }] })],
  ["emptyTurn", "must not be empty", turns(user())],
  ["partField", "Cannot find field", turns(user({ type: "text", text: "hi" }))],
  ["emptyPart", "one initialized field", turns(user({ text: "" }))],
  ["callId", "Cannot find field", turns(hi, model(call({ id: "a" })), user(result({ id: "a" }))), { service: "vertex" }],
  ["imageType", "Unsupported MIME type", turns(user(image("image/gif")))],
  ["image", "Unable to process input image", turns(user(image("image/png", PNG.slice(0, 40))))],
  ["imageInResult", "Multimodal function responses", { model: "gemini-2.5-pro", ...WITH_IMAGE }],
  ["none", "an image in a result", WITH_IMAGE],
  ["callOrder", "function call turn comes immediately after", turns(model(call()), user(result()))],
  ["orphanResult", "function response turn comes immediately after", turns(hi, user(result()))],
  ["resultCount", "number of function response parts", turns(hi, model(call(), call()), user(result()), hi)],
  ["resultCount", "number of function response parts", turns(hi, model(call()), user(result(), { text: "and" }))],
  ["resultName", "those of the call", turns(hi, model(call({ id: "a" })), user(result({ id: "b" })))],
  ["resultShape", "protobuf.Struct", turns(hi, model(call()), user(result({ response: "ok" })))],
  ["lastRole", "ending with a model turn", turns(hi, model({ text: "So" }))],
  ["missingSignature", "missing a thought_signature", turns(hi, model({ functionCall: { name: "ls" } }), user(result()))],
  ["signature", "Corrupted thought signature", turns(hi, model({ text: "So", thoughtSignature: "abcd" }), hi)],
], []);

test("a signature holds only for its model, and on the part that carried it", async () => {
  const server = await serve();
  const { parts } = await ask(server, "gemini", "Hello.");
  const { thoughtSignature } = parts.at(-1);
  const replay = (more, ...parts) => verdict(server, "gemini", { ...turns(hi, model(...parts), hi), ...more });
  expect(await replay({}, ...parts)).toBe("none");
  expect(await replay({ model: "gemini-4-neon" }, ...parts)).toBe("signature");
  expect(await replay({}, { text: "Hello.", thoughtSignature })).toBe("signature");
});

test("a call whose arguments are broken is withheld", async () => {
  const reply = await ask(await serve(), "gemini", { calls: [{ name: "ls", rawInput: "{" }] });
  expect(reply).toMatchObject({ calls: [], stop: "MALFORMED_FUNCTION_CALL" });
});
