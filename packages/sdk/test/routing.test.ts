import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FAILURES, prefixBreaks } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { atOnce, call, needs, serve } from "#test-support";
import { CONFIG, setUp } from "./harness.ts";

const config = (settings) => ({ [CONFIG]: JSON.stringify(settings) });
const outage = Array(4).fill(atOnce(FAILURES["anthropic.overloaded"]));
const of = (events, type) => events.filter((event) => event.type === type);

describe("fallback", () => {
  /** Anthropic first, then OpenAI, each on a server of its own. */
  async function pair(first, second, settings = {}) {
    const b = await serve(second, { service: "openai", apiKey: "sk-openai-key" });
    const providers = { anthropic: { baseUrl: "$URL" }, openai: { baseUrl: b.url }, ...settings.providers };
    const files = config({ provider: "anthropic", fallback: ["openai"], mode: "yolo", ...settings, providers });
    const {
      open,
      server: a,
      ...rest
    } = await setUp(first, files, { service: "anthropic", apiKey: "sk-anthropic-key" });
    const env = { ANTHROPIC_API_KEY: "sk-anthropic-key", OPENAI_API_KEY: "sk-openai-key" };
    return { a, b, ...rest, open: (options = {}) => open({ ...options, env: { ...env, ...options.env } }) };
  }

  test("B finishes when A's credit ends in mid-task, no tool runs twice, and each request has its own price", async (context) => {
    needs(context, "bash");
    const append = (word) => call("bash", { command: `echo ${word} >> log` });
    const first = [
      { thinking: "Start.", ...append("a"), usage: { input: 1000, output: 100, cacheWrite: 2000 } },
      {
        text: "Half a reply",
        ...append("lost"),
        usage: { input: 500, output: 0 },
        breakAfter: { frames: 4, how: FAILURES["anthropic.credit"] },
      },
    ];
    const second = [
      { ...append("b"), usage: { input: 3000, output: 50 } },
      { text: "Done.", usage: { input: 100, output: 10, cacheRead: 3000 } },
      "Still here.",
    ];
    const { open, home, events, a } = await pair(first, second);
    const session = await open();
    const done = await session.say();
    expect([done.text, readFileSync(join(home, "app/log"), "utf8")]).toEqual(["Done.", "a\nb\n"]);
    expect(of(events, "discard")).toHaveLength(1);
    expect(of(events, "recover")).toMatchObject([{ kind: "quota", action: "fallback", target: "openai" }]);
    const failedOutput = done.usage.output - 160;
    const onA = 1500 * 4 + (100 + failedOutput) * 20 + 2000 * 5;
    const onB = 3100 * 2 + 60 * 10 + 3000 * 0.1;
    expect(done.cost_usd).toBeCloseTo((onA + onB) / 1e6, 10);
    // An empty account is not tried again.
    expect([(await session.say()).text, a.requests.length]).toEqual(["Still here.", 2]);
  });

  test("after an outage the next turn tries the first choice again", async () => {
    const { open, events } = await pair([...outage, "Back."], [outage[0], "Stand-in."]);
    const session = await open();
    expect([(await session.say()).text, (await session.say()).text]).toEqual(["Stand-in.", "Back."]);
    expect(of(events, "recover").map(({ action, attempt }) => `${action} ${attempt}`)).toEqual([
      "retry 1",
      "retry 2",
      "retry 3",
      "fallback 4",
      "retry 1",
    ]);
  });

  test("a wait of over a minute falls back at once", async () => {
    const { open } = await pair([{ error: { status: 429, headers: { "retry-after": "600" } } }], ["Stand-in."]);
    expect((await (await open()).say()).text).toBe("Stand-in.");
  });

  test("a bare id stays on the first provider, id@name does not, and a target without a key is passed over", async () => {
    const quota = { error: FAILURES["anthropic.spendLimit"] };
    const { open, a, b, notices } = await pair([quota, quota], ["Done."]);
    const session = await open({
      env: { PI_FALLBACK: "claude-opus-5-5, openai[work],claude-haiku-5-5,gpt-6-luna@openai" },
    });
    expect(notices()).toEqual([expect.stringContaining("openai[work] cannot be used")]);
    expect((await session.say()).text).toBe("Done.");
    expect([...a.requests, ...b.requests].map(({ body }) => body.model)).toEqual([
      "claude-opus-5-5",
      "claude-haiku-5-5",
      "gpt-6-luna",
    ]);
  });

  test("an Ollama model's name stays on Ollama, and PI_API_KEY stays with the first choice", async () => {
    const quota = { error: FAILURES["openai.quota"] };
    const providers = Object.fromEntries(
      ["ollama", "vllm", "mistral"].map((name) => [name, { baseUrl: `$URL/${name}` }]),
    );
    const { open, server } = await setUp([quota, quota, "Done."], config({ providers }));
    await (
      await open({
        provider: "ollama",
        model: "a",
        contextWindow: 9999,
        fallback: ["mistral:7b", "b@vllm"],
        env: { PI_API_KEY: "generic-key" },
      })
    ).say();
    expect(
      server.requests.map(({ path, body, headers }) => [path.split("/")[2], body.model, headers.authorization]),
    ).toEqual([
      ["ollama", "a", "Bearer generic-key"],
      ["ollama", "mistral:7b", "Bearer generic-key"],
      ["vllm", "b", undefined],
    ]);
  });

  test("the end of the chain is a failure, and other errors never start down it", async () => {
    const { open, b } = await pair(
      [{ error: FAILURES["anthropic.noModel"] }, { error: FAILURES["anthropic.credit"] }],
      [{ error: FAILURES["openai.quota"] }],
    );
    const session = await open();
    expect([(await session.say()).outcome, b.requests.length]).toEqual(["failed", 0]);
    expect((await session.say()).reason).toMatch(/^openai: .*\nAdd credit/);
  });

  test.each([
    [() => ({ action: "fallback", target: "openai" }), "B", "fallback"],
    [() => ({ action: "retry" }), "A", "retry"],
    [() => ({ action: "fail" }), "", "fail"],
    [() => Promise.reject(new Error("oops")), "A", "retry"],
  ])("a hook may decide (%#)", async (onRequestError, text, action) => {
    const { open, events } = await pair([outage[0], "A"], ["B"], { fallback: [] });
    expect((await (await open({ hooks: [{ onRequestError }] })).say()).text).toBe(text);
    expect(of(events, "recover")).toMatchObject([{ action }]);
  });
});

describe("the budget", () => {
  const lab = (more) => config({ provider: "lab", providers: { lab: { baseUrl: "$URL", model: "qwen-7b" } }, ...more });
  const step = (n) => ({ ...call("glob", { pattern: `${n}` }), usage: { input: 1e6, output: 0 } });

  test("is checked before every request, at the user's own prices", async () => {
    const pricing = { qwen: { input: 9, output: 9 }, "QWEN-7": { input: 0.4, output: 1 } };
    const { open, server } = await setUp([1, 2, 3, 4].map(step), lab({ pricing }));
    const session = await open({ budget: 1 });
    expect(await session.say()).toMatchObject({ outcome: "budget", cost_usd: expect.closeTo(1.2) });
    expect([(await session.say()).outcome, server.requests.length]).toEqual(["budget", 3]);
    // It limits this run, and the ledger keeps the earlier ones.
    server.play("Done.");
    expect((await (await open({ budget: 1, continue: true })).say()).cost_usd).toBeGreaterThan(1.6);
  });

  test("refuses an unpriced model, saying how to price it; without a budget its cost is unknown, not 0", async () => {
    const { open } = await setUp(
      ["ok"],
      config({ provider: "groq", providers: { groq: { baseUrl: "$URL", model: "next" } } }),
    );
    await expect(open({ budget: 1 })).rejects.toThrow('pricing: { "next": { input');
    expect((await (await open()).say()).cost_usd).toBeNull();
  });

  test.each([
    ["reports no tokens", { ...step(1), usage: { input: 0, output: 0 } }],
    ["breaks off its stream", { text: "x".repeat(4000), chunk: 1000, breakAfter: { frames: 4, how: "eof" } }],
  ])("is spent by a server that %s", async (_, reply) => {
    const { open } = await setUp([reply], lab({ pricing: { qwen: { input: 1000, output: 1000 } } }));
    const { outcome, cost_usd } = await (await open({ budget: 0.5 })).say();
    expect([outcome, cost_usd > 0.5]).toEqual(["budget", true]);
  });

  test("is never touched by a local model", async () => {
    const { open } = await setUp([step(1), "Done."], lab());
    expect(await (await open({ budget: 0.01 })).say()).toMatchObject({ outcome: "done", cost_usd: 0 });
  });
});

async function deepseek(script, settings = {}, files = {}) {
  const providers = Object.fromEntries(
    ["deepseek", "deepseek-lite", "dsv4-b"].map((name) => [name, { baseUrl: "$URL" }]),
  );
  const all = await setUp(
    script,
    { ...config({ provider: "deepseek", mode: "yolo", providers, ...settings }), ...files },
    { service: "deepseek" },
  );
  const route = ({ model, thinking, output_config }) =>
    `${model.replace(/deepseek-(v4-)?/, "")}/${thinking?.type === "disabled" ? "off" : output_config?.effort}`;
  return { ...all, routes: () => all.server.requests.map(({ body }) => route(body)) };
}

describe("Auto mode", () => {
  test.each([
    ["hi", "flash/off"],
    ["What is the capital of France?", "flash/off"],
    ["今天星期几？", "flash/off"],
    ["la ".repeat(93), "flash/off"],
    ["la ".repeat(94), "pro/max"],
    ["what does `x` do", "pro/max"],
    ["look at src/main.ts", "pro/max"],
    ["Refactoring time", "pro/max"],
    ["the tests fail", "pro/max"],
    ["请修复这个问题", "pro/max"],
    ["why is it so slow", "pro/max"],
    ["почини это", "pro/max"],
  ])("%j goes to %s, with no request to decide", async (text, route) => {
    const { open, routes, events } = await deepseek(["ok"]);
    await (await open()).say(text);
    expect(routes()).toEqual([route]);
    expect(of(events, "auto")).toMatchObject([{ why: expect.any(String) }]);
  });

  test("a short follow-up keeps the model in use, also after a resume", async () => {
    const { open, routes } = await deepseek(Array(5).fill("ok"));
    const session = await open();
    for (const text of ["hi", "yes, do it", "fix the bug"]) await session.say(text);
    const resumed = await open({ continue: true });
    for (const text of ["yes, do it", "thanks"]) await resumed.say(text);
    expect(routes()).toEqual(["flash/off", "flash/off", "pro/max", "pro/max", "flash/off"]);
  });

  test.each([
    [{ model: "deepseek-v4-pro" }, {}, "pro/undefined"],
    [{ auto: false }, {}, "pro/undefined"],
    [{}, { model: "deepseek-v4-pro" }, "pro/undefined"],
    [{ model: "deepseek-v4-pro", auto: true }, {}, "flash/off"],
    [{ reasoning: "low" }, {}, "flash/low"],
    [{ env: { PI_AUTO_LIGHT: "deepseek-v4-pro" } }, {}, "pro/off"],
    [{ provider: "dsv4-b" }, {}, "pro/undefined"],
  ])("with %j and the config %j, a greeting goes to %s", async (options, settings, route) => {
    const { open, routes } = await deepseek(["ok"], settings);
    await (await open(options)).say("hi");
    expect(routes()).toEqual([route]);
  });

  test("is turned off by choosing a model, and on again by command", async () => {
    const { open, routes } = await deepseek(["a", "b"]);
    const session = await open();
    await session.execute({ type: "set_model", model: "deepseek-v4-pro" });
    await session.say("hi");
    await session.execute({ type: "set_auto", on: true });
    await session.say("hello");
    expect(routes()).toEqual(["pro/undefined", "flash/off"]);
  });
});

describe("escalation", () => {
  let count = 0;
  const bad = () => ({ name: "read_file", input: { path: `missing-${count++}` } });
  const good = () => ({ name: "glob", input: { pattern: `nothing-${count++}` } });
  const steps = (...all) => all.map((calls) => ({ calls: calls.map((make) => make()) }));

  test("two failed steps in a row climb a rung, and the next turn starts low again", async () => {
    const script = [
      ...steps([bad], [good], [bad, good], [bad], [bad, good, good], [bad], [bad], [bad], [bad]),
      "Done.",
      "Hi.",
    ];
    const { open, routes, events } = await deepseek(script);
    const session = await open();
    await session.say("hi");
    await session.say("hello");
    expect(routes()).toEqual([
      ...Array(4).fill("flash/off"),
      ...Array(3).fill("pro/high"),
      ...Array(3).fill("pro/max"),
      "flash/off",
    ]);
    expect(of(events, "escalate").map(({ reasoning }) => reasoning)).toEqual(["high", "max"]);
  });

  test.for([
    ["exit 3", "yolo", "pro/high"],
    ["exit 3", "read-only", "flash/off"],
    ["echo a | grep 'b|c'", "yolo", "flash/off"],
  ])("twice %j in mode %s ends on %s", async ([command, mode, route], context) => {
    needs(context, "bash");
    const { open, routes } = await deepseek([
      call("bash", { command: `touch x; ${command}` }),
      call("bash", { command: `touch y; ${command}` }),
      "Done.",
    ]);
    await (await open({ mode })).say("hi");
    expect(routes().at(-1)).toBe(route);
  });

  test.each([
    [{ provider: "deepseek-lite" }, "flash/undefined"],
    [{ escalate: false }, "flash/off"],
  ])("with %j it stays on %s", async (options, route) => {
    const { open, routes } = await deepseek([...steps([bad], [bad]), "Done."]);
    await (await open(options)).say("hi");
    expect(new Set(routes())).toEqual(new Set([route]));
  });

  test("the config enables both for any provider, and without it neither can be turned on", async () => {
    const lab = { provider: "lab", providers: { lab: { baseUrl: "$URL" } } };
    const ladder = [
      { model: "small", reasoning: "off" },
      { model: "large", reasoning: "high" },
    ];
    const { open, server } = await setUp([...steps([bad], [bad]), "Done."], config({ ...lab, escalate: { ladder } }));
    await (await open()).say();
    expect(server.requests.map(({ body }) => body.model)).toEqual(["small", "small", "large"]);
    await expect(open({ auto: true })).rejects.toThrow("auto: { light: A, pro: B }");

    const routed = await setUp(["ok"], config({ ...lab, model: "large", auto: { light: "small", pro: "large" } }));
    await (await routed.open()).say("hi");
    expect(routed.sent().model).toBe("small");
    await expect(routed.open({ escalate: true })).rejects.toThrow("needs a ladder");
    await expect(routed.open({ provider: "deepseek-lite", model: "deepseek-v4-pro" })).rejects.toThrow(
      "always uses deepseek-flash",
    );
  });
});

describe("dsv4-b", () => {
  const files = { "app/AGENTS.md": "Project rule.", "app/sub/a.txt": "in sub" };
  const shape = ({ body }) => [body.tools.length, body.system[0].text.includes("Project rule.")];

  test("starts with a sentence and two tools, is promoted once by a call that fails, and a resume keeps that", async (context) => {
    needs(context, "bash");
    const script = [
      "Hello.",
      { thinking: "Go.", ...call("bash", { command: "cd sub; false" }) },
      call("bash", { command: "cat a.txt" }),
      "Done.",
      "Again.",
    ];
    const { open, server } = await deepseek(script, {}, files);
    const session = await open({
      provider: "dsv4-b",
      extraTools: [{ name: "plugin", description: "", parameters: {}, execute: () => "" }],
    });
    await session.say("hi");
    await session.say("go");
    const [first] = server.requests;
    expect(first.body).toMatchObject({
      model: "deepseek-v4-pro",
      system: [{ text: "You are a helpful software engineer assistant." }],
    });
    expect(first.body.tools.map(({ name }) => name)).toEqual(["bash", "str_replace_editor"]);
    expect(JSON.stringify(server.requests[3].body.messages.at(-1))).toContain("in sub");
    expect(prefixBreaks(server.requests)).toBe(1);
    await (await open({ continue: true })).say();
    expect(server.requests.map(shape)).toEqual([
      [2, false],
      [2, false],
      [11, true],
      [11, true],
      [10, true],
    ]);
  });

  test("with `either`, a text reply promotes it too", async () => {
    const { open, server } = await deepseek(["Hello.", "Again."], {}, files);
    await (await open({ provider: "dsv4-b", promote: "either" })).say("hi");
    await (await open({ continue: true })).say("more");
    expect(server.requests.map(shape)).toEqual([
      [2, false],
      [10, true],
    ]);
  });
});
