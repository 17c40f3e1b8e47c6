import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { call, fc } from "#test-support";
import { Type } from "../src/index.ts";
import { repairValue } from "../src/internal.ts";
import { recogniseTextCalls } from "../src/text-calls.ts";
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
  const xml = "<tool_call>\n<function=act>\n<parameter=value>\nx\n</parameter>\n</function>\n</tool_call>";

  test.each([
    ['<tool_call>\n{"name": "act", "arguments": {"value": "x"\n</tool_call>', "could not be read"],
    ["I will.\n<tool_call>\n<function=act>\n<parameter=value>\nrm -rf /tm", "could not be read"],
    [
      "<tool_call><function=act><parameter=a>\nx\n<parameter=value>\ny</parameter></function></tool_call>",
      "could not be read",
    ],
    ["<tool_call>", "no tool|could not be read"],
    [tagged.replace("act", "other"), 'There is no tool "other"'],
  ])("%j does not run, and the model is told", async (text, told) => {
    const checked = [];
    const policy = { check: ({ input }) => ({ allowed: checked.push(input) > 0 }) };
    const { agent } = await setUp([text, "Done."], { tools: [tool("act")], policy });
    expect((await agent.run("go")).text).toBe("Done.");
    expect(checked).toEqual([]);
    expect(agent.state.messages.find(({ role }) => role === "tool").content[0].text).toMatch(new RegExp(told));
  });

  test("any value comes through either XML form unchanged", () => {
    const tools = [tool("act")];
    const pieces = fc.constantFrom(
      "\n",
      " ",
      "<",
      ">",
      "&lt;",
      "</function>",
      "<tool_call>",
      "```",
      "é",
      "{",
      "$&",
      "x",
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
        const value = parts.join("");
        const forms = [
          xml.replace("\nx\n", () => `\n${value}\n`),
          `<tool_call>act<arg_key>value</arg_key><arg_value>${value}</arg_value></tool_call>`,
        ];
        for (const text of forms)
          expect(recogniseTextCalls({ content: [{ type: "text", text }] }, tools).content).toMatchObject([
            { name: "act", input: { value } },
          ]);
      }),
    );
  });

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
    [`${JSON.stringify(JSON.parse(json), null, 2)}\n\nThis call will act on x.`, 1],
    [json.replace("act", "other"), 0],
    ['{"name": "act"}', 0],
    [`Let me look.${tagged}`, 1],
    [`<tool_call>${json}`, 1],
    [xml, 1],
    [xml.replaceAll("\n", ""), 1],
    [`Both:\n${xml}\n${xml}`, 2],
    [xml.replace("<tool_call>\n", ""), 1],
    [xml.replace("\n</tool_call>", ""), 1],
    ["<tool_call>act\n<arg_key>value</arg_key>\n<arg_value>x</arg_value>\n</tool_call>", 1],
    [`\`\`\`\n${xml}\n\`\`\``, 0],
    [`${xml}\nis how Qwen writes it.`, 0],
    ["<tool_call> is the tag that Qwen uses.", 0],
    ["<function=act> starts a call.", 0],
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
