import { expect, test } from "vitest";
import { call } from "#test-support";
import { Agent, Budget, Compaction } from "../src/index.ts";
import { setUp, tool } from "./harness.ts";

/** A step that costs a dollar. */
const step = (reply) => ({ ...reply, usage: { input: 1_000_000, output: 0 } });

async function priced(script, options) {
  const rig = await setUp(script, { tools: [tool("act")], contextWindow: 1e9, ...options });
  rig.agent.setup.model.info.price = { input: 1, output: 1 };
  return rig;
}

test.for(["the agent's", "a run's"])("a budget among %s hooks needs nothing else to stop it", async (whose) => {
  const hooks = [new Budget(1.5)];
  const script = ["a", "b", "c"].map((value) => step(call("act", { value })));
  const { agent, server } = await priced(script, whose === "a run's" ? {} : { hooks });
  const { outcome, cost_usd } = await agent.run("go", whose === "a run's" ? { hooks } : {});
  expect([outcome, cost_usd, server.requests.length]).toEqual(["budget", 2, 2]);
});

test("a summary's bill counts once, though the agent that wrote it has the budget too", async () => {
  const budget = new Budget(10);
  const script = [step(call("act")), step({ text: "One." }), step({ text: "Notes." })];
  const { agent } = await priced(script, { hooks: [budget] });
  await agent.run("go");
  const compaction = new Compaction({ createAgent: (options) => new Agent({ ...options, hooks: [budget] }) });
  await agent.between((context) => compaction.compact(context));
  expect([budget.spent, agent.state.cost]).toEqual([3, 3]);
});
