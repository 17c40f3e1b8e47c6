import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, scratch } from "#test-support";
import { withServers } from "./mcp-harness.ts";

const EXTENSIONS = join(import.meta.dirname, "../../extensions");
const main = (name) => join(EXTENSIONS, "node_modules/@modelcontextprotocol", name, "dist/index.js");
const EVERYTHING = main("server-everything");
const LONG_CALL = call("mcp__all__trigger-long-running-operation", { duration: 200, steps: 2000 });

async function listening(transport, path) {
  const args = ["--import", join(EXTENSIONS, "test/mcp-on-loopback.mjs"), EVERYTHING, transport];
  const child = spawn(process.execPath, args, { env: {}, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  const [, port] = await vi.waitUntil(() => /port (\d+)\n/.exec(printed), { timeout: 60_000 });
  return { url: `http://127.0.0.1:${port}${path}`, child };
}

const urlOf = async (...args) => (await listening(...args)).url;

test.each([
  ["stdio", "stdio", async () => ({ command: process.execPath, args: [EVERYTHING] })],
  ["streamable HTTP", "http", async () => ({ url: await urlOf("streamableHttp", "/mcp") })],
  ["SSE", "sse", async () => ({ type: "sse", url: await urlOf("sse", "/sse") })],
  ["SSE, found by itself", "sse", async () => ({ url: await urlOf("sse", "/sse") })],
])("server-everything works over %s", async (_, transport, declare) => {
  const rig = await withServers([
    call("mcp__all__echo", { message: "héllo 😀" }),
    call("mcp__all__get-sum", { a: "2", b: 3 }),
    call("mcp__all__get-structured-content", { location: "Chicago" }),
    call("mcp__all__get-resource-reference", { resourceId: -1 }),
    LONG_CALL,
    call("mcp__all__get-tiny-image"),
    "Done.",
  ]);
  const session = await rig.open({ mcpServers: { all: await declare() }, allow: ["mcp__all"] });
  expect(await session.health()).toMatch(new RegExp(`all +ready +${transport} +14\n`));
  const stopListening = session.on(({ type }) => type === "tool_update" && session.execute({ type: "abort" }));
  expect((await session.say()).outcome).toBe("aborted");
  stopListening();
  expect((await session.say()).outcome).toBe("done");

  const [echo, sum, structured, wrong, long] = rig.events.filter(({ type }) => type === "tool_end");
  expect([echo.content, sum.content]).toEqual(["Echo: héllo 😀", "The sum of 2 and 3 is 5."]);
  expect(JSON.parse(structured.content)).toHaveProperty("temperature");
  expect(wrong).toMatchObject({ is_error: true, content: expect.stringContaining("Invalid resourceId") });
  expect(long.content).toContain("the user interrupted it");
  expect(rig.events.find(({ type }) => type === "tool_update").text).toBe("1/2000\n");
  expect(JSON.stringify(rig.sent().messages)).toContain("data:image/png;base64,iVBOR");
  expect(rig.sent().messages[0].content).toContain('The MCP server "all" says of its tools:');
  expect(rig.notices()).toEqual([]);
});

test.each([
  ["streamableHttp", "/mcp"],
  ["sse", "/sse"],
])("a call to server-everything over %s fails when the server dies", async (transport, path) => {
  const { url, child } = await listening(transport, path);
  const rig = await withServers([LONG_CALL, "Oh."]);
  const session = await rig.open({ mcpServers: { all: { url } }, mode: "yolo" });
  session.on(({ type }) => type === "tool_update" && child.kill("SIGKILL"));
  await session.say();
  expect(rig.results()).toEqual([expect.stringMatching(/^The call to the MCP server "all" failed: /)]);
  expect(await session.health()).toMatch(/all +failed/);
});

test("server-everything's form, with every kind of field, and its page are answered", async () => {
  const page = { url: "https://pay.example/1", errorPath: true };
  const rig = await withServers([
    call("mcp__all__trigger-elicitation-request", {}),
    call("mcp__all__trigger-url-elicitation", page),
    "Done.",
  ]);
  const prompter = {
    select: async (_, options) => options[0],
    input: async (question) => (question.includes("Your full, legal name") ? "Ada" : ""),
  };
  const mcpServers = { all: { command: process.execPath, args: [EVERYTHING] } };
  await (await rig.open({ mcpServers, allow: ["mcp__all"], prompter })).say();
  const [filled, visited] = rig.results();
  expect(JSON.parse(filled.slice(filled.indexOf("{"))).content).toMatchObject({ name: "Ada", integer: 42 });
  expect(visited).toContain('"action": "accept"');
  expect(rig.events.findLast(({ type }) => type === "sign_in").url).toBe(page.url);
});

test("server-filesystem works in the folder that it was given, and only there", async () => {
  const folder = scratch({ "a.txt": "one\n" });
  const path = join(folder, "a.txt");
  const rig = await withServers([
    call("mcp__files__edit_file", { path, edits: [{ oldText: "one", newText: "two" }] }),
    call("mcp__files__read_text_file", { path }),
    call("mcp__files__list_directory", { path: scratch() }),
    "Done.",
  ]);
  const files = { command: process.execPath, args: [main("server-filesystem"), folder] };
  await (await rig.open({ mcpServers: { files }, allow: ["mcp__files__*"] })).say();
  expect(readFileSync(path, "utf8")).toBe("two\n");
  expect(rig.results().slice(1)).toEqual(["two\n", expect.stringContaining("Access denied")]);
});
