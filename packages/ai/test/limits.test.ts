import { describe, expect, test } from "vitest";
import { serve } from "#test-support";
import { classifyFailure, postToIssuer, Transport } from "../src/index.ts";
import { ask, chunk, errorOf, listen, modelAt, sse, tool, WIRES } from "./harness.ts";

const MB = 1024 * 1024;
const nested = (levels) => `${'{"a":'.repeat(levels)}0${"}".repeat(levels)}`;
const refused = (words) => ({ kind: "other", message: expect.stringContaining(words) });

describe.each(WIRES)("on the %s wire", (wire) => {
  const played = async (...steps) => modelAt(await serve(steps), wire);

  test("arguments may nest 64 levels deep", async () => {
    const calls = [64, 65, 50_000].map((levels) => ({ name: "read", rawInput: nested(levels) }));
    const { content } = await ask(await played({ calls, chunk: MB }));
    const problem = "The arguments may be nested at most 64 levels deep.";
    expect(content.map((call) => call.problem)).toEqual([undefined, problem, problem]);
  });

  test("a schema may nest 64 levels deep", async () => {
    const model = await played("ok");
    const withSchema = (levels) => ({ tools: [tool("deep", JSON.parse(nested(levels)))] });
    expect(await errorOf(model, withSchema(64))).toBeUndefined();
    for (const levels of [65, 50_000])
      expect(await errorOf(model, withSchema(levels))).toMatchObject(refused("tool deep is nested more than 64"));
  });

  test("an event may nest 256 levels deep", async () => {
    const model = await played(...[256, 257, 50_000].map((levels) => ({ raw: sse(nested(levels)) })));
    expect((await errorOf(model)).message).toContain("closed before");
    for (const _ of [1, 2]) expect(await errorOf(model)).toMatchObject(refused("more than 256 levels"));
  });

  test("a reply may have 1,000 calls", async () => {
    const model = await played(...[1000, 1001].map((length) => ({ calls: Array(length).fill({ name: "list" }) })));
    expect((await ask(model)).content).toHaveLength(1000);
    expect(await errorOf(model)).toMatchObject(refused("over 1000 tool calls"));
  });
});

describe("a server that sends without end", () => {
  const repeating = async (piece, times) => {
    const server = await serve([{ raw: [...Array(times).fill(piece), sse(chunk({}, "stop"))] }]);
    return modelAt(server, "chat");
  };

  test.each(["x", " "])("is read up to 16 MB of %j", async (letter) => {
    const piece = sse(chunk({ content: letter.repeat(MB) }));
    expect((await ask(await repeating(piece, 15))).content[0].text).toHaveLength(15 * MB);
    expect(await errorOf(await repeating(piece, 17))).toMatchObject(refused("over 16 MB"));
  });

  test("is left after an event of 64 MB", async () => {
    expect(await errorOf(await repeating(`data: ${"x".repeat(MB)}`, 65))).toMatchObject(refused("over 64 MB"));
  });

  test("has its blanks passed on, not held back for a <think> that may follow", async () => {
    const server = await listen((_, response) => response.write(sse(chunk({ content: " ".repeat(300) }))));
    const stream = modelAt(server, "chat").stream({ messages: [] });
    for await (const event of stream) if (event.type === "delta") return expect(event.text).toHaveLength(300);
  });
});

test("an error's body may nest to any depth", () => {
  const body = `{"error":{"code":${"[".repeat(30_000)}${"]".repeat(30_000)}}}`;
  expect(classifyFailure({ status: 429, body }).kind).toBe("rate");
});

test("an answer of a sign-in's server may have 1 MB", async () => {
  const sizes = [MB - 100, 2 * MB];
  const server = await listen((_, response) => response.end(JSON.stringify({ token: "x".repeat(sizes.shift()) })));
  const post = () => postToIssuer("/token", {}, { transport: new Transport(), issuer: server.origin });
  expect((await post()).token).toHaveLength(MB - 100);
  expect(await post()).toEqual({ error: "an answer of over 1 MB" });
});

describe("a list of models", () => {
  const listing = async (answer) => {
    let pages = 0;
    const server = await listen((_, response) => response.end(JSON.stringify(answer(pages++))));
    return modelAt(server, "chat").list();
  };
  const many = (length) => ({ data: Array.from({ length }, (_, n) => ({ id: `m${n}`, max_model_len: 9 })) });

  test("may have 10,000", async () => {
    expect(await listing(() => many(10_000))).toHaveLength(10_000);
  });

  test.each([
    ["over 10000 models", () => many(10_001)],
    ["over 100 pages", (page) => ({ data: [], has_more: true, last_id: `m${page}` })],
    ["more than 64 levels", () => JSON.parse(nested(65))],
    ["over 16 MB", () => ({ data: [], more: "x".repeat(17 * MB) })],
  ])("is refused at %s", async (words, answer) => {
    await expect(listing(answer)).rejects.toMatchObject(refused(words));
  });
});
