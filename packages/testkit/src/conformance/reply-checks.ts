import assert from "node:assert/strict";
import { type AssistantMessage, callsOf, type ModelRequest } from "@pi2/ai";
import { ODDITIES, type Oddity } from "../oddities.ts";
import type { ScriptedReply } from "../script.ts";
import { ask, type Check, checkedEvents } from "./rig.ts";
import { LIST, READ, resultsFor, user } from "./samples.ts";

export const QUESTION: ModelRequest = { messages: [user("Hi.")], tools: [LIST, READ], reasoning: "high" };

const REPLY = {
  thinking: "Hm, 好.",
  text: "Looking 😀 now.",
  calls: [{ name: "read", input: { path: 'é\n"a".txt' } }, { name: "list" }],
  chunk: 3,
} satisfies ScriptedReply;

const MEANING = [
  ["thinking", REPLY.thinking],
  ["text", REPLY.text],
  ["read", REPLY.calls[0]?.input],
  ["list", {}],
];

/** A reply without what differs between wires and runs. */
function meaning({ content }: AssistantMessage): unknown[] {
  return content.flatMap((part): unknown[] => {
    if (part.type === "tool_call") return [[part.name, part.problem ?? part.input]];
    return part.text ? [[part.type, part.text.trim()]] : [];
  });
}

const runnable = (reply: AssistantMessage) => callsOf(reply).flatMap(({ name, problem }) => (problem ? [] : name));

export const REPLY_CHECKS: Record<string, Check> = {
  async "passes on text before the reply is over"({ server, model }) {
    server.play({ text: "word ".repeat(40), breakAfter: { frames: 10, how: "hang" } });
    // It fires only for a model that waits for the end.
    const signal = AbortSignal.timeout(10_000);
    for await (const event of model.stream({ ...QUESTION, signal })) if (event.type === "delta") return;
    assert.fail("No delta came.");
  },

  async "reads text"({ server, model }) {
    server.play({ text: REPLY.text, chunk: 1 });
    const reply = await ask(model, QUESTION);
    assert.deepEqual([meaning(reply), reply.stopReason], [[["text", REPLY.text]], "stop"]);
  },

  async "reads thinking, text and parallel calls, in their order"({ server, model }) {
    server.play(REPLY);
    const reply = await ask(model, QUESTION);
    assert.deepEqual([meaning(reply), reply.stopReason], [MEANING, "tool_use"]);
  },

  async "reads the same reply through every oddity of its wire"({ server, model, target }) {
    const oddities = (Object.keys(ODDITIES) as Oddity[]).filter((name) =>
      ODDITIES[name].some((wire) => wire === target.wire),
    );
    for (const oddity of oddities) {
      server.play({ ...REPLY, oddities: [oddity] });
      const reply = await ask(model, QUESTION);
      assert.deepEqual([oddity, meaning(reply), reply.stopReason], [oddity, MEANING, "tool_use"]);
    }
  },

  async "counts tokens, with the cached ones apart and the reasoning in the output"({ server, model }) {
    server.play({ text: "Hello.", usage: { input: 11, output: 70, cacheRead: 500, reasoning: 30 } });
    assert.deepEqual((await ask(model, QUESTION)).usage, { input: 11, output: 70, cacheRead: 500, cacheWrite: 0 });
    // Not every service tells cache writes from other input.
    server.play({ text: "Hello.", usage: { input: 11, output: 70, cacheWrite: 200 } });
    const { input, cacheWrite } = (await ask(model, QUESTION)).usage;
    assert.equal(input + cacheWrite, 211);
  },

  async "lets no call run that the output limit cut off, and can go on from it"({ server, model }) {
    // Some servers close the JSON of a call that they cut off.
    for (const rawInput of ['{"path":"a.t', '{"path":"a.t"}']) {
      server.play({ text: "Reading.", calls: [{ name: "read", rawInput }], stop: "length" }, "Done.");
      const reply = await ask(model, QUESTION);
      assert.deepEqual([runnable(reply), reply.stopReason], [[], "length"]);
      await ask(model, { ...QUESTION, messages: [...QUESTION.messages, reply, ...resultsFor(reply)] });
    }
  },

  async "lets no call run whose arguments are not JSON"({ server, model }) {
    server.play({ calls: [{ name: "read", rawInput: "{path: a.txt" }] });
    const last = (await checkedEvents(model, QUESTION)).at(-1);
    if (last?.type === "error") return assert(last.error.retryable, "Another sample may pass.");
    assert.deepEqual(last?.type === "done" && [runnable(last.message), last.message.stopReason], [[], "tool_use"]);
  },

  async "reports a refusal, and lets none of its calls run"({ server, model }) {
    server.play({ ...REPLY, stop: "refusal" });
    const reply = await ask(model, QUESTION);
    assert.deepEqual([runnable(reply), reply.stopReason], [[], "refusal"]);
  },

  async "reports a limit that was spent on thinking, and can go on from it"({ server, model }) {
    server.play({ thinking: "On and on", stop: "length" }, "Done.");
    const reply = await ask(model, QUESTION);
    assert.equal(reply.stopReason, "length");
    await ask(model, { ...QUESTION, messages: [...QUESTION.messages, reply, user("Be brief.")] });
  },
};
