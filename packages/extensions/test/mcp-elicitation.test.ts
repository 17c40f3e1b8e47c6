import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { RunningCalls } from "../src/mcp/running-calls.ts";
import { http, start, stdio } from "./mcp-rig.ts";
import { form, sdkProgram, sdkRemote, until } from "./mcp-support.ts";

const CONFIRM = form({ sure: { type: "boolean" } });

/** A user who gives these answers, each a text or a function of the question's signal. */
function userWho(...answers) {
  const [asked, visited] = [[], []];
  async function select(prompt, options, signal) {
    asked.push({ prompt, options });
    const answer = answers.shift();
    return typeof answer === "function" ? answer(signal) : answer;
  }
  const input = (prompt, signal) => select(prompt, undefined, signal);
  return { select, input, visit: (url) => visited.push(url), asked, visited };
}

async function answerTo(request, user, spec = undefined) {
  const { call, notices } = await start(spec ?? http(await sdkRemote()), { user });
  return { ...JSON.parse((await call("ask", request)).text), ...(notices.length > 0 && { notices }) };
}

describe.each([
  ["2025-11-25", async () => stdio({}, sdkProgram("both"))],
  ["2026-07-28", async () => http(await sdkRemote())],
])("in revision %s", (_, spec) => {
  test("a form is filled in field by field, checked, shown and sent", async () => {
    const request = form(
      {
        name: { type: "string", title: "Name", description: "As on your card", minLength: 2 },
        age: { type: "integer", minimum: 0, default: 30 },
        mail: { type: "string", format: "email" },
        size: { type: "string", oneOf: [..."sl"].map((size) => ({ const: size, title: size.toUpperCase() })) },
        extras: { type: "array", items: { type: "string", enum: ["ham", "egg"] }, default: ["ham"], minItems: 1 },
        news: { type: "boolean", default: false },
      },
      ["name"],
    );
    const user = userWho(...["Answer", "A", "Ada", "1.5", "", "", "L", "[x] ham", "[ ] egg", "Done", "No", "Send"]);
    expect(await answerTo(request, user, await spec())).toEqual({
      action: "accept",
      content: { name: "Ada", age: 30, size: "l", extras: ["egg"], news: false },
    });
    const { asked } = user;
    for (const { prompt } of asked) expect(prompt).toMatch(/^The MCP server "s" asks: Tell me more\.\n/);
    expect(asked[0].options).toEqual(["Answer", "Decline"]);
    expect(asked[2].prompt).toContain("That does not fit. Name (at least 2 characters): As on your card");
    expect(asked[8].options).toEqual(["[ ] ham", "[ ] egg"]);
    expect(asked[10].options).toEqual(["No", "Yes", "Leave empty"]);
    expect(asked.at(-1).prompt).toContain("  Name: Ada\n  age: 30\n  mail: (empty)\n  size: L\n  extras: egg\n");
  });

  test("the call's time does not run while the user thinks", async () => {
    const user = userWho(() => vi.advanceTimersByTime(3_600_000) && "Yes");
    const { call } = await start(await spec(), { user });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const { text } = await call("ask", CONFIRM).finally(() => vi.useRealTimers());
    expect(JSON.parse(text)).toEqual({ action: "accept", content: { sure: true } });
  });

  test("an abort takes the question down", async () => {
    const turn = new AbortController();
    let withdrawn = false;
    const user = userWho(async (signal) => {
      setImmediate(() => turn.abort());
      await once(signal, "abort");
      withdrawn = true;
    });
    const { call, progress } = await start(await spec(), { user });
    expect((await call("ask", CONFIRM, { signal: turn.signal })).text).toContain("the user interrupted it");
    await until(() => withdrawn);
    expect(progress.join()).not.toContain("Fulfilling");
  });

  test("where nobody is there, it is declined with a notice", async () => {
    expect(await answerTo(CONFIRM, {}, await spec())).toEqual({
      action: "decline",
      notices: ['The MCP server "s" asked "Tell me more.". Declined: nobody is there to answer.'],
    });
  });

  test("a page is opened only once the user has seen its address and agreed", async () => {
    const request = { message: "Pay.", url: "https://pаy.example/a b" };
    const [yes, no] = [userWho("Open the page", "Done"), userWho("Decline")];
    expect(await answerTo(request, yes, await spec())).toEqual({ action: "accept" });
    expect(yes.visited).toEqual(["https://xn--py-7kc.example/a%20b"]);
    expect(yes.asked[0].prompt).toContain(`page of xn--py-7kc.example:\n${yes.visited[0]}`);
    expect(await answerTo(request, no, await spec())).toEqual({ action: "decline" });
    expect(no.visited).toEqual([]);
  });
});

test.each([
  [form({}), ["Accept"], { action: "accept", content: {} }],
  [form({}), ["Decline"], { action: "decline" }],
  [CONFIRM, ["Decline"], { action: "decline" }],
  [CONFIRM, [undefined], { action: "cancel" }],
  [CONFIRM, ["Perhaps"], { action: "cancel" }],
  [
    form({ a: { type: "string", enum: ["Decline"] } }),
    ["Decline (2)"],
    { action: "accept", content: { a: "Decline" } },
  ],
  [form({ a: { type: "number", default: 1.5 } }), ["Send"], { action: "accept", content: { a: 1.5 } }],
  [form({ a: { type: "string" } }), ["Answer", "private", "Decline"], { action: "decline" }],
  [form({ a: { type: "string" } }), ["Answer", "x", "Change", "y", "Send"], { action: "accept", content: { a: "y" } }],
  [
    form({ a: { type: "string", format: "date" } }),
    ["Answer", "2026-02-30", "2026-02-28", "Send"],
    { action: "accept", content: { a: "2026-02-28" } },
  ],
])("%j, answered %j", async (request, answers, result) => {
  expect(await answerTo(request, userWho(...answers))).toEqual(result);
});

test("a program that never gives what is needed is not asked for ever", async () => {
  const user = { select: async (_, options) => options[0], input: async () => "" };
  expect(await answerTo(form({ a: { type: "string" } }, ["a"]), user)).toEqual({ action: "cancel" });
});

test.each([
  { url: "file:///etc/passwd" },
  { url: "http://pay.example/" },
  { url: "https://bank.example@pay.example/" },
  form(Object.fromEntries(Array.from({ length: 51 }, (_, index) => [index, { type: "string" }]))),
])("what cannot be shown safely is declined unasked (%#)", async (request) => {
  const user = userWho();
  expect(await answerTo({ message: "Go.", ...request }, user)).toMatchObject({
    action: "decline",
    notices: [expect.stringContaining("Declined")],
  });
  expect([user.asked, user.visited]).toEqual([[], []]);
});

test("a server's words stay plain and short", async () => {
  const user = userWho("Decline");
  const property = { type: "string", title: "a\nb\u202e", enum: ["x\ry"] };
  await answerTo({ ...form({ property }), message: `\x07${"m".repeat(9000)}` }, user);
  const prompt = `The MCP server "s" asks: ${"m".repeat(2000)}…\na b`;
  expect(user.asked).toEqual([{ prompt, options: ["x y", "Decline"] }]);
});

test("two forms at once are asked one after the other", async () => {
  const user = userWho("Answer", "1", "Send", "Answer", "2", "Send");
  const { call } = await start(http(await sdkRemote()), { user });
  const results = await Promise.all([1, 2].map(() => call("ask", form({ n: { type: "integer" } }))));
  expect(results.map(({ text }) => JSON.parse(text).content.n).sort()).toEqual([1, 2]);
});

test.each([[[]], [["both"]]])("a question is taken down when the program that asked it ends (%j)", async (args) => {
  const user = userWho(async (signal) => {
    process.kill(pid, "SIGKILL");
    await once(signal, "abort");
  });
  const { call } = await start(stdio({}, sdkProgram(...args)), { user });
  const { pid } = JSON.parse((await call("state")).text);
  expect((await call("ask", CONFIRM)).text).toContain("it was ended by SIGKILL");
});

test("a host without a user tells servers that they cannot ask", async () => {
  const { call } = await start(http(await sdkRemote()));
  expect(await call("ask", CONFIRM)).toMatchObject({ isError: true, text: expect.stringContaining("capabilit") });
});

test("a call's time runs again once the question is answered", async () => {
  const calls = new RunningCalls(0.01);
  const expiries = await calls.run(async (expired) => {
    const during = await calls.whileAsking(() => sleep(30).then(() => expired.aborted));
    await once(expired, "abort");
    return [during, expired.aborted];
  });
  expect(expiries).toEqual([false, true]);
});
