import { expect, test } from "vitest";
import { recallTool } from "../src/index.ts";
import { estimateTokens } from "../src/tokens.ts";

test.for([
  [8000, 1200],
  [undefined, 4200],
])("with a window of %s, whatever a retriever returns stays under %s tokens", async ([contextWindow, most]) => {
  const passages = Array.from({ length: 50 }, (_, n) => ({ source: `note ${n}`, text: "数据 word ".repeat(5000) }));
  const result = await recallTool({ search: async () => passages }).execute(
    { query: "word" },
    { model: { contextWindow } },
  );
  expect(result.match(/^\[note \d+\]/gm)).toEqual([0, 1, 2, 3, 4].map((n) => `[note ${n}]`));
  expect(estimateTokens(result)).toBeLessThan(most);
});
