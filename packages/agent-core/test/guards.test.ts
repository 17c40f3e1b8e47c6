import { ProviderError } from "@pi2/ai";
import { FAILURES } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { atOnce, call, PNG } from "#test-support";
import { retry } from "../src/hooks/retry.ts";
import { setUp, tool } from "./harness.ts";

const overloaded = atOnce(FAILURES["anthropic.overloaded"]);

describe("retry", () => {
  test("withdraws a failed attempt's output, and runs none of its calls", async () => {
    const broken = { text: "Half", ...call("act", { value: "x".repeat(99) }), breakAfter: { frames: 6, how: "eof" } };
    const { agent, events, of, results } = await setUp([broken, "Whole."], { tools: [tool("act")] });
    expect((await agent.run("go")).text).toBe("Whole.");
    expect(events.map(({ type }) => type).join(" ")).toContain("delta discard recover step_start");
    expect(of("recover")).toMatchObject([{ kind: "transient", action: "retry", attempt: 1 }]);
    expect([results(), agent.state.messages.length]).toEqual([[], 2]);
  });

  test("tries three more times for each step", async () => {
    const three = [overloaded, atOnce(FAILURES["openai.rate"]), overloaded];
    const { agent, server } = await setUp([...three, call("act"), ...three, overloaded, "never"], {
      tools: [tool("act")],
    });
    expect(await agent.run("go")).toMatchObject({
      outcome: "failed",
      reason: expect.stringContaining("after 4 tries"),
    });
    expect(server.remaining).toBe(1);
  });

  test.each(["openai.auth", "openai.quota", "openai.overflow", "openai.noModel", "http.shouldNotRetry"])(
    "leaves %s alone",
    async (name) => {
      const { agent, server, of } = await setUp([{ error: FAILURES[name] }, "never"]);
      expect((await agent.run("go")).outcome).toBe("failed");
      expect([server.remaining, of("error").length]).toEqual([1, 1]);
    },
  );

  test("waits as long as Retry-After says, visibly, and can be aborted", async () => {
    const { agent, of, server } = await setUp([{ error: { status: 429, headers: { "retry-after": "20" } } }, "never"]);
    agent.on((event) => event.type === "recover" && setTimeout(() => agent.abort(), 600));
    expect((await agent.run("go")).outcome).toBe("aborted");
    expect([of("recover")[0].delay_ms, server.remaining]).toEqual([20_000, 1]);
  });

  test("fails rather than wait over a minute", async () => {
    const { agent } = await setUp([{ error: { status: 429, headers: { "retry-after": "61" } } }]);
    expect((await agent.run("go")).reason).toContain("a wait of 61 s");
  });

  test.each([
    [1, 500],
    [2, 2000],
    [3, 8000],
  ])("backs off with jitter: attempt %i waits at most %i ms", (attempt, most) => {
    const error = new ProviderError("rate", "Slow down.");
    const delays = Array.from({ length: 200 }, () => retry.onRequestError({ error, attempt }).delayMs);
    expect(delays.filter((delay) => delay < most / 2 || delay > most)).toEqual([]);
    expect(new Set(delays).size).toBeGreaterThan(20);
  });

  test("gives way to a later hook", async () => {
    const hooks = [{ onRequestError: ({ error }) => (error.kind === "auth" ? { action: "retry" } : undefined) }];
    const { agent } = await setUp([{ error: FAILURES["openai.auth"] }, "Done."], { hooks });
    expect((await agent.run("go")).text).toBe("Done.");
  });
});

describe("content that the service refuses", () => {
  test.each(["chat", "messages"])("a damaged image on %s is left out from then on", async (wire) => {
    const see = tool("see", () => ({ content: [{ type: "image", mediaType: "image/png", data: PNG.slice(0, 40) }] }));
    const { agent, server } = await setUp([call("see"), "Done.", "Again."], {
      wire,
      tools: [see],
      server: { mayReject: true },
    });
    expect((await agent.run("go")).text).toBe("Done.");
    expect((await agent.run("more")).text).toBe("Again.");
    expect(server.rejections).toHaveLength(1);
  });

  test("thinking whose signature no longer holds is left out", async () => {
    const options = { wire: "messages", id: "claude-opus-5-5", server: { service: "anthropic", mayReject: true } };
    const first = await setUp([{ thinking: "Hm.", text: "One." }], options);
    await first.agent.run("go");
    const edited = JSON.parse(JSON.stringify(first.entries).replace('"go"', '"edited"'));
    const { agent, server } = await setUp(["Two."], { ...options, history: edited });
    expect((await agent.run("more")).text).toBe("Two.");
    expect(server.rejections).toHaveLength(1);
  });
});

describe("an unusable reply", () => {
  test("that is empty gets one nudge", async () => {
    const { agent, lastSent } = await setUp([" \n", "Done."]);
    expect((await agent.run("go")).outcome).toBe("done");
    expect(lastSent()).toContain("had no text");
  });

  test.each([
    [["", ""], "empty reply"],
    [["", { thinking: "On and on", stop: "length" }], "output limit on thinking"],
    [[{ ...call("act"), stop: "refusal" }], "refused"],
  ])("%j fails the turn with the reason", async (script, reason) => {
    const { agent, server, results } = await setUp([...script, "never"], { tools: [tool("act")] });
    expect(await agent.run("go")).toMatchObject({ outcome: "failed", reason: expect.stringContaining(reason) });
    expect(server.remaining).toBe(1);
    expect(results()).not.toContain("ok");
  });
});

describe("the repeat guard", () => {
  const cycling = (period) => Array.from({ length: 60 }, (_, step) => call("act", { value: String(step % period) }));

  test.each([1, 2, 3, 5])("warns once, then stops, a cycle of %i", async (period) => {
    const { agent, server, of } = await setUp(cycling(period), { tools: [tool("act")] });
    expect((await agent.run("go")).outcome).toBe("stuck");
    expect(server.requests).toHaveLength(8 * period);
    expect(of("message").filter((message) => message.injected)).toMatchObject([
      { text: expect.stringContaining("same calls") },
    ]);
  });

  test("stops the same invalid call too", async () => {
    const { agent } = await setUp(cycling(1));
    expect((await agent.run("go")).outcome).toBe("stuck");
  });

  test("lets polling go on while its result changes", async () => {
    let polls = 0;
    const { agent } = await setUp([...cycling(1), "Done."], { tools: [tool("act", () => `${++polls}%`)] });
    expect([(await agent.run("go")).outcome, polls]).toEqual(["done", 60]);
  });
});

describe("the call limit", () => {
  const two = { calls: [{ name: "act" }, { name: "act" }] };

  test("runs that many calls, then makes one request to wrap up; the next turn starts afresh", async () => {
    const { agent, results, lastSent } = await setUp([two, two, "Summary.", two, "Done."], {
      tools: [tool("act")],
      maxCalls: 3,
    });
    expect(await agent.run("go")).toMatchObject({ outcome: "limit", text: "Summary." });
    expect(results()).toEqual(["ok", "ok", "ok", expect.stringContaining("not run")]);
    expect(lastSent()).toContain("Call no more tools");
    expect((await agent.run("more")).outcome).toBe("done");
  });

  test("runs no call of the wrap-up", async () => {
    const { agent, results, server } = await setUp([two, two, "never"], { tools: [tool("act")], maxCalls: 2 });
    expect((await agent.run("go")).outcome).toBe("limit");
    expect([results().filter((result) => result === "ok").length, server.remaining]).toEqual([2, 1]);
  });
});
