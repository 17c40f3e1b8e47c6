import { describe, expect, test } from "vitest";
import { ask, events, serve, user, verdict } from "./client.ts";

const STEP = { thinking: "Let me look.", calls: [{ name: "ls" }] };

describe("Messages", () => {
  const MARK = { cache_control: { type: "ephemeral" } };

  /** Three steps that think; the last has redacted thinking too. Assistant messages are at 1, 3 and 5. */
  async function conversation(server, model) {
    const body = { model, system: "Be brief.", thinking: { type: "adaptive" }, messages: [user("hi")] };
    for (const step of [STEP, STEP, { ...STEP, redactedThinking: true }]) {
      const { blocks, calls } = await ask(server, "messages", step, body);
      const result = { type: "tool_result", tool_use_id: calls[0].id, content: "done" };
      body.messages.push({ role: "assistant", content: blocks }, user([result]));
    }
    return body;
  }

  const strip = (body, ...indexes) => {
    for (const index of indexes) body.messages[index].content = body.messages[index].content.slice(-1);
  };
  const set = (target, fields) => void Object.assign(target, fields);

  // biome-ignore format: one row a case
  test.each([
    ["nothing", "none", "none", () => {}],
    ["cache marks", "none", "none", (body) => {
      body.system = [{ type: "text", text: body.system, ...MARK }];
      body.messages[0].content = [{ ...MARK, text: "hi", type: "text" }];
      set(body.messages[2].content[0], { content: [{ type: "text", text: "done" }], ...MARK });
    }],
    ["thinking removed from the front", "none", "none", (body) => strip(body, 1)],
    ["all thinking removed, and the system prompt", "none", "none", (body) => [strip(body, 1, 3, 5), set(body, { system: "New." })]],
    ["thinking removed from the middle", "binding", "none", (body) => strip(body, 3)],
    ["the system prompt", "binding", "none", (body) => set(body, { system: "New." })],
    ["the tools", "binding", "none", (body) => set(body, { tools: [{ name: "ls", input_schema: { type: "object" } }] })],
    ["an earlier result", "binding", "none", (body) => set(body.messages[2].content[0], { content: "trimmed" })],
    ["the latest thinking", "modifiedThinking", "modifiedThinking", (body) => set(body.messages[5].content[0], { thinking: "Edited." })],
    ["earlier thinking", "modifiedThinking", "modifiedThinking", (body) => set(body.messages[1].content[0], { thinking: "Edited." })],
    ["the latest redacted block removed", "modifiedThinking", "modifiedThinking", (body) => body.messages[5].content.splice(1, 1)],
    ["the order of the latest blocks", "modifiedThinking", "modifiedThinking", (body) => body.messages[5].content.unshift(...body.messages[5].content.splice(1, 1))],
    ["a signature", "signature", "signature", (body) => set(body.messages[1].content[0], { signature: `A${body.messages[1].content[0].signature}` })],
  ])("changing %s breaks %s on 5.5 and %s on 4.6", async (_name, bound, unbound, change) => {
    const server = await serve();
    const verdicts = [];
    for (const model of ["claude-opus-5-5", "claude-opus-4-6"]) {
      const body = await conversation(server, model);
      change(body);
      verdicts.push(await verdict(server, "messages", body));
      if (server.remaining) await verdict(server, "messages", {});
    }
    expect(verdicts).toEqual([bound, unbound]);
  });

  test("drop_block lifts the binding", async () => {
    const server = await serve();
    const body = { ...(await conversation(server, "claude-fable-5-2")), system: "New." };
    expect(await verdict(server, "messages", body)).toBe("binding");
    expect(server.rejections[0]).toContain("The block is bound to a different conversation");
    body.thinking.block_binding = { prefix_mismatch_behavior: "drop_block" };
    const beta = { "anthropic-beta": "thinking-binding-controls-2026-08-01" };
    expect(await verdict(server, "messages", body, beta)).toBe("none");
  });

  test("another server's signature is foreign", async () => {
    expect(await verdict(await serve(), "messages", await conversation(await serve(), "mock"))).toBe("signature");
  });

  test.each([
    ["claude-opus-5-5", undefined, ""],
    ["claude-opus-5-5", "summarized", STEP.thinking],
    ["claude-opus-4-6", undefined, STEP.thinking],
  ])("%s with display %s shows %j", async (model, display, shown) => {
    const reply = await ask(await serve(), "messages", STEP, { model, thinking: { type: "adaptive", display } });
    expect(reply.blocks[0]).toEqual({ type: "thinking", thinking: shown, signature: expect.stringMatching(/.{40}/) });
  });
});

describe("Chat", () => {
  const replay = (calls, more = {}) => ({
    messages: [
      user("hi"),
      {
        role: "assistant",
        content: "",
        tool_calls: calls.map(({ id, name, json, extra_content }) => ({
          id,
          type: "function",
          function: { name, arguments: json },
          extra_content,
        })),
        ...more,
      },
      ...calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "done" })),
    ],
  });

  test("Gemini signs the first call, for that model alone", async () => {
    const server = await serve({ service: "gemini" });
    const { calls } = await ask(server, "chat", { calls: [{ name: "a" }, { name: "b" }] });
    expect(calls.map((call) => Boolean(call.extra_content))).toEqual([true, false]);
    expect(await verdict(server, "chat", replay(calls))).toBe("none");
    expect(await verdict(server, "chat", { ...replay(calls), model: "gemini-4-neon" })).toBe("geminiSignature");
  });

  test.each([
    ["as streamed", "none", (details) => details],
    ["joined", "none", (details) => [{ ...details.at(-2), text: STEP.thinking }, details.at(-1)]],
    ["missing", "openrouterMissingDetails", () => undefined],
    ["without some text", "openrouterDetails", (details) => details.slice(1)],
    ["without the encrypted part", "openrouterDetails", (details) => details.slice(0, -1)],
    ["unsigned", "openrouterDetails", (details) => details.slice(0, -2)],
  ])("OpenRouter's details %s break %s", async (_name, rule, change) => {
    const server = await serve({ service: "openrouter" });
    const { calls, details } = await ask(server, "chat", { ...STEP, redactedThinking: true });
    expect(await verdict(server, "chat", replay(calls, { reasoning_details: change(details) }))).toBe(rule);
  });
});

describe("Responses", () => {
  const itemIn = (raw, type) => events(raw).find((event) => event.type === `response.output_item.${type}`).item;

  test.each([
    ["whole", "none", ([thought, call]) => [thought, call]],
    ["as it was done", "none", ([, call], raw) => [itemIn(raw, "done"), call]],
    ["dropped, with the call's id", "none", ([, call]) => [{ ...call, id: undefined }]],
    ["dropped alone", "itemWithoutReasoning", ([, call]) => [call]],
    ["without its call's id", "reasoningWithoutItem", ([thought, call]) => [thought, { ...call, id: undefined }]],
    ["as it was added", "encryptedContent", ([, call], raw) => [itemIn(raw, "added"), call]],
    ["under another id", "encryptedContent", ([thought, call]) => [{ ...thought, id: "rs_other" }, call]],
  ])("reasoning replayed %s breaks %s", async (_name, rule, change) => {
    const server = await serve();
    const { output, calls, raw } = await ask(server, "responses", STEP);
    const input = [
      user("hi"),
      ...change(output, raw),
      { type: "function_call_output", call_id: calls[0].id, output: "x" },
    ];
    expect(await verdict(server, "responses", { input })).toBe(rule);
  });

  test("Azure gives the encrypted content only at the end", async () => {
    const { output, raw } = await ask(await serve({ service: "azure" }), "responses", STEP);
    expect(itemIn(raw, "done")).not.toHaveProperty("encrypted_content");
    expect(output[0].encrypted_content).toMatch(/.{40}/);
  });
});
