import { expect, test } from "vitest";
import { costOf, listPrice, model } from "../src/index.ts";
import { NO_USAGE } from "../src/internal.ts";

test.each([
  ["claude-opus-5-5", { input: 1e6, output: 1e5, cacheRead: 1e6, cacheWrite: 1e6 }, 4 + 2 + 0.2 + 5],
  ["us.anthropic.claude-opus-5-5-v1:0", { input: 1e6 }, 4],
  ["anthropic/Claude-Sonnet-5.6", { output: 1e6 }, 10],
  ["gpt-6.2-sol", { input: 272_000, output: 1000 }, 0.544 + 0.01],
  ["gpt-6.2-sol-2026-11-01", { input: 1000, cacheRead: 272_000, output: 1000 }, (0.002 + 0.0272) * 2 + 0.01 * 1.5],
  ["grok-4.7", { input: 200_000, output: 1000 }, (0.4 + 0.006) * 2],
  ["claude-haiku-5-5", { input: 100_001 }, 0.0100001 * 5],
  ["deepseek-v4-flash", { cacheWrite: 1e6 }, 0.3],
])("%s with %j", (id, usage, usd) => {
  expect(costOf({ ...NO_USAGE, ...usage }, listPrice(id))).toBeCloseTo(usd, 9);
});

test("an announced change starts on its day", () => {
  expect(["2026-12-31", "2027-01-01"].map((day) => listPrice("gemini-3.8-flash", Date.parse(day)).input)).toEqual([
    0.75, 1.5,
  ]);
});

test("local is free, and unknown is not", () => {
  const at = (baseUrl, id) => model({ name: "x", wire: "chat", baseUrl }, { model: id }).info.price?.input;
  expect([
    at("http://localhost:1", "qwen"),
    at("https://x.example", "qwen"),
    at("http://localhost:1", "gpt-6.2-sol"),
  ]).toEqual([0, undefined, 2]);
  expect(model("vllm", { model: "deepseek-flash" }).info.price.input).toBe(0);
  expect(model("deepseek", { model: "claude-opus-5-5" }).info).toMatchObject({
    model: "deepseek-v4-pro",
    price: { input: 1.32 },
  });
});
