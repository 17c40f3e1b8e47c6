import { expect, test } from "vitest";
import { serve } from "#test-support";
import { model } from "../src/index.ts";
import { listen, modelAt } from "./harness.ts";

const TIERED = { input: 2, output: 10, cacheRead: 0.2, longPrompt: { above: 200_000, input: 2, output: 1.5 } };

async function listOf(body) {
  const server = await listen((request, response) => {
    response.statusCode = request.headers["user-agent"]?.startsWith("pi2/") ? 200 : 403;
    response.end(JSON.stringify(body));
  });
  return model("openrouter", { baseUrl: server.origin }).list();
}

test.each([
  ["openrouter", TIERED],
  ["vercel", TIERED],
  // The router may pick any host, so the dearest and the smallest count.
  ["huggingface", { input: 2, output: 10 }],
])("%s lists a price and a window", async (service, price) => {
  const server = await serve([], { service, model: "new/model", contextWindow: 150_000 });
  const hosted = model(service, { baseUrl: server.url, model: "new/model" });
  expect(await hosted.list()).toEqual([{ id: "new/model", contextWindow: 150_000, price }]);
  expect(hosted.info).toMatchObject({ contextWindow: 150_000, price });
});

test("a model that is pinned to one of Hugging Face's hosts has that host's price", async () => {
  const server = await serve([], { service: "huggingface", model: "new/model", contextWindow: 150_000 });
  const pinned = model("huggingface", { baseUrl: server.url, model: "new/model:cheap" });
  await pinned.list();
  expect(pinned.info.price).toEqual({ input: 1, output: 4 });
});

const flat = { prompt: "1e-6", completion: "1e-6" };

// biome-ignore format: one row a case
test.each([
  [{ pricing: { prompt: "0", completion: "0" } }, { input: 0, output: 0 }],
  [{ prompt_text_token_price: 20_000, cached_prompt_text_token_price: 5000, completion_text_token_price: 60_000 }, { input: 2, output: 6, cacheRead: 0.5 }],
  // Of several steps, the first one's size with the dearest rates.
  [{ pricing: { ...flat, overrides: [{ min_prompt_tokens: 9000, prompt: "3e-6" }, { min_prompt_tokens: 5000, prompt: "2e-6" }] } }, { input: 1, output: 1, longPrompt: { above: 5000, input: 3, output: 1 } }],
  [{ pricing: { ...flat, overrides: [null, { utc_start: 1, prompt: "5e-7" }] } }, { input: 1, output: 1 }],
  // OpenRouter's mark for a model that picks another.
  [{ pricing: { prompt: "-1", completion: "-1" } }, undefined],
  // These are for a million tokens, and nothing says so.
  [{ pricing: { input: 0.3, output: 1.2 } }, undefined],
  [{ pricing: { prompt: "0.3", completion: "1.2" } }, undefined],
  [{ pricing: { prompt: "", completion: null } }, undefined],
  [{ pricing: "free", providers: [null, 7] }, undefined],
  [{ providers: [{ provider: "a", status: "live", pricing: { input: 1, output: 2 } }, { provider: "b", status: "live" }] }, undefined],
])("the price in %j", async (fields, price) => {
  expect((await listOf({ data: [{ id: "m", ...fields }] }))[0].price).toEqual(price);
});

test("a list says which models see, and which do not chat", async () => {
  const data = [
    { id: "sees", architecture: { input_modalities: ["text", "image"] } },
    { id: "blind", architecture: { input_modalities: ["text"] } },
    { id: "pixtral", capabilities: { vision: true, completion_chat: true } },
    { id: "mistral-ocr", capabilities: { vision: true, completion_chat: false } },
    { id: "flux", type: "image" },
  ];
  expect(await listOf({ data })).toEqual([
    { id: "sees", images: true },
    { id: "blind", images: false },
    { id: "pixtral", images: true },
  ]);
});

test.each([
  ["openai", "chatgpt", "/v1"],
  ["gemini", "gemini", "/v1beta/openai"],
  ["deepseek", "deepseek", "/anthropic"],
])("%s lists its models as %s does, under the names that a request takes", async (profile, service, path) => {
  const server = await serve([], { service, model: "the-model" });
  expect(await model(profile, { baseUrl: server.origin + path }).list()).toEqual([{ id: "the-model" }]);
});

test("llama.cpp's router is never made to load a model by a question", async () => {
  const asked = [];
  const data = ["unloaded", "sleeping", "loaded"].map((value) => ({ id: value, status: { value } }));
  const server = await listen(({ url }, response) => {
    asked.push(url);
    response.end(JSON.stringify({ data, default_generation_settings: { n_ctx: 4096 }, modalities: { vision: false } }));
  });
  expect(await modelAt(server, "chat").list()).toEqual([
    { id: "loaded", loaded: true, contextWindow: 4096, images: false },
    { id: "sleeping" },
    { id: "unloaded" },
  ]);
  expect(asked).toEqual(["/v1/models", "/props?model=loaded&autoload=false"]);
});
