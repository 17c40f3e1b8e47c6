// Turns the source's models into the rows that packages/ai/src/catalog/rows.ts reads.

/** The id goes into source code, so it may hold nothing that could end a string or a row. */
const SAFE_ID = /^[\w~@./:+-]+$/;

export function catalogRows(models) {
  return models
    .filter(({ id, type = "chat", contextWindow }) => type === "chat" && SAFE_ID.test(id) && contextWindow > 0)
    .map((model) => {
      const numbers = [inputWindow(model), model.maxTokens ?? 0, model.input.includes("image"), ...rates(model)];
      return [model.id, ...numbers.map((number) => Number(Number(number).toPrecision(7)))].join(" ");
    })
    .sort();
}

/** OpenAI's windows include 128,000 tokens that only output may use, and the source caps some at their price step. */
function inputWindow({ id, contextWindow, cost }) {
  if (!/gpt-([5-9]|daybreak)|chat-latest/.test(id)) return contextWindow;
  const whole = contextWindow === cost.tiers?.[0]?.inputTokensAbove ? 1_050_000 : contextWindow;
  return [400_000, 1_050_000].includes(whole) ? whole - 128_000 : whole;
}

function rates({ id, cost: { input, output, cacheRead, cacheWrite, tiers = [] } }) {
  // The source also writes 0 where it has no price, as for a model that routes to others.
  if (!(input > 0 && output > 0)) return /free$/.test(id) ? [0, 0] : [];
  const base = [input, output, cacheRead, cacheWrite];
  if (tiers.length === 0) return base;
  // Of several steps, the first size with the highest rates, so that a budget errs on the safe side.
  const factor = (rate, usual) => Math.max(...tiers.map((tier) => tier[rate])) / usual;
  const above = Math.min(...tiers.map((tier) => tier.inputTokensAbove));
  return [...base, above, factor("input", input), factor("output", output)];
}
