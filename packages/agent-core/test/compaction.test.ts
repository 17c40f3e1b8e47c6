import { textOf } from "@pi2/ai";
import { FAILURES } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { call, fc } from "#test-support";
import { Agent, Budget, Compaction } from "../src/index.ts";
import { measureContext, turnWindow } from "../src/internal.ts";
import { estimateTokens } from "../src/tokens.ts";
import { setUp, tool } from "./harness.ts";

const TASK = "Port every file to the new API,\n  and keep the tests green. 日本語";
const words = (tokens) => "abc ".repeat(tokens);
const isSummary = ({ body }) => !body.tools;
const read = (tokens) =>
  tool("read", ({ value }) => `${value}: ${words(tokens)}`, {
    effects: ({ value }) => [{ kind: "read", path: `/r/${value}` }],
  });
const write = tool("write", () => "ok", { effects: () => [{ kind: "write", path: "/w/changed.ts" }] });

/** Plays `steps` to the agent, and `summary` to whoever asks for one. */
async function within(
  window,
  steps,
  { summary = "Some notes.", tools = [read(3700), write], known = true, hooks = [], server, ...options } = {},
) {
  const left = [...steps];
  const compaction = new Compaction();
  const script = Array(500).fill((request) => (isSummary(request) ? (summary.call?.() ?? summary) : left.shift()));
  const all = await setUp(script, {
    tools,
    hooks: [compaction, ...hooks],
    contextWindow: known ? window : undefined,
    server: { contextWindow: window, service: known ? "generic" : "openai", ...server },
    ...options,
  });
  const sent = () => JSON.stringify(all.server.requests.at(-1).body);
  return {
    ...all,
    compaction,
    sent,
    methods: () => all.of("compaction").map(({ method }) => method),
    refused: () => all.server.requests.filter(({ status }) => status !== 200).length,
  };
}

const reads = (count) => Array.from({ length: count }, (_, n) => call("read", { value: `f${n}` }));
const talks = (count, tokens) => reads(count).map((step) => ({ ...step, text: words(tokens) }));

test.each(["chat", "messages", "responses"])(
  "twelve 3.7k reads in a 16k window on %s clear old output a few times, and finish",
  async (wire) => {
    const { agent, methods, refused, entries, sent } = await within(16_384, [...reads(12), "Done."], { wire });
    expect((await agent.run(TASK)).text).toBe("Done.");
    expect(methods()).toEqual(Array(methods().length).fill("cleared"));
    expect([methods().length >= 2 && methods().length <= 5, refused()]).toEqual([true, 0]);
    expect(sent()).toContain(`f11: ${words(3700)}`);
    expect(entries.filter(({ message }) => message?.role === "tool" && textOf(message).length > 14_000)).toHaveLength(
      12,
    );
  },
);

test("a summary that omits the task loses neither it, the steering nor the files; a resume has the same state", async () => {
  const steps = [call("write"), () => agent.steer("Use tabs.") ?? reads(1)[0], ...talks(20, 1500), "Done."];
  const { agent, methods, sent, entries } = await within(16_384, steps, { tools: [read(10), write] });
  expect((await agent.run(TASK)).text).toBe("Done.");
  expect(methods().filter((method) => method === "summarised").length).toBeGreaterThan(1);
  expect(agent.state.messages.slice(0, 2).map(textOf)).toEqual([TASK, "Use tabs."]);
  expect(sent()).toMatch(/Some notes\..*Files read\\n\/r\/f0\\n.*Files changed\\n\/w\/changed\.ts/);
  expect(sent().match(/Some notes/g)).toHaveLength(1);
  const resumed = new Agent({ model: agent.setup.model, history: JSON.parse(JSON.stringify(entries)) }).state;
  expect([resumed.messages, resumed.turns, resumed.usage]).toEqual([agent.state.messages, 1, agent.state.usage]);
});

test("the task of an earlier turn survives a 'go on'", async () => {
  const { agent, sent } = await within(16_384, ["Shall I?", ...talks(20, 1500), "Done."], { tools: [read(10)] });
  await agent.run("Rename Foo to Bar.");
  await agent.run("go on");
  expect(sent()).toContain("Earlier requests\\nRename Foo to Bar.");
});

test("a history larger than the summariser's window is summarised in chunks", async () => {
  const big = await within(1e6, [...talks(10, 2000), "Done."], { tools: [read(10)] });
  await big.agent.run(TASK);
  const { agent, server, refused, methods } = await within(8192, ["Small now."], {
    tools: [read(10)],
    history: big.entries.filter(({ type }) => type === "message"),
  });
  expect((await agent.run("next")).text).toBe("Small now.");
  const prompts = server.requests.filter(isSummary).map(({ body }) => body.messages[1].content);
  expect([prompts.length > 3, refused(), methods()]).toEqual([true, 0, ["summarised"]]);
  expect(prompts.at(-1)).toContain("<earlier_notes>\nSome notes.");
});

const numbered = (count, tokens) =>
  reads(count).map((step, n) => ({ ...step, text: `Finding ${n}. ${words(tokens)}` }));

test("a summary that fails drops nothing, and is tried again later", async () => {
  const replies = [{ error: FAILURES["openai.auth"] }];
  const { agent, methods, server } = await within(16_384, [...numbered(40, 400), "Done."], {
    tools: [read(10)],
    summary: () => replies.shift() ?? "Some notes.",
  });
  expect((await agent.run(TASK)).text).toBe("Done.");
  const failed = server.requests.findIndex(isSummary);
  expect([
    methods(),
    JSON.stringify(server.requests.slice(failed).find((request) => !isSummary(request)).body).match(/Finding [01]\./g),
  ]).toEqual([["summarised"], ["Finding 0.", "Finding 1."]]);
});

test.each([[{ error: FAILURES["openai.auth"] }], [""]])(
  "when the summary is always %j, a full window leaves excerpts of every step",
  async (summary) => {
    const { agent, methods, sent, refused, server } = await within(16_384, [...numbered(22, 1500), "Done."], {
      tools: [read(10)],
      summary,
    });
    expect((await agent.run(TASK)).text).toBe("Done.");
    expect([methods().length > 1, new Set(methods()), textOf(agent.state.messages[0])]).toEqual([
      true,
      new Set(["trimmed"]),
      TASK,
    ]);
    expect(new Set(sent().match(/Finding \d+\./g)).size).toBe(22);
    expect(refused()).toBe(summary ? server.requests.filter(isSummary).length : 0);
  },
);

describe("an overflow", () => {
  test("of a window that nobody stated is compacted, and the step goes on", async () => {
    const { agent, of } = await within(16_384, [...reads(8), "Done."], { known: false });
    expect((await agent.run(TASK)).text).toBe("Done.");
    expect(of("recover")[0]).toMatchObject({ kind: "overflow", action: "compact" });
  });

  test("on every request ends the turn after a few tries", async () => {
    const overflow = { error: FAILURES["openai.overflow"] };
    const { agent, server } = await within(1e6, [...talks(6, 500), ...Array(50).fill(overflow)], {
      tools: [read(500)],
    });
    expect(await agent.run(TASK)).toMatchObject({ outcome: "failed", reason: expect.stringContaining("context") });
    expect(server.requests.filter((request) => !isSummary(request)).length).toBeLessThanOrEqual(6 + 4);
  });

  test("by the prompt alone fails at once, and does not block the next prompt", async () => {
    const { agent, server } = await within(4096, ["Hello."]);
    expect([(await agent.run(words(9000))).outcome, server.requests.length]).toEqual(["failed", 1]);
    expect((await agent.run("Say hello.")).text).toBe("Hello.");
  });

  test("by one step's results is met by clipping them", async () => {
    const step = { calls: reads(6).flatMap(({ calls }) => calls) };
    const { agent, refused, sent } = await within(16_384, [step, "Done."]);
    expect([(await agent.run(TASK)).text, refused()]).toEqual(["Done.", 0]);
    expect(sent().match(/characters left out/g)).toHaveLength(6);
  });
});

test("whatever the sizes, every request is valid and has the task, and no call is parted from its result", async () => {
  const step = fc.record({ said: fc.nat(1500), outputs: fc.array(fc.nat(5000), { minLength: 1, maxLength: 3 }) });
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 4, maxLength: 12 }),
      fc.constantFrom("chat", "messages"),
      async (plan, wire) => {
        const steps = plan.map(({ said, outputs }, n) => ({
          text: `${n} ${words(said)}`,
          chunk: 9999,
          calls: outputs.map((size) => ({ name: "echo", input: { value: `${size}.${n}` } })),
        }));
        const { agent, server, entries } = await within(8192, [...steps, "Done."], {
          wire,
          tools: [tool("echo", ({ value }) => words(Number(value)))],
        });
        expect((await agent.run("THE TASK")).text).toBe("Done.");
        expect(
          server.requests.filter(
            (request) => !isSummary(request) && !JSON.stringify(request.body).includes("THE TASK"),
          ),
        ).toEqual([]);
        for (const { messages } of entries.filter(({ type }) => type === "compaction")) {
          const called = messages.flatMap(({ content }) => content.flatMap((part) => part.id ?? []));
          expect(messages.flatMap(({ callId }) => callId ?? [])).toEqual(called);
        }
      },
    ),
    { numRuns: 20 },
  );
});

test("on request it summarises whatever there is, and its cost is counted", async () => {
  const { agent, compaction, methods } = await within(1e6, [...reads(2), "One.", "Two."], {
    summary: { text: "Notes.", usage: { input: 77_000, output: 1 } },
  });
  expect(await agent.between((context) => compaction.compact(context))).toBe(false);
  await agent.run("first");
  await agent.run("second");
  expect(await agent.between((context) => compaction.compact(context))).toBe(true);
  expect([methods(), agent.state.turns, agent.state.usage.input > 77_000]).toEqual([["summarised"], 2, true]);
});

test("a spent budget makes no summary request, and drops nothing", async () => {
  const budget = new Budget(0);
  const { agent, server } = await within(1e6, [...reads(2), "One."]);
  await agent.run("first");
  const compaction = new Compaction({ createAgent: (options) => new Agent({ ...options, hooks: [budget] }) });
  expect([await agent.between((context) => compaction.compact(context)), server.requests.length]).toEqual([false, 3]);
});

test("the count is what the server reported, plus an estimate that knows CJK", async () => {
  const { agent } = await within(1e6, [{ text: "ok", usage: { input: 5000, output: 10, cacheRead: 2000 } }]);
  await agent.run("go");
  const messages = [...agent.state.messages, { role: "user", content: [{ type: "text", text: "語".repeat(1000) }] }];
  expect(measureContext({ ...agent.state, messages }, {}).total).toBe(7010 + 1054);
  expect(estimateTokens("a".repeat(1000))).toBe(250);
});

test("a server that drops the start of the prompt in silence gets one warning that names the setting", async () => {
  const { agent, of } = await within(4096, ["a", "b"], {
    known: false,
    server: { service: "ollama" },
    contextWindow: 200_000,
  });
  await agent.run(words(12_000));
  await agent.run("more");
  expect(of("notice")).toMatchObject([{ message: expect.stringContaining("OLLAMA_CONTEXT_LENGTH") }]);
});

test("a turn window sends about the last N turns, and trims in batches", async () => {
  const { agent, server } = await setUp(Array(12).fill("ok"), { hooks: [turnWindow(4)] });
  for (let turn = 1; turn <= 12; turn++) await agent.run(`turn ${turn}`);
  expect(server.requests.map(({ body }) => (body.messages.length + 1) / 2)).toEqual([
    1, 2, 3, 4, 5, 4, 5, 4, 5, 4, 5, 4,
  ]);
  expect(agent.state.turns).toBe(12);
});

test("on request, a summary that fails drops nothing", async () => {
  const { agent, compaction } = await within(1e6, [...reads(2), "One."], {
    summary: { error: FAILURES["openai.noModel"] },
  });
  await agent.run("first");
  expect([await agent.between((context) => compaction.compact(context)), agent.state.messages.length]).toEqual([
    false,
    6,
  ]);
});
