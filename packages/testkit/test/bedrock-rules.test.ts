import { expect, test } from "vitest";
import { ask, PNG, serve, verdict } from "./client.ts";
import { BODY_CASES, testRules } from "./rule-cases.ts";

const CLAUDE = "us.anthropic.claude-opus-5-5";
const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });
const hi = user({ text: "hi" });
const call = (more) => ({ toolUse: { toolUseId: "a", name: "ls", input: {}, ...more } });
const result = (more) => ({ toolResult: { toolUseId: "a", content: [{ text: "ok" }], ...more } });
const thought = (text, signature) => ({ reasoningContent: { reasoningText: { text, signature } } });
const point = { cachePoint: { type: "default" } };
const tool = (more) => ({ tools: [{ toolSpec: { name: "ls", inputSchema: { json: { type: "object" } }, ...more } }] });
const turns = (...messages) => ({ messages, toolConfig: tool() });
const claude = (fields) => ({ model: CLAUDE, ...fields });
const STEERED = turns(hi, assistant(call()), user(result(), { text: "and" }));

// biome-ignore format: one row a case
testRules("bedrock", [
  ["novaCachePoint", "extraneous key [cachePoint]", { ...turns(hi, assistant(call()), user(result(), point)), model: "us.amazon.nova-2-lite-v1:0" }],
  ...BODY_CASES.slice(0, 2),
  ["firstRole", "must start with a user", turns(assistant({ text: "So" }), hi)],
  ["alternation", "must alternate", turns(hi, hi)],
  ["emptyTurn", "messages.0 is empty", turns(user())],
  ["union", "only set one", turns(user({ text: "hi", ...point }))],
  ["blankText", "is blank", turns(hi, assistant(call()), user(result({ content: [{ text: " " }] })))],
  ["image", "Could not process image", turns(user({ image: { format: "jpeg", source: { bytes: PNG } } }))],
  ["toolSpec", "toolSpec.description", { toolConfig: tool({ description: "" }) }],
  ["toolConfig", "toolConfig field must be defined", { messages: [hi, assistant(call()), user(result())] }],
  ["call", "must satisfy the pattern", turns(hi, assistant(call({ toolUseId: "a|b" })))],
  ["call", "duplicate Ids", turns(hi, assistant(call(), call()))],
  ["call", "toolUse.input is invalid", turns(hi, assistant(call({ input: { a: [{ "": 1 }] } })))],
  ["unansweredCall", "Expected toolResult blocks", turns(hi, assistant(call()), hi)],
  ["orphanResult", "exceeds the number of toolUse", turns(user(result()))],
  ["mixedTurn", "cannot be provided in the same turn", STEERED],
  ["none", "words beside a result, for Claude", claude(STEERED)],
  ["richResult", "status field", turns(hi, assistant(call()), user(result({ status: "error" })))],
  ["cachePoint", "prompt caching", turns(user({ text: "hi" }, point))],
  ["reasoning", "cannot contain reasoning", { model: "us.deepseek.r1-v1:0", ...turns(hi, assistant(thought("Hm"), { text: "So" }), hi) }],
  ["claude", "is deprecated for this model", claude({ inferenceConfig: { temperature: 0.5 } })],
  ["claude", "thinking.type.disabled", claude({ additionalModelRequestFields: { thinking: { type: "disabled" } } })],
  ["claude", "A maximum of 4 blocks", claude({ system: Array(5).fill([{ text: "a" }, point]).flat() })],
], []);

test("Claude's thinking is signed, and bound to all that came before it", async () => {
  const server = await serve();
  const { thinking, signature } = await ask(server, "bedrock", { thinking: "Hm", text: "So" }, claude(turns(hi)));
  const replay = (signature, more) =>
    verdict(
      server,
      "bedrock",
      claude({ ...turns(hi, assistant(thought(thinking, signature), { text: "So" }), hi), ...more }),
    );
  expect(await replay(signature)).toBe("none");
  await replay("abcd");
  await replay(signature, { system: [{ text: "New." }] });
  expect(server.rejections).toEqual([
    expect.stringMatching(/Invalid `signature`/),
    expect.stringMatching(/is bound to/),
  ]);
});
