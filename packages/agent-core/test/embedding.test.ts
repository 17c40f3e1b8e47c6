import { model } from "@pi2/ai";
import { FAILURES } from "@pi2/testkit";
import { expect, test } from "vitest";
import { atOnce, call } from "#test-support";
import { Agent, Budget, escalation, FallbackChain } from "../src/index.ts";
import { setUp, tool } from "./harness.ts";

const some = model("ollama");

test.for([
  [() => new Agent({ model: some, polcy: {} }), '"polcy" is not an option'],
  [() => new Agent({ model: "qwen" }), "An agent needs a model"],
  [() => new Agent({ model: some }).configure({ policy: {} }), '"policy" is not an option'],
  [() => new Agent({ model: some, hooks: [Budget] }), "Each of the hooks"],
  [() => new Agent({ model: some, hooks: [{ beforeTool() {} }] }), "beforeToolCall"],
  [() => new Agent({ model: some, history: [{ role: "user", content: [] }] }), "a list of entries"],
  [() => new Agent({ model: some }).on("delta", () => {}), "one function"],
  [() => new Budget(Number.NaN), "amounts in USD"],
  [() => new Budget({ limit: 1 }), "amounts in USD"],
  [() => model("ollama", "qwen"), "goes in the options"],
  [() => model("openai", { baseURL: "http://127.0.0.1:9" }), '"baseUrl"'],
])("the mistake %s is refused", ([mistake, words]) => {
  expect(mistake).toThrow(words);
});

test("what is no message is refused before it is logged", async () => {
  const { agent, entries } = await setUp(["Fine."]);
  for (const wrong of [undefined, { text: "hi" }, ["hi"]])
    await expect(agent.run(wrong)).rejects.toThrow("A message is");
  expect([entries.length, (await agent.run("hi")).text]).toEqual([0, "Fine."]);
});

test.for(["cancelled", new Error("no"), true, { outcome: "done" }])(
  "a stop of %s does not pass for done",
  async (stop) => {
    const { agent } = await setUp([], { hooks: [{ beforeTurn: () => ({ stop }) }] });
    expect((await agent.run("go")).outcome).toBe("aborted");
  },
);

test("a call whose effect has a relative path, which no rule would match, does not run", async () => {
  const peek = tool("peek", () => "the secret", { effects: () => [{ kind: "read", path: "secrets/a" }] });
  const { agent, results } = await setUp([call("peek"), "Done."], { tools: [peek] });
  await agent.run("go");
  expect(results()).toEqual([expect.stringContaining("must be absolute")]);
});

const fails = tool("fails", () => ({ content: "no", isError: true }));

test.for([
  ["an outage", Array(4).fill(atOnce(FAILURES["openai.rate"])), "mock"],
  ["an empty account", [atOnce(FAILURES["openai.quota"])], "spare"],
  ["a climb", ["a", "b"].map((value) => call("fails", { value })), "mock"],
])("after %s, the next turn starts on the right model", async ([, trouble, next]) => {
  const spare = async () => ({ model: model({ name: "t", wire: "chat", baseUrl: server.origin }, { model: "spare" }) });
  const hooks = [
    new FallbackChain({ chain: () => ["spare"], open: spare }),
    escalation(async () => [{ model: first }, await spare()]),
  ];
  const { agent, server } = await setUp([...trouble, "One.", "Two."], { hooks, tools: [fails] });
  const first = agent.setup.model;
  await agent.run("go");
  await agent.run("again");
  expect(server.requests.slice(-2).map((request) => request.model)).toEqual(["spare", next]);
});
