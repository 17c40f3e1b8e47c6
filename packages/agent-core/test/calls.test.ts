import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { call, fc } from "#test-support";
import { Type } from "../src/index.ts";
import { repairValue } from "../src/internal.ts";
import { gate, reads, setUp, tool } from "./harness.ts";

const calls = (...names) => ({ calls: names.map((name, index) => ({ name, input: { value: String(index) } })) });

describe("several calls", () => {
  test("run together when all only read, and answer in call order", async () => {
    const { open, opened } = gate();
    const tools = [tool("first", () => opened, reads), tool("second", () => open("a") ?? "b", reads)];
    const { agent, results } = await setUp([calls("first", "second"), "Done."], { tools });
    await agent.run("go");
    expect(results()).toEqual(["a", "b"]);
  });

  test("are each checked, then run, in order when one does more than read", async () => {
    const log = [];
    const run = async ({ value }) => {
      log.push(`start ${value}`);
      await sleep(5);
      return String(log.push(`end ${value}`));
    };
    const policy = { check: ({ input }) => ({ allowed: log.push(`check ${input.value}`) > 0 }) };
    const { agent } = await setUp([calls("read", "read", "write"), "Done."], {
      tools: [tool("read", run, reads), tool("write", run)],
      policy,
    });
    await agent.run("go");
    expect(log).toEqual([0, 1, 2].flatMap((n) => [`check ${n}`, `start ${n}`, `end ${n}`]));
  });

  test("fail one by one", async () => {
    const tools = [tool("good"), tool("bad", () => Promise.reject(new Error("Broke."))), tool("odd", () => ({ n: 1 }))];
    const { agent, results } = await setUp([calls("bad", "missing", "good", "odd"), "Done."], { tools });
    await agent.run("go");
    expect(results()).toEqual([
      "Broke.",
      'There is no tool "missing". The tools are: good, bad, odd.',
      "ok",
      '{"n":1}',
    ]);
  });
});

describe("hooks and the policy", () => {
  const write = tool("write", ({ value }) => `wrote ${value}`, {
    effects: ({ value }) => [{ kind: "write", path: `/${value}` }],
  });
  const policy = {
    check: ({ effects }) =>
      effects[0].path === "/secret" ? { allowed: false, reason: "No.", remedy: "--mode yolo" } : { allowed: true },
  };

  test.each([
    ["the policy judges changed input", () => ({ input: { value: "secret" } }), "No."],
    ["changed input is validated", () => ({ input: { value: [] } }), "value must be string"],
    ["input changed in place is ignored", (call) => void Object.assign(call.input, { value: "secret" }), "wrote plain"],
    ["a hook blocks", () => ({ block: "Not today." }), "Not today."],
    ["a guard that throws blocks", () => Promise.reject(new Error("oops")), "oops. The call was not run."],
  ])("%s", async (_, beforeToolCall, result) => {
    const { agent, results } = await setUp([call("write", { value: "plain" }), "Done."], {
      tools: [write],
      policy,
      hooks: [{ beforeToolCall }],
    });
    await agent.run("go");
    expect(results()).toEqual([expect.stringContaining(result)]);
  });

  test("a nested call passes them too", async () => {
    const outer = tool("outer", (_, { callTool }) => callTool("write", { value: "secret" }));
    const hooks = [
      { afterToolResult: ({ call, output }) => ({ ...output, content: `${call.name}(${output.content})` }) },
    ];
    const { agent, results } = await setUp([call("outer"), "Done."], { tools: [outer, write], policy, hooks });
    const { denied } = await agent.run("go");
    expect(results()).toEqual(["outer(write(No.))"]);
    expect(denied).toMatchObject([{ name: "write", input: { value: "secret" }, reason: "No.", remedy: "--mode yolo" }]);
  });

  test("a policy that throws refuses", async () => {
    const { agent, results } = await setUp([call("write"), "Done."], {
      tools: [write],
      policy: { check: () => Promise.reject(new Error("gone")) },
    });
    await agent.run("go");
    expect(results()).toEqual([expect.stringContaining("was not run")]);
  });
});

describe("arguments", () => {
  const parameters = Type.Object({
    command: Type.String(),
    time_limit: Type.Optional(Type.Integer()),
    force: Type.Optional(Type.Boolean()),
    args: Type.Optional(Type.Array(Type.String())),
  });
  const tools = [tool("bash", (input) => JSON.stringify(input), { parameters })];
  const resultOf = async (step) => {
    const { agent, results } = await setUp([step, "Done."], { tools });
    await agent.run("go");
    return results()[0];
  };

  test.each([
    ["bash", '{"command":"x","time_limit":"2"}', { time_limit: 2 }],
    ["bash", '{"command":"x","args":"[\\"a\\", 5]"}', { args: ["a", "5"] }],
    ["bash", '{"command":"x","force":"False","time_limit":null}', { force: false }],
    ["bash", '{"command":"a\nb"}', { command: "a\nb" }],
    ["Bash", '{"Command":"x","timeLimit":3}', { time_limit: 3 }],
  ])("%s %s is repaired", async (name, rawInput, input) => {
    expect(JSON.parse(await resultOf({ calls: [{ name, rawInput }] }))).toEqual({ command: "x", ...input });
  });

  test.each([
    ["{}", "command is missing"],
    ['{"command":"x","time_limit":"2 s"}', "time_limit must be integer"],
    ['{"command":"x","time_limit":"2.5"}', "time_limit must be integer"],
    ['{"command":"x","args":"a b"}', "args must be array"],
    ['{"command":"x","args":[{}]}', "args[0] must be string"],
    ['{"command":"x","cwd":"sub"}', "cwd is not a parameter"],
    ['{"command":"x","Command":"y"}', "Command is not a parameter"],
  ])("%s is an error that says what was expected", async (rawInput, problem) => {
    expect(await resultOf({ calls: [{ name: "bash", rawInput }] })).toBe(
      `Invalid input: ${problem}. Expected bash(command: string, time_limit?: integer, force?: boolean, args?: string[]).`,
    );
  });

  test("cut off by the output limit never run", async () => {
    expect(
      await resultOf({ calls: [{ name: "bash", rawInput: '{"command":"rm -r build/ca' }], stop: "length" }),
    ).toContain("not run");
  });

  test("that are valid are never changed", () => {
    const text = fc.oneof(fc.string(), fc.constantFrom("2", "true", "[1]", "null"));
    const valid = fc.record(
      { command: text, time_limit: fc.integer(), force: fc.boolean(), args: fc.array(text) },
      { requiredKeys: ["command"] },
    );
    fc.assert(fc.property(valid, (input) => void expect(repairValue(parameters, input)).toEqual(input)));
  });
});

describe("a call written as text", () => {
  const json = '{"name": "act", "arguments": {"value": "x"}}';
  const tagged = `<tool_call>\n${json}\n</tool_call>`;

  test.each([
    [json, 1],
    [tagged, 1],
    [`Let me look.\n\n${tagged}\n${tagged}\n`, 2],
    ['{"name": "act", "parameters": "{\\"value\\": \\"x\\"}"}', 1],
    [`Write <tool_call>${json}</tool_call>`, 0],
    [`For example:\n${tagged}\nThat is all.`, 0],
    [`\`\`\`\n${tagged}\n\`\`\``, 0],
    [`\`\`\`xml\n${tagged}`, 0],
    [`\`\`\`json\n${json}\n\`\`\``, 0],
    [`${json} is how it looks`, 0],
    [json.replace("act", "other"), 0],
    ['{"name": "act"}', 0],
  ])("%j makes %i calls, each checked by the policy", async (text, count) => {
    const checked = [];
    const policy = { check: ({ input }) => ({ allowed: checked.push(input) > 0 }) };
    const { agent, results } = await setUp([text, "Done."], { tools: [tool("act")], policy });
    expect((await agent.run("go")).text).toBe(count ? "Done." : text);
    expect(checked).toEqual(Array(count).fill({ value: "x" }));
    expect(results()).toHaveLength(count);
  });
});

test.each(["chat", "messages"])("nothing that a model sends on %s makes a later request invalid", async (wire) => {
  const script = [
    {
      text: " ",
      calls: [
        { name: "a b/c", id: "same" },
        { name: "", id: "same", rawInput: "{oops" },
      ],
    },
    {
      text: "half \ud83d",
      calls: [
        { name: "act", id: "same", rawInput: '{"value":"\\udc00"}' },
        { name: "act", id: "é".repeat(99) },
      ],
    },
    { thinking: "Only thinking." },
    "Done.",
  ];
  const { agent } = await setUp(script, { wire, tools: [tool("act", () => "")] });
  expect((await agent.run("go")).text).toBe("Done.");
});

test("the log keeps the details that a tool names, and events have them all", async () => {
  const execute = () => ({ content: "ok", details: { rows: 2, scratch: "large" } });
  const tools = [tool("query", execute, { loggedDetails: ["rows", "absent"] }), tool("plain", execute)];
  const { agent, of } = await setUp([calls("query", "plain"), "Done."], { tools });
  await agent.run("go");
  const results = agent.state.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ details }) => details)).toEqual([{ rows: 2 }, undefined]);
  expect(of("tool_end")[0].details).toEqual({ rows: 2, scratch: "large" });
});
