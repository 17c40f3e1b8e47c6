import { expect, test } from "vitest";
import { readRow } from "../../packages/ai/src/catalog/rows.ts";
import { catalogRows } from "../catalog-rows.mjs";

const cost = { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 0 };
const listed = (model) =>
  catalogRows([{ id: "m", contextWindow: 1000, maxTokens: 100, input: ["text"], cost, ...model }]).map(readRow)[0];

test("a model comes through with its limits and rates", () => {
  expect(listed({ input: ["text", "image"] })).toEqual({
    contextWindow: 1000,
    maxOutput: 100,
    images: true,
    price: { input: 2, output: 10, cacheRead: 0.1 },
  });
});

test("several steps become the first size at the highest rates", () => {
  const tiers = [
    { inputTokensAbove: 200, input: 4, output: 15 },
    { inputTokensAbove: 500, input: 6, output: 20 },
  ];
  expect(listed({ cost: { ...cost, tiers } }).price.longPrompt).toEqual({ above: 200, input: 3, output: 2 });
});

test("a price of 0 is unknown, unless the model is called free", () => {
  const prices = ["router/auto", "m:free"].map((id) => listed({ id, cost: { ...cost, input: 0, output: 0 } }).price);
  expect(prices).toEqual([undefined, { input: 0, output: 0 }]);
});

test("a GPT's window is what its input may fill", () => {
  const stepped = { ...cost, tiers: [{ inputTokensAbove: 272_000, input: 4, output: 15 }] };
  expect(listed({ id: "gpt-6", contextWindow: 272_000, cost: stepped }).contextWindow).toBe(922_000);
  expect(listed({ id: "openai/gpt-5.1", contextWindow: 400_000 }).contextWindow).toBe(272_000);
});

test("other kinds of model, and ids that could break out of the source, are left out", () => {
  const odd = [{ type: "image" }, { id: "a`b" }, { id: "${x}" }, { id: "a b" }, { contextWindow: undefined }];
  expect(odd.map(listed)).toEqual(odd.map(() => undefined));
});
