import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deadUrl, PNG, scratch } from "#test-support";
import { http, start, stdio } from "./mcp-rig.ts";
import { remote, until } from "./mcp-support.ts";

describe.each([
  ["stdio", async (options) => stdio(options)],
  ["http", async (options) => http(await remote(options))],
])("over %s", (_, spec) => {
  test("every page is listed, in the order of the names, and a change is followed", async () => {
    const { servers, names, call } = await start(await spec({ tools: ["z", "grow", "b", "m", "a"], pageSize: 2 }));
    expect(names()).toEqual(["a", "b", "grow", "m", "z"]);
    await call("grow", { name: "new" });
    await servers.settle();
    expect(names()).toEqual(["a", "b", "m", "new", "z"]);
  });

  test("a server that announces a change at every listing still settles", async () => {
    const { names } = await start(await spec({ tools: ["a"], restless: true }));
    expect(names()).toEqual(["a"]);
  });

  test("progress is shown, and an abort cancels the running call and no other", async () => {
    const { call, progress } = await start(await spec());
    const turn = new AbortController();
    await call("heard", {}, { signal: turn.signal });
    const hanging = call("hang", {}, { signal: turn.signal });
    await until(() => progress.length > 0);
    turn.abort();
    expect(await hanging).toMatchObject({ isError: true, text: expect.stringContaining("the user interrupted it") });
    expect(progress).toEqual(["1/4 stuck\n"]);
    await until(async () => (await call("heard")).text.includes("cancelled"));
    expect((await call("heard")).text.match(/cancelled/g)).toHaveLength(1);
  });

  test("both kinds of error are error results", async () => {
    const { call } = await start(await spec());
    const result = { content: [{ type: "text", text: "no such row" }], isError: true };
    expect(await call("answer", { result })).toMatchObject({ isError: true, text: "no such row" });
    expect(await call("reject", { message: "out of order" })).toMatchObject({
      isError: true,
      text: 'The call to the MCP server "s" failed: MCP error -32000: out of order',
    });
  });

  test("a message past the limit fails its call, and the next call works", async () => {
    const { call } = await start(await spec());
    expect((await call("repeat", { piece: "x", times: 34_000_000 })).text).toContain("more than 32 MB");
    expect((await call("repeat", { piece: "x", times: 2 })).text).toBe("xx");
  });
});

describe("results", () => {
  const answer = async (result) => (await start(http(await remote()))).call("answer", { result });

  test("each kind of content reaches the model, or says why not", async () => {
    const { content } = await answer({
      content: [
        { type: "text", text: "one" },
        { type: "image", mimeType: "image/jpeg", data: PNG },
        { type: "image", mimeType: "image/svg+xml", data: btoa("<svg/>") },
        { type: "audio", mimeType: "audio/wav", data: "AAAA" },
        { type: "resource_link", uri: "file:///a", name: "a" },
        { type: "resource", resource: { uri: "file:///b", text: "two" } },
        { type: "hologram", depth: 3 },
      ],
      structuredContent: { same: "one" },
    });
    expect(content[0].text.split("\n")).toEqual([
      "one",
      expect.stringMatching(/^\[image, image\/svg\+xml, 6 bytes\. Not shown/),
      expect.stringMatching(/^\[audio, audio\/wav, 3 bytes\. Not shown/),
      "[resource file:///a, a]",
      "[resource file:///b]",
      "two",
      '{"type":"hologram","depth":3}',
    ]);
    expect(content.slice(1)).toEqual([{ type: "image", mediaType: "image/png", data: PNG }]);
  });

  test("structured content stands in for missing text, and nothing is not an empty result", async () => {
    expect((await answer({ structuredContent: { n: 1 } })).text).toBe('{"n":1}');
    expect((await answer({ content: [] })).text).toBe("(no output)");
  });

  test("images that a service would refuse are left out", async () => {
    const image = (data) => ({ type: "image", data });
    const huge = Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(4_000_000)]).toString("base64");
    const cut = PNG.slice(0, 60);
    const { content, text } = await answer({ content: [image(huge), image(cut), ...Array(6).fill(image(PNG))] });
    expect(text).toMatch(/too large.*\n.*damaged.*\n.*first 4 of 6 images/);
    expect(content).toHaveLength(5);
  });

  test("long text is clipped between characters to fit the window, and kept whole", async () => {
    const { call, saved } = await start(http(await remote()));
    for (const [contextWindow, most] of [
      [undefined, 52_000],
      [8001, 6200],
    ]) {
      const { text } = await call("repeat", { piece: "a😀", times: 50_000 }, { model: { contextWindow } });
      expect(text).toMatch(/^[a😀]+\n\[\d+ bytes are left out here\. The whole result is in \/saved\.log\]\n[a😀]+$/u);
      expect(Buffer.byteLength(text)).toBeLessThan(most);
    }
    expect(saved[0]).toBe("a😀".repeat(50_000));
  });
});

describe("limits", () => {
  const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`);

  test("a list whose pages never end is given up within the one timeout", async () => {
    const { servers } = await start(http(await remote({ endless: { ms: 20 } }), { timeoutSeconds: 1 }));
    expect(servers.health).toMatchObject([{ state: "failed", problem: expect.stringContaining("within 1 s") }]);
  });

  test("a list of too many tools is refused", async () => {
    const { servers } = await start(http(await remote({ tools: Array(5001).fill("a"), pageSize: 2600 })));
    expect(servers.health).toMatchObject([{ problem: "it lists more than 5000 tools or pages" }]);
  });

  test("a tool whose schema is too large or too deep is left out, and named once", async () => {
    const withInput = (name, properties, more = {}) => ({ name, inputSchema: { properties, ...more } });
    const choices = (count) => ({ enum: Array.from({ length: count }, (_, index) => `choice ${index}`) });
    const references = Object.fromEntries([..."abc"].map((name) => [name, { $ref: "#/$defs/x" }]));
    const tools = [
      "grow",
      withInput("fits", { a: choices(15_000), b: { default: nested(250) } }),
      withInput("large", { a: choices(20_000) }),
      withInput("fanned", references, { $defs: { x: choices(10_000) } }),
      withInput("deep", { a: { default: nested(300) } }),
    ];
    const { servers, names, notices, call } = await start(http(await remote({ tools })));
    await call("grow", { name: "new" });
    await servers.settle();
    expect(names()).toEqual(["fits", "new"]);
    expect(notices).toEqual([
      expect.stringMatching(/mcp__s__large: its schema is over 256 KB/),
      expect.stringMatching(/mcp__s__fanned: its schema is over 256 KB/),
      expect.stringMatching(/mcp__s__deep: its schema is nested more than 256 levels deep/),
    ]);
  });

  test("a result that is too deep is an error which says that the call ran", async () => {
    const { call } = await start(http(await remote()));
    const answer = async (levels) => (await call("answer", { result: { structuredContent: nested(levels) } })).text;
    expect(await answer(255)).toBe(JSON.stringify(nested(255)));
    expect(await answer(256)).toMatch(/it ran, but its result is nested more than 256 levels deep$/);
  });

  test("the limit on a message also holds for one of many lines", async () => {
    let flooding = false;
    const server = await remote({}, (request, response) => {
      if (!flooding || request.method !== "POST") return false;
      return response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`data: ${"x".repeat(9999)}\n`.repeat(3400));
    });
    const { call } = await start(http(server));
    flooding = true;
    expect((await call("heard")).text).toContain("more than 32 MB");
  });
});

describe("a program", () => {
  test("whose answer breaks the protocol fails that call at once, and goes on", async () => {
    const { call } = await start(stdio());
    expect((await call("answer", { result: "words" })).text).toContain("its answer is not valid MCP");
    expect((await call("answer", { result: { toolResult: { n: 1 } } })).text).toBe('{"n":1}');
  });

  test("that crashes fails its call, keeps its tools, and is started by the next call", async () => {
    const { servers, call, notices, logs } = await start(stdio());
    const why = "it exited with code 3. What it printed is in /server.log";
    expect(await call("crash")).toMatchObject({ isError: true, text: `The call to the MCP server "s" failed: ${why}` });
    expect(notices).toEqual([`The MCP server "s" stopped: ${why}`]);
    expect(logs[0]).toMatch(/A banner[\s\S]*dying/);
    expect((await call("repeat", { piece: "up", times: 1 })).text).toBe("up");
    expect(servers.health).toMatchObject([{ state: "ready", problem: undefined }]);
  });

  test.each([
    [{ command: "no-such-program" }, "no-such-program was not found"],
    [{ command: "no-such-program --key hush" }, "its command was not found. Give the program alone"],
    [{ command: "/etc/passwd" }, "is not an executable file"],
    [{ cwd: "/no/such/folder" }, "there is no folder /no/such/folder"],
    [{ command: "sh", args: ["-c", "exit 7"] }, "it exited with code 7"],
    [{ command: "sleep", args: ["60"], timeoutSeconds: 0.05 }, "it did not answer within 0.05 s"],
  ])("%j does not start, and says why", async (more, why) => {
    const { servers, notices } = await start(stdio({}, more));
    expect(servers.health).toMatchObject([{ state: "failed", problem: expect.stringContaining(why) }]);
    expect(notices).toEqual([`The MCP server "s" did not start: ${servers.health[0].problem}`]);
  });

  test("that is slow is waited for once, and joins when it is ready", async () => {
    const gate = join(scratch(), "open");
    const { servers, names } = await start(stdio({ gate, tools: ["a"] }), { wait: false });
    expect(await servers.settle(1)).toEqual(["s"]);
    expect(await servers.settle()).toEqual([]);
    writeFileSync(gate, "");
    await until(() => names().length === 1);
  });
});

test("a new set of servers restarts only what has changed or failed", async () => {
  const [same, gone] = [await remote({ tools: ["a"] }), await remote({ tools: ["b"] })];
  let down = true;
  const flaky = await remote({ tools: ["c"] }, (_, response) => down && response.writeHead(503).end());
  const specs = (servers) => Object.entries(servers).map(([name, server]) => ({ name, ...http(server) }));
  const { servers } = await start(http(same));
  await servers.use(specs({ s: same, gone, flaky }));
  await servers.settle();
  down = false;
  await servers.use(specs({ s: same, flaky }));
  await servers.settle();
  expect(servers.tools.map(({ name }) => name)).toEqual(["mcp__flaky__c", "mcp__s__a"]);
  expect(same.sessions.size).toBe(1);
  expect(gone.requests.map(({ method }) => method)).toContain("DELETE");
});

describe("a remote server", () => {
  test("that has forgotten the session gets a new one, and the call once", async () => {
    const server = await remote();
    const { call } = await start(http(server));
    server.sessions.clear();
    expect(JSON.parse((await call("heard")).text).filter((method) => method !== "ping")).toEqual([
      "initialize",
      "notifications/initialized",
      "tools/list",
      "tools/call",
    ]);
    expect(server.sessions.size).toBe(1);
  });

  test("that goes away in mid-call fails the call", async () => {
    const server = await remote();
    const { call, progress } = await start(http(server));
    const hanging = call("hang");
    await until(() => progress.length > 0);
    server.stop();
    expect((await hanging).text).toMatch(/failed: cannot reach http:\/\/127.0.0.1:\d+: nothing is listening there$/);
  });

  test("is told when the session ends", async () => {
    const server = await remote();
    await (await start(http(server))).servers.close();
    expect(server.requests.map(({ method }) => method)).toContain("DELETE");
  });

  test("does not get to pass the headers on to another origin", async () => {
    const other = await remote();
    const server = await remote({}, (_, response) => response.writeHead(307, { location: other.url }).end());
    const { servers } = await start(http(server, { headers: { authorization: "Bearer x" } }));
    expect(servers.health[0].problem).toContain("not followed");
    expect(other.requests).toEqual([]);
  });

  test.each([
    ["http", 401, "it refused access (HTTP 401). Give it a token in its headers"],
    ["sse", 403, "it refused access (HTTP 403)"],
    ["http", 404, /^it answered HTTP 404$/],
    ["http", 200, "Unexpected content type: text/html"],
  ])("over %s, that answers %i, is explained", async (transport, status, why) => {
    const page = (_, response) => response.writeHead(status, { "content-type": "text/html" }).end("<html>");
    const { servers } = await start(http(await remote({}, page), { transport }));
    expect(servers.health[0].problem).toMatch(why);
  });

  test.each(["http", "sse"])("over %s, that is silent or not there, is explained", async (transport) => {
    const silent = await start(http(await remote({}, () => true), { transport, timeoutSeconds: 0.05 }));
    expect(silent.servers.health[0].problem).toContain("did not answer within 0.05 s");
    const absent = await start(http({ url: await deadUrl() }, { transport }));
    expect(absent.servers.health[0].problem).toContain("nothing is listening there");
  });
});
