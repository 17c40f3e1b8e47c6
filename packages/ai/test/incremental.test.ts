import { expect, test } from "vitest";
import { collect, fc, serve } from "#test-support";
import { jsonNestsDeeperThan, nestsDeeperThan } from "../src/depth.ts";
import { portableHistory } from "../src/history.ts";
import { model } from "../src/index.ts";
import { Reply } from "../src/reply.ts";
import { EncodedList } from "../src/wires/encoded-list.ts";

test("a list that is kept encoded gives the bytes that encoding it anew would", () => {
  const item = fc.oneof(
    fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
    // The long ones fill a block, and exceed one.
    fc.constantFrom({ a: undefined }, { b: 1 }, [], {}, "é".repeat(9000), "é".repeat(150_000), "x".repeat(600_000)),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), fc.array(item, { maxLength: 3 }))), (changes) => {
      const list = new EncodedList();
      let items = [];
      for (const [dropped, added] of changes) {
        items = [...structuredClone(items.slice(0, Math.max(0, items.length - dropped))), ...added];
        const body = Buffer.concat(
          list.fillIn(JSON.stringify({ model: "m", messages: list.hold(items), stream: true })),
        );
        expect(body.toString() === JSON.stringify({ model: "m", messages: items, stream: true })).toBe(true);
      }
    }),
    { numRuns: 40 },
  );
});

test("JSON text nests as deep as its value, whatever its strings hold", () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{}a') });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(text, fc.array(tie("value"), { maxLength: 2 }), fc.dictionary(text, tie("value"), { maxKeys: 2 })),
  }));
  fc.assert(
    fc.property(value, fc.nat(3), (given, levels) => {
      expect(jsonNestsDeeperThan(levels, `${JSON.stringify(given)} `)).toBe(nestsDeeperThan(levels, given));
    }),
    { numRuns: 500 },
  );
});

test("a history that is rewritten as it grows or changes is the one that would be written at once", () => {
  const origin = { provider: "p", wire: "chat", model: "m" };
  const [id, text] = [
    fc.constantFrom("a", "b", "not valid"),
    fc.constantFrom("", "x").map((text) => ({ type: "text", text })),
  ];
  const part = fc.oneof(
    text,
    fc.constant({ type: "thinking", text: "hm" }),
    id.map((id) => ({ type: "tool_call", id, name: "t", input: {} })),
  );
  const message = fc.oneof(
    text.map((part) => ({ role: "user", content: [part, { type: "image", mediaType: "image/png", data: "x" }] })),
    fc.tuple(id, text).map(([callId, part]) => ({ role: "tool", callId, name: "t", content: [part], isError: false })),
    fc
      .tuple(fc.array(part, { maxLength: 3 }), fc.constantFrom("stop", "stop", "aborted"))
      .map(([content, stopReason]) => ({ role: "assistant", content, origin, stopReason })),
  );
  const rarely = fc.nat(7).map((n) => n === 0);
  fc.assert(
    fc.property(fc.array(fc.tuple(message, rarely, rarely, rarely), { maxLength: 20 }), (steps) => {
      const messages = [];
      for (const [next, replaces, blind, newEpoch] of steps) {
        messages.splice(replaces ? 0 : messages.length, 1, next);
        const rewrite = (messages) =>
          portableHistory(
            { messages, epochStart: newEpoch ? messages.length : 0 },
            { ...origin, images: !blind },
            { callId: /^\w+$/, bindsThinking: true },
          );
        expect(rewrite(messages)).toEqual(rewrite([...messages]));
      }
    }),
    { numRuns: 500 },
  );
});

test("deltas stay apart until a chunk holds many, and no text is lost when they are joined", () => {
  const deltas = (count) => {
    const reply = new Reply();
    for (let n = 0; n < count; n++) reply.write(n < count / 2 ? "thinking" : "text", "x");
    return reply.takeEvents().filter(({ type }) => type === "delta");
  };
  expect(deltas(10)).toHaveLength(10);
  expect(deltas(1000).length).toBeLessThan(40);
  expect(
    deltas(1000)
      .flatMap(({ kind, text }) => (kind === "text" ? text : []))
      .join(""),
  ).toBe("x".repeat(500));
});

test("one list of messages can go to several models at once", async () => {
  const server = await serve(Array(6).fill("Hello."));
  const messages = [{ role: "user", content: [{ type: "text", text: "Hi" }] }];
  const models = ["chat", "messages", "responses"].map((wire) =>
    model({ name: wire, wire, baseUrl: server.url }, { model: "mock", contextWindow: 9000 }),
  );
  for (const _ of [1, 2]) {
    const replies = await Promise.all(models.map((each) => collect(each.stream({ messages }))));
    expect(replies.map((events) => events.at(-1).type)).toEqual(["done", "done", "done"]);
  }
});
