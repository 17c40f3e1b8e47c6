import { ODDITIES } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { fc, serve } from "#test-support";
import { PartialInput } from "../src/partial-input.ts";
import { EventReader } from "../src/wires/event-reader.ts";
import { ask, chunk, errorOf, eventsOf, gist, modelAt, resultsFor, sse, tool, user, WIRES } from "./harness.ts";

const REPLY = {
  thinking: "Hmm, 日本語 first.",
  text: "Reading 😀 two files.",
  calls: [{ name: "read", input: { path: "é/a.txt" } }, { name: "read", input: { path: 'b "x"\n' } }, { name: "list" }],
  usage: { input: 100, output: 20, cacheRead: 30 },
  chunk: 5,
};
const GIST = [
  ["thinking", REPLY.thinking],
  ["text", REPLY.text],
  ...REPLY.calls.map(({ name, input = {} }) => [name, input]),
];
const tools = [tool("read"), tool("list")];

describe.each(WIRES)("the %s wire", (wire) => {
  test("gives each part a start, its deltas and an end, then done", async () => {
    const events = await eventsOf(modelAt(await serve([REPLY]), wire), { tools });
    const { message } = events.at(-1);
    expect(gist(message)).toEqual(GIST);
    expect(message).toMatchObject({ stopReason: "tool_use", origin: { provider: "test", wire, model: "mock" } });
    for (const [index, part] of message.content.entries()) {
      const own = events.filter((event) => event.index === index);
      const text = own.map((event) => event.text ?? "").join("");
      expect(own.map((event) => event.type).join()).toMatch(/^start(,delta)*,end$/);
      expect(own.at(-1).part).toEqual(part);
      expect(part.type === "tool_call" ? JSON.parse(text || "{}") : text).toEqual(part.input ?? part.text);
    }
  });

  test.each(Object.keys(ODDITIES).filter((name) => ODDITIES[name].includes(wire)))("reads through %s", async (name) => {
    const reply = await ask(modelAt(await serve([{ ...REPLY, oddities: [name] }]), wire), { tools });
    expect(gist(reply)).toEqual(GIST);
    expect(reply).toMatchObject({ stopReason: "tool_use", usage: { input: 100, output: 20, cacheRead: 30 } });
    expect(new Set(reply.content.flatMap((part) => part.id ?? [])).size).toBe(3);
  });

  test("gives the same events for any split of the bytes", async () => {
    const server = await serve();
    const recorded = async (oddities) => {
      server.play({ ...REPLY, oddities, chunk: 9 });
      const body = JSON.stringify({
        model: "mock",
        max_tokens: 99,
        stream: true,
        [wire === "responses" ? "input" : "messages"]: [{ role: "user", content: "hi" }],
      });
      const path = wire === "chat" ? "chat/completions" : wire;
      const response = await fetch(`${server.url}/${path}`, {
        method: "POST",
        body,
        headers: { "anthropic-version": "2026-10-21" },
      });
      return new Uint8Array(await response.arrayBuffer());
    };
    const bodies = [await recorded([]), await recorded(["crlf", "thinkTags", "keepAlives"]), await recorded(["cr"])];
    const played = (pieces) => {
      server.play({ raw: pieces });
      return eventsOf(modelAt(server, wire));
    };
    const data = (pieces) => {
      const reader = new EventReader();
      return [...pieces, undefined].flatMap((piece) => reader.read(piece));
    };
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...bodies),
        fc.array(fc.nat(), { maxLength: 40, size: "max" }),
        async (body, cuts) => {
          const ends = [...new Set([...cuts.map((cut) => cut % body.length), body.length])].sort((a, b) => a - b);
          const pieces = ends.map((end, index) => body.subarray(ends[index - 1] ?? 0, end));
          const events = await played(pieces);
          expect(gist(events.at(-1).message)).toEqual(GIST);
          expect(events).toEqual(await played([body]));
          // TCP may join pieces again, so the reader also gets them exactly as cut.
          expect(data(pieces)).toEqual(data([body]));
        },
      ),
      { numRuns: 30 },
    );
    for (const body of bodies) expect(data([...body].map((byte) => Uint8Array.of(byte)))).toEqual(data([body]));
  });

  test.each(["eof", "reset"])("treats %s in mid-reply as transient, and ends no call", async (how) => {
    const step = { calls: [{ name: "read", input: { path: "x".repeat(200) } }], breakAfter: { frames: 6, how } };
    const events = await eventsOf(modelAt(await serve([step]), wire), { tools });
    expect(events.at(-1).error).toMatchObject({ kind: "transient", retryable: true });
    expect(events.filter((event) => event.type === "end")).toEqual([]);
  });

  test("accepts a reply whose connection breaks after the stop reason", async () => {
    // On Responses the stop reason is in the last frame.
    const frames = wire === "responses" ? 99 : -1;
    const server = await serve([{ text: "whole", delayMs: 2, breakAfter: { frames, how: "reset" } }]);
    expect(gist(await ask(modelAt(server, wire)))).toEqual([["text", "whole"]]);
  });

  test("marks the call in which the output limit fell, even if its JSON parses", async () => {
    const calls = [
      { name: "read", input: { path: "a" } },
      { name: "read", input: { path: "b" } },
    ];
    const reply = await ask(modelAt(await serve([{ calls, stop: "length" }]), wire), { tools });
    expect(reply.content.map((part) => part.problem)).toEqual([undefined, expect.stringContaining("output limit")]);
  });

  test("marks every call of a refused reply", async () => {
    const reply = await ask(modelAt(await serve([{ ...REPLY, stop: "refusal" }]), wire), { tools });
    expect(reply.stopReason).toBe("refusal");
    expect(reply.content.filter((part) => part.problem)).toHaveLength(3);
  });

  test.each([
    ['{"path":"a\nb\tc"}', { path: "a\nb\tc" }],
    ['{\n"path": "a\\"\n"\n}', { path: 'a"\n' }],
    ['"{\\"path\\":\\"a\\"}"', { path: "a" }],
    ['{"path":"\\ud83d"}', { path: "\uFFFD" }],
    ["null", {}],
    ['{"path":"a', undefined],
    ["[1]", undefined],
    [`{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`, undefined],
  ])("repairs arguments only where nothing is lost (%#)", async (rawInput, input) => {
    const server = await serve([{ calls: [{ name: "read", rawInput }], chunk: 500 }]);
    const [call] = (await ask(modelAt(server, wire), { tools })).content;
    expect([call.input, Boolean(call.problem)]).toEqual([input ?? {}, !input]);
  });

  test.each([
    ["model_context_window_exceeded", "overflow"],
    ["error", "transient"],
    ["network_error", "transient"],
    ["abort", "transient"],
    ["schema_enforcement_failed", "transient"],
    ["insufficient_system_resource", "transient"],
  ])("fails on the stop reason %s", async (stop, kind) => {
    expect((await errorOf(modelAt(await serve([{ text: "x", stop }]), wire))).kind).toBe(kind);
  });

  test("hangs up on abort", async () => {
    const server = await serve([{ text: "x".repeat(99), breakAfter: { frames: 4, how: "hang" } }]);
    const abort = new AbortController();
    const read = async () => {
      for await (const _ of modelAt(server, wire).stream({ messages: [], signal: abort.signal })) abort.abort();
    };
    await expect(read()).rejects.toMatchObject({ name: "AbortError" });
    await server.requests[0].closed;
  });

  test("hangs up when the reader leaves", async () => {
    const server = await serve([{ text: "x".repeat(99), breakAfter: { frames: 4, how: "hang" } }]);
    for await (const _ of modelAt(server, wire).stream({ messages: [] })) break;
    await expect(server.requests[0].closed).resolves.toBeUndefined();
  });
});

test("a call that the service judged malformed does not run", async () => {
  const server = await serve([{ calls: [{ name: "read" }], stop: "schema_enforcement_failed" }]);
  expect((await ask(modelAt(server, "messages"), { tools })).content[0].problem).toContain("malformed");
});

test("fields of a wrong type spoil neither the totals nor a later request", async () => {
  const calls = [5, { a: 1 }].map((name, index) => ({ index, id: 7 + index, function: { name, arguments: "{}" } }));
  const usage = { prompt_tokens: "many", completion_tokens: "3", cached_tokens: -1 };
  const raw = sse(chunk({ reasoning: {}, tool_calls: calls }, "constructor"), { usage });
  const chat = modelAt(await serve([{ raw }, "ok", { raw: sse(chunk({ content: 5 }, "stop")) }]), "chat");
  const reply = await ask(chat);
  expect(reply.content.map(({ id, name }) => [id, name])).toEqual([
    ["7", "5"],
    ["8", ""],
  ]);
  expect(reply.usage).toEqual({ input: 0, output: 3, cacheRead: 0, cacheWrite: 0 });
  expect(gist(await ask(chat, { messages: [user("hi"), reply, ...resultsFor(reply)] }))).toEqual([["text", "ok"]]);
  expect(await errorOf(chat)).toMatchObject({ kind: "transient", message: "The server sent a damaged event." });
});

test.each(["messages", "responses"])("calls that share an id on the %s wire are told apart", async (wire) => {
  const server = await serve([{ calls: Array(2).fill({ name: "list", id: "same" }) }]);
  expect((await ask(modelAt(server, wire))).content.map(({ id }) => id === "same")).toEqual([true, false]);
});

test("text that goes on after the next block has begun is kept", async () => {
  const start = (index, content_block) => ({ type: "content_block_start", index, content_block });
  const raw = sse(
    start(0, { type: "text", text: "one" }),
    start(1, { type: "tool_use", id: "a", name: "list" }),
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "two" } },
    { type: "message_stop" },
  );
  expect(gist(await ask(modelAt(await serve([{ raw }]), "messages")))).toEqual([
    ["text", "one"],
    ["list", {}],
    ["text", "two"],
  ]);
});

const item = (item) => ({ type: "response.output_item.done", output_index: 0, item });

// biome-ignore format: one row a case
test.each([
  ["a refusal in Chat's own field", "chat", [chunk({ refusal: "No." }, "stop")], { message: { stopReason: "refusal" } }],
  ["a gateway's word for a reason that it cannot name", "chat", [chunk({ content: "So" }, "other")], { message: { stopReason: "stop" } }],
  ["z.ai's filter", "chat", [chunk({ content: "So" }, "sensitive")], { message: { stopReason: "refusal" } }],
  ["a refusal without deltas", "responses", [item({ type: "message", content: [{ type: "refusal", refusal: "No." }] }), { type: "response.completed", response: {} }], { message: { stopReason: "refusal" } }],
  ["an incomplete reply that gives no reason", "responses", [item({ type: "function_call", name: "list" }), { type: "response.incomplete", response: {} }], { message: { content: [{ problem: expect.any(String) }] } }],
  ["a flagged prompt", "responses", [{ type: "response.failed", response: { error: { code: "invalid_prompt" } } }], { error: { retryable: false } }],
  ["an image that cannot be read", "responses", [{ type: "response.failed", response: { error: { code: "image_parse_error" } } }], { error: { rejected: "images" } }],
])("%s does not pass for an answer", async (_, wire, events, outcome) => {
  expect((await eventsOf(modelAt(await serve([{ raw: sse(...events) }]), wire))).at(-1)).toMatchObject(outcome);
});

test("xAI's reasoning tokens are added to the output", async () => {
  const server = await serve([{ text: "x", usage: { input: 5, output: 50, reasoning: 40 } }], { service: "grok" });
  expect((await ask(modelAt(server, "chat", { quirks: { reasoningCountedApart: true } }))).usage.output).toBe(50);
});

test("calls with neither id nor index stay apart", async () => {
  const one = (path) => chunk({ tool_calls: [{ function: { name: "read", arguments: JSON.stringify({ path }) } }] });
  const server = await serve([{ raw: sse(one("a"), one("b"), chunk({}, "stop")) }]);
  expect(gist(await ask(modelAt(server, "chat")))).toEqual([
    ["read", { path: "a" }],
    ["read", { path: "b" }],
  ]);
});

test.each([
  [
    "<think>a</think>b",
    [
      ["thinking", "a"],
      ["text", "b"],
    ],
  ],
  [
    "\n<think>\na < b\n</think>\n\nb <think>c</think>",
    [
      ["thinking", "a < b"],
      ["text", "b <think>c</think>"],
    ],
  ],
  [
    "a\n</think>\n\nb",
    [
      ["thinking", "a"],
      ["text", "b"],
    ],
  ],
  ["<think>never closed", [["thinking", "never closed"]]],
  ["The </think> tag ends it.", [["text", "The </think> tag ends it."]]],
  ["```\n</think>\n```", [["text", "```\n</think>\n```"]]],
  ["Use:\n<think>\na\n</think>\nlike so", [["text", "Use:\n<think>\na\n</think>\nlike so"]]],
  ["<thi", [["text", "<thi"]]],
])("think tags in %j, at any size of delta", async (text, expected) => {
  const server = await serve([1, 2, 3, 7, 99].map((chunk) => ({ text, chunk })));
  while (server.remaining) expect(gist(await ask(modelAt(server, "chat")))).toEqual(expected);
});

describe("partial arguments", () => {
  test("show a string as far as it has come", () => {
    const partial = new PartialInput();
    expect(partial.push('{"path":"a.txt","edits":[{"old":"li')).toEqual({ path: "a.txt", edits: [{ old: "li" }] });
    expect(partial.push("ne\\n")).toEqual({ path: "a.txt", edits: [{ old: "line\n" }] });
    expect(() => partial.push('"}]] nonsense')).not.toThrow();
  });

  test("end as the whole arguments, for any split", () => {
    const inputs = fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.jsonValue({ maxDepth: 3, stringUnit: "grapheme" }));
    fc.assert(
      fc.property(inputs, fc.integer({ min: 1, max: 9 }), (input, size) => {
        const text = JSON.stringify(input);
        const partial = new PartialInput();
        for (let at = 0; at < text.length; at += size) partial.push(text.slice(at, at + size));
        expect(partial.value).toEqual(JSON.parse(text));
      }),
    );
  });
});
