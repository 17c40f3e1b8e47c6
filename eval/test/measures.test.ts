import { request } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { fc, serve } from "#test-support";
import { blameProvider } from "../agent.ts";
import { startGateway } from "../gateway/gateway.ts";
import { readReply } from "../gateway/usage.ts";
import { runGroups } from "../schedule.ts";
import { mean, pairedDifference, shareSolved } from "../statistics.ts";

describe("the gateway", () => {
  const usage = { input: 120, output: 30, cacheRead: 2000 };
  const messages = [{ role: "user", content: "Go" }];
  const CHAT = ["/v1/chat/completions", { messages, stream_options: { include_usage: true } }];

  async function relay(step, [path, body], service = "generic") {
    const server = await serve([step], { service, strict: false });
    const exchanges = [];
    const priceOf = async () => ({ input: 1, output: 10, cacheRead: 0.1 });
    const gateway = await startGateway({
      upstreams: [{ url: new URL(server.url), port: 1, quirks: { statesCost: service === "openrouter" }, priceOf }],
      redact: String,
      objection: () => undefined,
      onExchange: (exchange) => exchanges.push(exchange),
    });
    await new Promise((resolve) => {
      const options = { socketPath: gateway.socket, method: "POST", path, headers: { host: "127.0.0.1:1" } };
      const sent = request(options, (response) => text(response).then(resolve, resolve));
      sent.on("error", resolve).end(JSON.stringify({ model: "mock", stream: true, ...body }));
    });
    await gateway.close();
    return { ...exchanges[0], sent: server.requests[0].body };
  }

  test.for([
    CHAT,
    ["/v1/messages", { messages, max_tokens: 9 }],
    ["/v1/responses", { input: messages }],
    ["/v1beta/models/mock:streamGenerateContent?alt=sse", { contents: [{ role: "user", parts: [{ text: "Go" }] }] }],
    ["/model/mock/converse-stream", { messages: [{ role: "user", content: [{ text: "Go" }] }] }],
  ])("counts tokens at %s, and sees a reply break off", async (wire) => {
    const whole = await relay({ text: "Hello", usage }, wire);
    expect(whole).toMatchObject({ usage, outage: undefined });
    expect(whole.cost).toBeCloseTo(620e-6, 9);
    for (const how of [
      "eof",
      "reset",
      { status: 529, body: { error: { type: "overloaded_error", message: "Busy" } } },
    ]) {
      const broken = await relay({ text: "Hello there, at some length", breakAfter: { frames: 2, how } }, wire);
      expect(broken.outage, JSON.stringify(how)).toBeTruthy();
      expect(broken.cost).toBeGreaterThan(0);
    }
  });

  test.for(["openrouter", "grok"])("takes the cost that %s states", async (service) => {
    const { cost, usage: read } = await relay(
      { text: "Hi", usage: { ...usage, reasoning: 20, cost: 0.25 } },
      CHAT,
      service,
    );
    expect([cost, read.output]).toEqual([0.25, 30]);
  });

  test("takes out the provider's own web search", async () => {
    const tools = [{ type: "web_search" }, { type: "function", name: "web_search_notes", parameters: {} }];
    expect((await relay("Hi", ["/v1/responses", { input: messages, tools }])).sent.tools).toEqual([tools[1]]);
  });

  test("reads any reply without throwing, and never finds a negative count", () => {
    const key = fc.constantFrom(
      "usage",
      "response",
      "error",
      "prompt_tokens",
      "cached_tokens",
      "output_tokens",
      "cost",
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(fc.jsonValue({ maxDepth: 0 }), fc.dictionary(key, tie("value"), { maxKeys: 3 })),
    }));
    fc.assert(
      fc.property(fc.array(value, { maxLength: 3 }), (events) => {
        const { usage } = readReply(events.map((one) => `data: ${JSON.stringify(one)}\r\n\r\n`).join(""), true);
        return Object.values(usage ?? {}).every((count = 0) => count >= 0);
      }),
      { numRuns: 500 },
    );
  });
});

test("a provider is blamed for a timeout only if its failures took much of the time", () => {
  const exchanges = (back) => [{ began: 0, outage: "Busy" }, { began: back }];
  expect(blameProvider(exchanges(5), { ended: 100, ms: 100, timedOut: true })).toBeUndefined();
  expect(blameProvider(exchanges(60), { ended: 100, ms: 100, timedOut: true })).toBe("Busy");
  expect(blameProvider(exchanges(60), { ended: 100, ms: 100, timedOut: false })).toBeUndefined();
});

test("whatever trials cost and however many run at once, the budget holds and only whole groups are run", async () => {
  const groups = fc.array(fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1, maxLength: 3 }), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(groups, fc.nat(60), fc.integer({ min: 1, max: 6 }), async (costs, budget, jobs) => {
      const groups = costs.map((group) => group.map((cost) => ({ cost, ran: false })));
      let spent = 0;
      const stopped = await runGroups({
        groups,
        jobs,
        stopping: new AbortController().signal,
        left: () => budget - spent,
        limitOf: () => 5,
        kindOf: () => "",
        async run(trial, onSpend) {
          trial.ran = true;
          for (let paid = 0; paid < trial.cost; paid++) {
            await null;
            spent++;
            onSpend(1);
          }
        },
      });
      expect(spent).toBeLessThanOrEqual(budget);
      expect(groups.every((group) => group.every(({ ran }) => ran === group[0].ran))).toBe(true);
      const next = groups.find(([{ ran }]) => !ran);
      expect(next ? stopped && next.length * 5 > budget - spent : !stopped).toBe(true);
    }),
  );
});

describe("intervals", () => {
  test("one trial a task gives Wilson's published interval", () => {
    // Newcombe (1998), 81 of 263.
    const { low, high } = shareSolved([...Array(81).fill(1), ...Array(182).fill(0)], 263);
    expect([low.toFixed(4), high.toFixed(4)]).toEqual(["0.2553", "0.3662"]);
  });

  test("repeats that always agree add no certainty, and those that vary do", () => {
    const agreeing = Array.from({ length: 20 }, (_, index) => index % 2);
    expect(shareSolved(agreeing, 2000)).toEqual(shareSolved(agreeing, 20));
    expect(
      shareSolved(
        agreeing.map((one) => 0.4 + one / 5),
        200,
      ).low,
    ).toBeGreaterThan(0.4);
  });

  test.for([
    [10, 1],
    [10, 5],
    [40, 3],
  ])(
    "%i tasks of mixed difficulty, %i times each: the truth is inside at least 93 times in 100",
    ([tasks, repeats]) => {
      let seed = 2026;
      const random = () => {
        seed = (seed * 48_271) % 2_147_483_647;
        return seed / 2_147_483_647;
      };
      const share = (chance) => mean(Array.from({ length: repeats }, () => Number(random() < chance)));
      const holds = ({ low, high }, truth) => Number(low <= truth && truth <= high);
      const runs = Array.from({ length: 2000 }, () => {
        // The means of these chances are 1/4 and 1/3.
        const pairs = Array.from({ length: tasks }, random).map((ease) => [share(ease ** 3), share(ease ** 2)]);
        const first = shareSolved(
          pairs.map(([a]) => a),
          tasks * repeats,
        );
        return [holds(first, 1 / 4), holds(pairedDifference(pairs.map(([a, b]) => b - a)), 1 / 12)];
      });
      for (const side of [0, 1]) expect(mean(runs.map((run) => run[side]))).toBeGreaterThan(0.93);
    },
  );
});
