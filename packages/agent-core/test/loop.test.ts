import { model } from "@pi2/ai";
import { prefixBreaks } from "@pi2/testkit";
import { expect, test, vi } from "vitest";
import { call, collect, serve } from "#test-support";
import { Agent } from "../src/index.ts";
import { gate, setUp, tool } from "./harness.ts";

test.each(["chat", "messages"])("a turn on %s goes from prompt, through a tool, to the answer", async (wire) => {
  const usage = { input: 10, output: 2 };
  const script = [
    { ...call("echo", { value: "x" }), chunk: 99, usage },
    { text: "Done.", usage },
  ];
  const echo = tool("echo", ({ value }, { progress }) => {
    progress("working");
    return value;
  });
  const { agent, server } = await setUp(script, { wire, tools: [echo] });
  const events = await collect(agent.prompt("go"));
  expect(events.map((event) => event.type).join(" ")).toBe(
    "turn_start message step_start delta message turn_end tool_start tool_update tool_end step_start delta message turn_end turn_complete",
  );
  expect(events[3]).toMatchObject({ kind: "tool_input", name: "echo", id: events[6].id, text: '{"value":"x"}' });
  expect(events.at(-1)).toMatchObject({ outcome: "done", text: "Done.", turn: 1, usage: { input: 20, output: 4 } });
  expect(JSON.parse(JSON.stringify(events))).toEqual(events);
  expect(prefixBreaks(server.requests)).toBe(0);
});

test("a call is in the journal before it runs, and the journal rebuilds the same state", async () => {
  const look = tool("look", () => entries.at(-1).message.content[0].name);
  const { agent, entries, results } = await setUp([call("look"), "Done."], { tools: [look], system: "s" });
  await agent.run("go");
  expect(results()).toEqual(["look"]);
  const resumed = await setUp(["Again."], { tools: [look], system: "s", history: JSON.parse(JSON.stringify(entries)) });
  expect(JSON.stringify(resumed.agent.state)).toBe(JSON.stringify(agent.state));
  await resumed.agent.run("more");
  expect(resumed.entries.map((entry) => entry.type)).toEqual(["message", "spend", "message"]);
});

test("a journal that fails ends the turn before the side effect", async () => {
  const act = vi.fn();
  const append = (entry) => (entry.message?.role === "assistant" ? Promise.reject(new Error("Disk full.")) : undefined);
  const { agent } = await setUp([call("act")], {
    tools: [tool("act", act)],
    journal: { append },
  });
  expect(await agent.run("go")).toMatchObject({ outcome: "failed", reason: "Disk full." });
  expect(act).not.toHaveBeenCalled();
});

test("calls that a killed process left open get a result on resume", async () => {
  const tools = [tool("act")];
  const first = await setUp([{ calls: [{ name: "act" }, { name: "act" }] }, "Done."], { tools });
  await first.agent.run("go");
  const { agent, results } = await setUp(["ok"], { tools, history: first.entries.slice(0, -3) });
  await agent.run("go on");
  expect(results()).toEqual(["ok", expect.stringContaining("effects are unknown")]);
});

test("a change of prompt or tools in mid-turn starts an epoch, and the next request is valid", async () => {
  const script = [{ thinking: "Hm.", ...call("act") }, { thinking: "So.", ...call("act") }, "Done."];
  const hooks = [
    { afterStep: (_, context) => context.configure({ system: "new", tools: [tool("act"), tool("more")] }) },
  ];
  const options = {
    wire: "messages",
    id: "claude-opus-5-5",
    server: { service: "anthropic" },
    tools: [tool("act")],
    hooks,
  };
  const { agent, server, entries } = await setUp(script, options);
  expect((await agent.run("go")).outcome).toBe("done");
  expect(entries.filter((entry) => entry.type === "setting").map(Object.keys)[1]).toEqual(["type", "system", "tools"]);
  expect(prefixBreaks(server.requests)).toBe(1);
  expect(JSON.stringify(server.requests[2].body)).toMatch(/^(?!.*Hm\.).*So\./);
});

test("steering is read before the next request, and a follow-up gets a turn of its own", async () => {
  const act = tool("act", () => {
    agent.followUp("then this");
    agent.steer("use tabs");
    return JSON.stringify([agent.state.isStreaming, agent.state.pendingToolCalls.length]);
  });
  const { agent, server, of, results } = await setUp([call("act"), "First.", "Second."], { tools: [act] });
  await agent.run("go");
  expect(server.requests.map(({ body }) => body.messages.at(-1).content)).toEqual(["go", "use tabs", "then this"]);
  expect(of("turn_complete").map(({ turn, text }) => [turn, text])).toEqual([
    [1, "First."],
    [2, "Second."],
  ]);
  expect(results()).toEqual(["[true,1]"]);
  expect(agent.state).toMatchObject({ isStreaming: false, pendingToolCalls: [] });
});

test("steering that comes during the last reply keeps the turn going", async () => {
  const { agent, of } = await setUp([() => agent.steer("wait") ?? "First.", "Second."]);
  expect((await agent.run("go")).text).toBe("Second.");
  expect(of("turn_complete")).toHaveLength(1);
});

test("an abort keeps the partial text, hands back the queues, and leaves a valid conversation", async () => {
  const { agent, server } = await setUp([
    { text: "Partial and more", chunk: 7, breakAfter: { frames: 2, how: "hang" } },
    "Fine.",
  ]);
  let queued;
  const stop = agent.on((event) => {
    if (event.type !== "delta") return;
    agent.steer("a");
    agent.followUp("b");
    queued = agent.abort();
  });
  expect((await agent.run("go")).outcome).toBe("aborted");
  expect(queued.map(({ content }) => content[0].text)).toEqual(["a", "b"]);
  expect(agent.state.messages.at(-1)).toMatchObject({ stopReason: "aborted", content: [{ text: "Partial" }] });
  stop();
  expect((await agent.run("again")).text).toBe("Fine.");
  expect(JSON.stringify(server.requests[1].body)).not.toContain("Partial");
});

test("an abort in a tool keeps its output, and runs no later call", async () => {
  const slow = tool("slow", async (_, { signal }) => {
    agent.abort({ outcome: "limit", reason: "Out of time." });
    return `partial, aborted: ${signal.aborted}`;
  });
  const { agent, results } = await setUp([{ calls: [{ name: "slow" }, { name: "slow" }] }], { tools: [slow] });
  expect(await agent.run("go")).toMatchObject({ outcome: "limit", reason: "Out of time." });
  expect(results()).toEqual(["partial, aborted: true", expect.stringContaining("not run")]);
});

test("a tool that ignores the abort is left behind", async () => {
  const stubborn = tool("stubborn", () => new Promise(() => agent.abort()));
  const { agent, results } = await setUp([call("stubborn")], { tools: [stubborn] });
  expect((await agent.run("go")).outcome).toBe("aborted");
  expect(results()).toEqual([expect.stringContaining("effects are unknown")]);
});

test("leaving the event loop early aborts the turn", async () => {
  const { agent, of } = await setUp([{ text: "x".repeat(99), breakAfter: { frames: 3, how: "hang" } }]);
  for await (const event of agent.prompt("go")) if (event.type === "delta") break;
  expect(of("turn_complete")[0].outcome).toBe("aborted");
});

test("a second prompt during a turn is refused, and harms nothing", async () => {
  const { open, opened } = gate();
  const { agent } = await setUp([() => opened]);
  const first = agent.run("one");
  await expect(collect(agent.prompt("two"))).rejects.toThrow("A turn is running");
  open("Done.");
  expect((await first).outcome).toBe("done");
});

test("a listener or hook that throws harms nobody", async () => {
  const fail = () => {
    throw new Error("oops");
  };
  const hooks = [{ name: "bad", beforeTurn: fail, beforeRequest: fail, afterToolResult: fail, afterStep: fail }];
  const { agent, of } = await setUp([call("act"), "Done."], { tools: [tool("act")], hooks });
  agent.on(fail);
  agent.on(async () => fail());
  expect((await agent.run("go")).text).toBe("Done.");
  expect(of("notice")[0].message).toBe('The hook "bad" failed: oops');
});

test("hooks can inject text and stop before a request", async () => {
  const hooks = [
    { beforeTurn: () => ({ say: "Mind the style." }) },
    {
      beforeRequest: (_, { conversation }) =>
        conversation.usage.output ? { stop: { outcome: "budget", reason: "Spent." } } : {},
    },
  ];
  const { agent, lastSent, server } = await setUp([call("act"), "never"], { tools: [tool("act")], hooks });
  expect((await agent.run("go")).outcome).toBe("budget");
  expect([lastSent(), server.remaining]).toEqual(["go\n\nMind the style.", 1]);
});

test("a paused reply is continued", async () => {
  const { agent } = await setUp([{ text: "Half.", stop: "pause_turn" }, "Whole."], { wire: "messages" });
  expect((await agent.run("go")).text).toBe("Whole.");
});

test("two agents share nothing", async () => {
  const [a, b] = await Promise.all([setUp(["", "A"]), setUp(["", "B"])]);
  const ends = await Promise.all([a.agent.run("a"), b.agent.run("b")]);
  expect(ends.map(({ text }) => text)).toEqual(["A", "B"]);
});

test("a wrong contract version or tool list is refused at once", async () => {
  const local = model("vllm", { baseUrl: (await serve()).url });
  expect(() => new Agent({ model: { contract: 2 } })).toThrow("contract 2");
  expect(() => new Agent({ model: local, tools: [tool("a"), tool("a")] })).toThrow('Two tools are named "a"');
  expect(() => new Agent({ model: local, tools: [tool("a b")] })).toThrow("must be 1 to 64");
});
