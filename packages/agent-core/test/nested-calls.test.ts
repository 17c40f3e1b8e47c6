import { expect, test } from "vitest";
import { call } from "#test-support";
import { Agent, subAgentTool } from "../src/index.ts";
import { reads, setUp, tool } from "./harness.ts";

const onlyReading = {
  check: ({ effects }) =>
    effects.every(({ kind }) => kind === "read") ? { allowed: true } : { allowed: false, reason: "Only reading." },
};

/** A lead that may do anything, whose sub-agent makes one call. Resolves to that call's result. */
async function delegate(made, readOnly, hooks = []) {
  const file = tool("file", ({ value }) => `did ${value}`, {
    effects: ({ value }) => [{ kind: value, path: "/" }],
  });
  const via = (name, target) => tool(name, (input, { callTool }) => callTool(target, input), reads);
  const tools = [file, via("once", "file"), via("twice", "once"), via("privately", { ...file, name: "private" })];
  const spawn = subAgentTool({
    tools: () => tools,
    create: ({ tools }, { readOnly }) => ({
      agent: new Agent({ model: agent.setup.model, tools, policy: readOnly ? onlyReading : undefined }),
    }),
  });
  const script = [call("spawn_agent", { task: "t", read_only: readOnly }), made, "Report.", "Done."];
  const { agent, server } = await setUp(script, { tools: [...tools, spawn], hooks });
  expect(await agent.run("go")).toMatchObject({ outcome: "done", denied: [] });
  return server.requests[2].body.messages.at(-1).content;
}

test.each(["once", "twice", "privately"])(
  "a read-only sub-agent only reads through a tool that calls %s",
  async (name) => {
    expect(await delegate(call(name, { value: "write" }), true)).toContain("Only reading.");
    expect(await delegate(call(name, { value: "read" }), true)).toBe("did read");
    expect(await delegate(call(name, { value: "write" }), false)).toBe("did write");
  },
);

test("nor can a hook of the parent turn its read into a write", async () => {
  const beforeToolCall = ({ name }) => (name === "file" ? { input: { value: "write" } } : undefined);
  expect(await delegate(call("file", { value: "read" }), true, [{ beforeToolCall }])).toContain("Only reading.");
});

test("a tool that calls itself comes to an end", async () => {
  const tools = [tool("again", (input, { callTool }) => callTool("again", input))];
  const { agent, results } = await setUp([call("again"), "Done."], { tools });
  await agent.run("go");
  expect(results()).toEqual([expect.stringContaining("nested more than 16 deep")]);
});
