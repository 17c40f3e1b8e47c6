import { expect, test } from "vitest";
import { listingAt } from "../src/catalog/lookup.ts";
import { REST } from "../src/catalog/rest.ts";
import { costOf, listPrice, model, traitsOf } from "../src/index.ts";
import { loadCatalog, modelsAt, NO_USAGE, PROFILES } from "../src/internal.ts";

const env = { AZURE_OPENAI_RESOURCE_NAME: "r" };

async function infoOf(profile, id, more = {}) {
  const made = model(profile, { model: id, env, ...more });
  await made.ready();
  return made.info;
}

// First, while nothing has loaded the rest of the catalog.
test.each(Object.keys(PROFILES).filter((name) => PROFILES[name].model))(
  "the default model of %s has a price and a window at once",
  (name) => {
    const { price, contextWindow } = model(name, { env }).info;
    expect(price.input).toBeGreaterThan(0);
    expect(contextWindow).toBeGreaterThan(100_000);
  },
);

test("a gateway's other models are loaded when one is used", async () => {
  const made = model("vercel", { model: "anthropic/claude-opus-5.5" });
  expect(made.info.price).toBeUndefined();
  await made.ready();
  expect(made.info.price.input).toBe(4);
});

test.each([
  ["claude-opus-5-5", { input: 1e6, output: 1e5, cacheRead: 1e6, cacheWrite: 1e6 }, 4 + 2 + 0.2 + 5],
  ["us.anthropic.claude-opus-5-5-v1:0", { input: 1e6 }, 4],
  ["anthropic/Claude-Sonnet-5.6", { output: 1e6 }, 10],
  ["gpt-6.2-sol", { input: 272_000, output: 1000 }, 0.544 + 0.01],
  ["gpt-6.2-sol-2026-11-01", { input: 1000, cacheRead: 272_000, output: 1000 }, (0.002 + 0.0272) * 2 + 0.01 * 1.5],
  ["grok-4.7", { input: 200_000, output: 1000 }, (0.4 + 0.006) * 2],
  ["claude-haiku-5-5", { input: 100_001 }, 0.0100001 * 5],
  ["deepseek-v4-flash", { cacheWrite: 1e6 }, 0.3],
  ["claude-opus-5-5", { input: 1e6, cost: 0.25 }, 0.25],
])("%s with %j", (id, usage, usd) => {
  expect(costOf({ ...NO_USAGE, ...usage }, listPrice(id))).toBeCloseTo(usd, 9);
});

test("an announced change starts on its day", () => {
  expect(["2026-12-31", "2027-01-01"].map((day) => listPrice("gemini-3.8-flash", Date.parse(day)).input)).toEqual([
    0.75, 1.5,
  ]);
});

test.each([
  ["vercel", "anthropic/claude-opus-5.5-fast", 8],
  ["opencode-zen", "deepseek-v4-pro", 1.74],
  ["opencode-go", "deepseek-v4-pro", 0.66],
  ["openrouter", "google/gemma-4-31b-it:free", 0],
  ["openrouter", "openrouter/auto", undefined],
  ["openrouter", "anthropic/claude-opus-5.5:nitro", undefined],
  ["anthropic", "claude-opus-5-5-turbo", undefined],
  ["anthropic", "claude-opus-5-7", undefined],
  ["openai", "gpt-6.2-sol-mini", undefined],
  ["gemini", "models/gemini-4-neon", 3],
  ["vllm", "deepseek-flash", 0],
])("at %s, %s costs %s", async (profile, id, input) => {
  expect((await infoOf(profile, id)).price?.input).toBe(input);
});

test.each([
  ["http://localhost:1", "qwen", 0],
  ["http://localhost:1", "gpt-6.2-sol", 2],
  ["https://x.example", "qwen", undefined],
  ["https://x.example", "claude-opus-5-5", 4],
  ["https://x.example", "claude-opus-5-5-fast", undefined],
  ["https://x.example", "deepseek-v4-pro", undefined],
  ["https://api.groq.com/openai/v1", "openai/gpt-oss-20b", 0.17],
])("at the bare address %s, %s costs %s", async (baseUrl, id, input) => {
  expect((await infoOf({ name: "x", wire: "chat", baseUrl }, id)).price?.input).toBe(input);
});

test("a name that a service maps to another model has that model's price", async () => {
  expect(await infoOf("deepseek", "claude-opus-5-5")).toMatchObject({
    model: "deepseek-v4-pro",
    price: { input: 1.32 },
  });
});

test("every Claude model has a price", () => {
  const claude = modelsAt("anthropic");
  expect(claude.length).toBeGreaterThanOrEqual(16);
  expect(claude.filter((id) => !listPrice(id))).toEqual([]);
});

test("every row is found under its own id, and is sane", async () => {
  await loadCatalog();
  const rows = Object.keys(REST).flatMap((service) => modelsAt(service).map((id) => [id, listingAt(service, id)]));
  const sane = ({ contextWindow, price: { input = 0, output = 0, longPrompt } = {} }) =>
    contextWindow > 0 &&
    input >= 0 &&
    output >= 0 &&
    (!longPrompt || (longPrompt.input >= 1 && longPrompt.output >= 1));
  expect(rows.length).toBeGreaterThan(1000);
  expect(rows.filter(([, listing]) => !listing || !sane(listing))).toEqual([]);
});

test("the window ends where the price steps up, unless the user gives one", async () => {
  const windows = [
    await infoOf("openai", "gpt-6.2-sol"),
    await infoOf("grok", "grok-4.7"),
    await infoOf("anthropic", "claude-haiku-5-5"),
    await infoOf("anthropic", "claude-opus-5-5"),
    await infoOf("openai", "gpt-6.2-sol", { contextWindow: 900_000 }),
    await infoOf("openai", "gpt-6.2-sol", { price: { input: 1, output: 1 } }),
  ].map((info) => info.contextWindow);
  expect(windows).toEqual([272_000, 199_999, 100_000, 1_000_000, 900_000, 922_000]);
});

test("of DeepSeek's models, only flash can see", () => {
  expect(["deepseek-flash", "deepseek-v4-flash", "deepseek-v4-pro"].map((id) => traitsOf(id).images)).toEqual([
    true,
    true,
    false,
  ]);
});
