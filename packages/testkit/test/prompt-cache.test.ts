import { expect, test } from "vitest";
import { post, serve, user } from "./client.ts";

const LONG = "word ".repeat(2000);
const cache_control = { type: "ephemeral" };
const marked = (text) => user([{ type: "text", text, cache_control }]);
const said = { role: "assistant", content: "Yes." };
const CLAUDE = "anthropic/claude-opus-5.5";

/** Whether the second of two requests was read from the cache. */
async function hits(service, wire, first, second = first, headers = {}) {
  const server = await serve({ service, cache: true, script: ["One.", "Two."] });
  for (const fields of [first, second]) await (await post(server, wire, fields, headers)).text();
  expect(server.rejections).toEqual([]);
  const [before, after] = server.requests.map(({ usage }) => usage);
  expect(before.cacheRead).toBe(0);
  return after.cacheRead > 0;
}

test.each([
  ["openai", "responses", { input: [user(LONG)] }, { prompt_cache_key: "a" }, {}],
  ["mistral", "chat", { messages: [user(LONG)], stream_options: undefined }, { prompt_cache_key: "a" }, {}],
  ["grok", "chat", { messages: [user(LONG)] }, {}, { "x-grok-conv-id": "a" }],
  ["openrouter", "chat", { messages: [user(LONG)] }, {}, { "x-session-id": "a" }],
  ["vercel", "messages", { messages: [user(LONG)] }, {}, { "x-session-affinity": "a" }],
  ["anthropic", "messages", { model: "claude-opus-5-5", messages: [user(LONG)] }, { messages: [marked(LONG)] }, {}],
  ["generic", "chat", { model: CLAUDE, messages: [user(LONG)], cache_control }, { messages: [marked(LONG)] }, {}],
  ["openrouter", "chat", { model: CLAUDE, messages: [user(LONG)], session_id: "a" }, { cache_control }, {}],
])("%s on %s hits only with what it needs", async (service, wire, plain, fields, headers) => {
  expect(await hits(service, wire, plain)).toBe(false);
  expect(await hits(service, wire, { ...plain, ...fields }, undefined, headers)).toBe(true);
});

test("a longer prompt hits; a changed one, a short one, another model and another key do not", async () => {
  const first = { input: [user(LONG)], prompt_cache_key: "a" };
  const next = (changes) => hits("openai", "responses", first, { ...first, ...changes });
  expect(await next({ input: [user(LONG), user("More.")] })).toBe(true);
  for (const changes of [{ instructions: "New." }, { model: "other" }, { prompt_cache_key: "b" }])
    expect(await next(changes)).toBe(false);
  expect(await hits("openai", "responses", { ...first, input: [user("Short.")] })).toBe(false);
});

test("a mark finds an earlier one only within twenty blocks", async () => {
  const first = { model: "claude-opus-5-5", messages: [marked(LONG)] };
  const after = (count) => ({
    ...first,
    messages: [
      user(LONG),
      ...Array(count)
        .fill([said, user("On.")])
        .flat(),
      said,
      marked("End."),
    ],
  });
  expect(await hits("anthropic", "messages", first, after(9))).toBe(true);
  expect(await hits("anthropic", "messages", first, after(10))).toBe(false);
});
