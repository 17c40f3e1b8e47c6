import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { paramHeaders } from "../src/mcp/param-headers.ts";
import { http, start, stdio } from "./mcp-rig.ts";
import { listen, remote, sdkProgram, sdkRemote, until } from "./mcp-support.ts";

const LATEST = "2026-07-28";
const methodsOf = ({ requests }) => requests.map(({ headers }) => headers["mcp-method"]);

/** A server without sessions, whose `answer` gives the rest of each message and its status, or nothing to stay silent. */
async function answering(answer) {
  const heard = [];
  const server = await listen(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method } = await json(request);
    heard.push(method);
    if (id === undefined) return response.writeHead(202).end();
    const [message, status = 200] = answer(method) ?? [];
    if (!message) return;
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, ...message }));
  });
  return { ...server, heard };
}

describe.each([
  ["stdio", async () => stdio({}, sdkProgram())],
  ["http", async () => http(await sdkRemote())],
])("a server that has only revision 2026-07-28, over %s", (transport, spec) => {
  test("is listed and called, and a change of its tools is followed", async () => {
    const { servers, call, names, notices } = await start(await spec());
    expect(servers.health).toMatchObject([{ state: "ready", transport, protocol: LATEST }]);
    expect(servers.instructions).toEqual([["s", "Be brief."]]);
    // Over HTTP, the SDK's server refuses a call whose header and argument differ.
    expect((await call("echo", { region: " Zürich" })).text).toBe('{"region":" Zürich"}');
    await call("grow");
    await until(() => names().includes("new"));
    expect(notices).toEqual([]);
  });

  test("shows progress, and hears of an abort", async () => {
    const { call, progress } = await start(await spec());
    const turn = new AbortController();
    const hanging = call("hang", {}, { signal: turn.signal });
    await until(() => progress.length > 0);
    turn.abort();
    expect((await hanging).text).toContain("the user interrupted it");
    await until(async () => JSON.parse((await call("state")).text).cancelled);
  });

  test("fails a call that has gone too long without progress", async () => {
    const { call, progress } = await start(await spec());
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const hanging = call("hang");
    await until(() => progress.length > 0);
    vi.advanceTimersByTime(300_000);
    expect((await hanging).text).toContain("it did not answer within 300 s");
  });

  test("says which revision it has, if another is asked for", async () => {
    const { servers } = await start({ ...(await spec()), protocol: "2025-06-18" });
    expect(servers.health[0].problem).toMatch(
      /^it speaks only revision 2026-07-28 of MCP\. Remove any protocolVersion/,
    );
  });
});

test("when a connection is cut, the call fails at once, and a change that was missed is found", async () => {
  const server = await sdkRemote();
  const { call, progress, names } = await start(http(server));
  const hanging = call("hang");
  await until(() => progress.length > 0);
  server.state.grown = true;
  server.cut();
  expect((await hanging).text).toContain("its answer broke off");
  await until(() => names().includes("new"));
  expect((await call("new")).isError).toBe(false);
});

describe("an older server", () => {
  test.each([
    ["stdio", async () => stdio()],
    ["http", async () => http(await remote())],
  ])("over %s is sent nothing that it does not know", async (_, spec) => {
    const { call, servers } = await start(await spec());
    const heard = JSON.parse((await call("heard")).text);
    expect(heard).toEqual(["initialize", "notifications/initialized", "tools/list", "tools/call"]);
    expect(servers.health[0].protocol).toBe("2025-11-25");
  });

  test.each([
    ["2025-03-26", []],
    ["2025-11-25", ["server/discover"]],
  ])("of revision %s that keeps no session is asked %j, and need not answer", async (protocolVersion, asked) => {
    const result = { protocolVersion, capabilities: {}, serverInfo: { name: "s", version: "1" } };
    const server = await answering((method) => (method === "initialize" ? [{ result }] : undefined));
    const { servers } = await start(http(server));
    expect(servers.health).toMatchObject([{ state: "ready", protocol: protocolVersion }]);
    expect(server.heard.filter((method) => !method.includes("initialize"))).toEqual(asked);
  });

  test("that refuses the handshake for a reason of its own has that reason shown", async () => {
    const server = await answering((method) => [
      { error: { code: -32000, message: method === "initialize" ? "no licence" : "unknown method" } },
    ]);
    expect((await start(http(server))).servers.health[0].problem).toBe("MCP error -32000: no licence");
  });
});

test("a server that has both gets the later revision where the older would have no session", async () => {
  const spec = http(await sdkRemote({ legacy: "stateless" }));
  const protocolOf = async (spec) => (await start(spec)).servers.health[0].protocol;
  expect(await protocolOf(spec)).toBe(LATEST);
  expect(await protocolOf({ ...spec, protocol: "2025-11-25" })).toBe("2025-11-25");
  expect(await protocolOf(stdio({}, sdkProgram("both")))).toBe("2025-11-25");
  expect(await protocolOf(stdio({}, { ...sdkProgram("both"), protocol: LATEST }))).toBe(LATEST);
});

test("with the revision given, there is no handshake", async () => {
  const server = await sdkRemote();
  await start(http(server, { protocol: LATEST }));
  expect(methodsOf(server)[0]).toBe("server/discover");
});

test.each([200, 400, 404])("a refusal of initialize with HTTP %i leads on, and odd results pass", async (status) => {
  const results = {
    "server/discover": { resultType: "complete", supportedVersions: [LATEST], capabilities: { tools: {} } },
    "tools/list": {
      tools: [
        { name: "odd", inputSchema: { type: "array" } },
        { name: "routed", inputSchema: { properties: { a: { type: "object", "x-mcp-header": "A" } } } },
      ],
    },
    "tools/call": { content: [{ type: "hologram" }] },
  };
  const unknown = [{ error: { code: -32601, message: "Method not found" } }, status];
  const server = await answering((method) => (results[method] ? [{ result: results[method] }] : unknown));
  const { names, call, notices } = await start(http(server));
  expect(names()).toEqual(["odd"]);
  expect((await call("odd")).text).toBe('{"type":"hologram"}');
  expect(notices).toEqual([expect.stringContaining("left out, mcp__s__routed: an x-mcp-header")]);
});

test("a server of a revision still to come is named as such", async () => {
  const error = { code: -32022, message: "Unsupported", data: { supported: ["2031-01-01"] } };
  const { servers } = await start(http(await answering(() => [{ error }, 400])));
  expect(servers.health[0].problem).toMatch(/^it speaks only revision 2031-01-01 of MCP\..* update pi2$/);
});

test("only arguments that a header can carry become headers", () => {
  const mark = (name, type = "string") => ({ type, "x-mcp-header": name });
  const headers = paramHeaders({
    properties: { a: mark("A"), in: { properties: { n: mark("N", "integer") } }, "x-mcp-header": { type: "string" } },
  });
  expect(headers({ a: "x y", in: { n: 0 } })).toEqual({ "mcp-param-a": "x y", "mcp-param-n": "0" });
  expect(headers({ a: null, in: 1 })).toEqual({});
  for (const a of ["", "a\r\nb: c", "é", "=?base64?eA==?="])
    expect(headers({ a })).toEqual({ "mcp-param-a": `=?base64?${Buffer.from(a).toString("base64")}?=` });
  for (const properties of [{ a: mark("A:") }, { a: mark("A"), b: mark("a") }, { a: { items: mark("A") } }])
    expect(paramHeaders({ properties })).toContain("x-mcp-header");
});
