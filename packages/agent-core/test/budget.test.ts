import { model } from "@pi2/ai";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { Agent, Budget, Compaction, subAgentTool } from "../src/index.ts";
import { setUp, tool } from "./harness.ts";

/** A step that costs a dollar. */
const step = (reply) => ({ ...reply, usage: { input: 1_000_000, output: 0 } });

async function priced(script, options) {
  const rig = await setUp(script, { tools: [tool("act")], ...options });
  const profile = { name: "test", wire: "chat", baseUrl: rig.server.origin };
  rig.agent.configure({ model: model(profile, { model: "mock", price: { input: 1, output: 1 } }) });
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

test("a spent budget holds a summary that knows nothing of it", async () => {
  const { agent, server } = await priced([step(call("act")), step({ text: "One." })], { hooks: [new Budget(2)] });
  await agent.run("go");
  expect([await agent.between((context) => new Compaction().compact(context)), server.requests.length]).toEqual([
    false,
    2,
  ]);
});

test("a sub-agent made in the plainest way keeps to its parent's budget, and to reading", async () => {
  const spawn = subAgentTool({
    tools: () => [write],
    create: (options) => ({ agent: new Agent({ model: agent.setup.model, ...options }) }),
  });
  const written = [];
  const write = tool("write", () => String(written.push(1)), { effects: () => [{ kind: "write", path: "/a" }] });
  const script = [call("spawn_agent", { task: "t", read_only: true }), call("write")].map(step);
  const { agent, server } = await priced(script, { tools: [spawn, write], hooks: [new Budget(2)] });
  expect(await agent.run("go")).toMatchObject({ outcome: "budget", cost_usd: 2 });
  expect([written, server.requests.length]).toEqual([[], 2]);
});
