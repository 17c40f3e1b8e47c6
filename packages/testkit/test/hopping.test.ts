import { isDeepStrictEqual } from "node:util";
import { REASONING_LEVELS } from "@pi2/ai";
import { expect, test } from "vitest";
import { fc, serve } from "#test-support";
import { ask, playForever } from "../src/conformance/rig.ts";
import { AWKWARD_TOOLS, IMAGE, LIST, READ, result, resultsFor, user } from "../src/conformance/samples.ts";
import { bedrock, google, profile } from "./targets.ts";

/** By wire, so that each wire is drawn as often as the others. */
const TARGETS = {
  chat: Object.fromEntries(
    ["gemini", "grok", "mistral", "openrouter", "ollama", "kimi"].map((name) => [name, profile(name)]),
  ),
  responses: { openai: profile("openai"), luna: profile("openai", "gpt-6-luna"), azure: profile("azure") },
  messages: {
    anthropic: profile("anthropic"),
    haiku: profile("anthropic", "claude-haiku-4-5"),
    deepseek: profile("deepseek"),
  },
  gemini: { google: google("google"), flash: google("google", "gemini-2.5-flash"), vertex: google("vertex") },
  bedrock: {
    bedrock: bedrock(),
    sonnet: bedrock("us.anthropic.claude-sonnet-4-5-20250929-v1:0"),
    nova: bedrock("us.amazon.nova-2-lite-v1:0"),
    r1: bedrock("us.deepseek.r1-v1:0"),
  },
};

const words = fc.constantFrom("", " \n", "Fine.", '好 😀 "quoted"');

const change = fc.record(
  {
    target: fc.oneof(...Object.values(TARGETS).map((targets) => fc.constantFrom(...Object.keys(targets)))),
    reasoning: fc.constantFrom(undefined, ...REASONING_LEVELS),
    system: fc.constantFrom(undefined, " ", "Be brief.", "Be thorough."),
    tools: fc.subarray([READ, LIST, ...AWKWARD_TOOLS]),
    temperature: fc.constantFrom(undefined, 0.2),
  },
  { requiredKeys: [] },
);

const call = fc.record({
  name: fc.constantFrom("read", "list", "no such.tool"),
  id: fc.constantFrom(undefined, undefined, "call_0", `fc|${"x".repeat(70)}`),
  input: fc.constantFrom({}, { path: "a.txt" }, { "": [null] }),
});

const reply = fc.record({
  thinking: fc.constantFrom(undefined, "Hm."),
  redactedThinking: fc.boolean(),
  text: words,
  calls: fc.uniqueArray(call, { maxLength: 3, selector: ({ id }) => id ?? Symbol() }),
  stop: fc.constantFrom(undefined, undefined, undefined, "length", "refusal"),
  chunk: fc.constant(100),
});

/** What may follow a reply. */
const SEQUELS = {
  results: (reply) => [reply, ...resultsFor(reply)],
  steering: (reply) => [reply, ...resultsFor(reply), user("Also this.", IMAGE)],
  images: (reply) => [reply, ...resultsFor(reply).map((one) => ({ ...one, content: [IMAGE] }))],
  failures: (reply) => [reply, ...resultsFor(reply).map((one) => ({ ...one, content: [], isError: true }))],
  crash: (reply) => [reply, ...resultsFor(reply).slice(1), result("stray", "Lost."), user("Go on.")],
  abort: (reply) => [{ ...reply, stopReason: "aborted" }, user("No, stop.")],
};

const step = fc.record({
  change: fc.option(change, { freq: 3, nil: {} }),
  reply,
  sequel: fc.constantFrom(...Object.keys(SEQUELS)),
});

test("a conversation can change wire, model, reasoning, tools and prompt at any step", {
  timeout: 120_000,
}, async () => {
  const models = {};
  let next;
  for (const [name, { service, createModel }] of Object.values(TARGETS).flatMap(Object.entries)) {
    const server = await serve([], { service });
    playForever(server, () => next);
    models[name] = createModel({ baseUrl: server.url, getCredential: async () => ({ key: "any-key" }) });
  }
  const hops = new Set();

  async function converse(steps) {
    const messages = [user("Do the task.")];
    let setup = { target: "anthropic", tools: [READ] };
    let epochStart = 0;
    for (const { change, reply, sequel } of steps) {
      const before = setup;
      setup = { ...setup, ...change };
      if (["target", "system", "tools"].some((key) => !isDeepStrictEqual(setup[key], before[key])))
        epochStart = messages.length;
      const { target, ...request } = setup;
      const model = models[target];
      hops.add(`${models[before.target].info.wire} ${model.info.wire}`);
      // OpenRouter's rule knows a reasoned call by its id, so that server needs ids that never repeat.
      next = target === "openrouter" ? { ...reply, calls: reply.calls.map(({ id, ...call }) => call) } : reply;
      messages.push(...SEQUELS[sequel](await ask(model, { ...request, messages, epochStart })));
    }
  }

  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 16, size: "max" }), converse), {
    numRuns: 100,
  });
  expect(hops.size).toBe(Object.keys(TARGETS).length ** 2);
});
