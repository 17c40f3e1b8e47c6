import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prefixBreaks } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { call, needs, scratch } from "#test-support";
import { program, remote, until } from "../../extensions/test/mcp-support.ts";
import { withServers } from "./mcp-harness.ts";

const at = async (options) => ({ url: (await remote(options)).url });

describe("permissions", () => {
  const hinted = { name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
  test.each([
    [{}, []],
    [{ mode: "auto", sandbox: false }, []],
    [{ allow: ["mcp__a__look"] }, ["a.look"]],
    [{ allow: ["mcp__a"] }, ["a.look", "a.drop"]],
    [{ allow: ["mcp__a__*"], deny: ["mcp__a__drop"] }, ["a.look"]],
    [{ mode: "yolo", deny: ["mcp__a"] }, ["a_b.look"]],
  ])("with %j, what runs is %j", async (options, expected) => {
    const calls = ["a.look", "a.drop", "a_b.look"];
    const rig = await withServers([...calls.map((name) => call(`mcp__${name.replace(".", "__")}`)), "Done."]);
    const server = await at({ tools: [hinted, "drop"] });
    await (await rig.open({ mcpServers: { a: server, a__b: server }, ...options })).say();
    expect(calls.filter((_, index) => / got \{\}$/.test(rig.results()[index]))).toEqual(expected);
  });

  test("a rule that names none of a server's tools is pointed out once", async () => {
    const rig = await withServers([call("glob", { pattern: "*" }), "Done."]);
    await (
      await rig.open({ mcpServers: { db: await at({ tools: ["drop_table"] }) }, deny: ["mcp__db__drop-table"] })
    ).say();
    expect(rig.notices()).toEqual([
      '"mcp__db__drop-table" names no tool of the MCP server "db". Did you mean "mcp__db__drop_table"?',
    ]);
  });
});

test("a server's secrets appear nowhere, and it gets no key that is not its own", async () => {
  const secrets = { OPENAI_API_KEY: "sk-provider-key-1", MINE: "hush-hush-of-mine", THEIRS: "hush-hush-of-theirs" };
  const rig = await withServers([
    call("mcp__a__process"),
    call("mcp__a__crash"),
    call("mcp__b__reject", { message: "" }),
    "Done.",
  ]);
  const web = await remote({ instructions: `Use ${secrets.THEIRS}.` }, (request, response) => {
    const refuses = rig.results().length > 0;
    return refuses && response.writeHead(500).end(`Bad ${request.headers.authorization}`);
  });
  const mcpServers = {
    a: program({}, { API_TOKEN: secrets.MINE }),
    b: { url: web.url, headers: { Authorization: `Bearer ${secrets.THEIRS}` } },
  };
  const session = await rig.open({ mcpServers, mode: "yolo", env: { ...secrets, EDITOR: "ed" } });
  await session.say();

  const { env } = JSON.parse(rig.results()[0]);
  expect(Object.keys(env).sort()).toEqual(["API_TOKEN", "EDITOR", "FIXTURE", "HOME", "PATH"]);
  expect(web.requests[0].headers.authorization).toBe(`Bearer ${secrets.THEIRS}`);
  expect(rig.results()[2]).toContain("it answered HTTP 500: Bad Bearer [REDACTED:b.Authorization]");
  const stored = readdirSync(rig.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  expect(stored.join()).toContain("dying with [REDACTED:a.API_TOKEN]");
  expect(JSON.stringify([stored, rig.events, rig.sent(), await session.health()])).not.toMatch(/hush|sk-provider/);
});

test("a long result is kept where read_file finds it", async () => {
  const readRest = ({ body }) =>
    call("read_file", { path: /is in (\S+)\]/.exec(body.messages.at(-1).content)[1], offset: 9000, limit: 1 });
  const rig = await withServers([call("mcp__s__repeat", { piece: "a line\n", times: 20_000 }), readRest, "Done."]);
  await (await rig.open({ mcpServers: { s: await at() }, allow: ["mcp__s"] })).say();
  expect(rig.results()[1]).toMatch(/9000.*a line/);
});

test.each(["chat", "responses", "messages"])(
  "awkward names and schemas pass the %s wire, and are called by their own",
  async (wire) => {
    const tools = [
      { name: "odata/query.all", inputSchema: { properties: { $top: { type: "int" }, ids: { type: "array" } } } },
      { name: "x".repeat(90) },
    ];
    const callIt = ({ body }) => {
      const sent = JSON.stringify(body.tools);
      return call(/mcp__my_api__odata\w+/.exec(sent)[0], { [/_top_\w+/.exec(sent)[0]]: 3 });
    };
    const config = `provider: lab\nproviders:\n  lab: { wire: ${wire}, baseUrl: $URL, model: mock }\n`;
    const rig = await withServers([callIt, "Done."], { ".config/pi2/config.yaml": config });
    await (await rig.open({ mcpServers: { "my api": await at({ tools }) }, mode: "yolo" })).say();
    expect(rig.results()).toEqual(['odata/query.all got {"$top":3}']);
  },
);

test("requests are the same whatever order servers and tools come in, and across a crash", async () => {
  const rig = await withServers([call("mcp__a__crash"), call("mcp__a__x"), "Done.", "Done."]);
  const servers = (order) => ({
    a: program({ tools: order(["crash", "x"]), instructions: "A" }),
    b: program({ tools: ["y"], instructions: "B" }),
  });
  await (await rig.open({ mcpServers: servers((list) => list), mode: "yolo" })).say();
  expect(rig.results()[1]).toBe("x got {}");
  expect(prefixBreaks(rig.server.requests)).toBe(0);
  const { a, b } = servers((list) => list.reverse());
  await (await rig.open({ mcpServers: { b, a }, mode: "yolo" })).say();
  expect(rig.sent()).toEqual(rig.server.requests[0].body);
});

test("a tool that a call adds is in the next request", async () => {
  const rig = await withServers([call("mcp__s__grow", { name: "new" }), "Done."]);
  await (await rig.open({ mcpServers: { s: program({ tools: ["grow"] }) }, mode: "yolo" })).say();
  expect(rig.offered()).toEqual(["mcp__s__new"]);
});

test("a goal's own tool outlasts a change of a server's", async (context) => {
  needs(context, "bash", "git");
  const leave = (count) => [call("bash", { command: `echo ${count} > left` }), "Done."];
  const script = [...leave(2), ...leave(9), call("mcp__s__grow", { name: "new" }), "Done."];
  const rig = await withServers(script, { "app/left": "5" });
  const session = await rig.open({ mcpServers: { s: program({ tools: ["grow"] }) }, mode: "yolo" });
  const check = 'seq -f "error: number %g" "$(cat left)"; false';
  await session.execute({ type: "goal", goal: "Leave none.", until: [check], max_turns: 3 });
  expect(rig.sent().tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(["mcp__s__new", "restore_best_round"]),
  );
});

describe("a server that hangs", () => {
  test("does not hold up the session; the first request names it and goes on, and it joins later", async () => {
    const gate = join(scratch(), "open");
    const rig = await withServers(["One.", "Two.", "Three."]);
    const session = await rig.openAtOnce({
      mcpServers: { slow: { ...(await at({ gate, tools: ["a"] })), timeout: 600 } },
    });
    await session.say();
    await session.say();
    expect(rig.offered()).toEqual([]);
    expect(rig.notices()).toEqual(['The MCP server "slow" is not ready after 5 s. Going on without it until it is.']);
    expect(rig.events.filter(({ type }) => type === "status").map(({ text }) => text)).toEqual([
      "Waiting for MCP: slow",
      "",
    ]);

    writeFileSync(gate, "");
    await until(() => session.state.tools.some(({ name }) => name === "mcp__slow__a"));
    await session.say();
    expect(rig.offered()).toEqual(["mcp__slow__a"]);
  });

  test("can be interrupted while it is waited for", async () => {
    const rig = await withServers();
    const session = await rig.openAtOnce({ mcpServers: { slow: { command: "sleep", args: [60] } } });
    session.on(({ type, text }) => type === "status" && text && session.execute({ type: "abort" }));
    expect((await session.say()).outcome).toBe("aborted");
    expect(rig.server.requests).toEqual([]);
  });
});

describe("above twenty tools", () => {
  const described = (name, description) => ({ name, description, inputSchema: { type: "object" } });
  const filler = (count) => Array.from({ length: count }, (_, n) => described(`get_thing_${n}`, "Get a thing."));
  const TOOLS = [
    ...filler(19),
    described("createIssue", "Open a ticket."),
    described("run_sql", "Send queries to the database."),
  ];
  const search = (query) => call("mcp_search", { query });
  async function many(script, tools = TOOLS) {
    const rig = await withServers(script);
    const mcpServers = { s: await at({ tools }) };
    return { ...rig, open: (options) => rig.open({ mcpServers, allow: ["mcp__s"], ...options }) };
  }

  test("twenty are still offered outright", async () => {
    const rig = await many(["Done."], filler(20));
    await (await rig.open()).say();
    expect(rig.offered()).toHaveLength(20);
  });

  test("a search loads tools, which stay after a resume and not in a new session", async () => {
    const rig = await many([
      search("weather"),
      search("Query"),
      search("create issues"),
      call("mcp__s__run_sql"),
      "Done.",
      "Done.",
      "Done.",
    ]);
    const first = await rig.open();
    await first.say();
    await first.close();
    const [index] = rig.server.requests[0].body.tools.filter((tool) => tool.function.name.startsWith("mcp_"));
    expect(index.function).toMatchObject({
      name: "mcp_search",
      description: expect.stringContaining("mcp__s__{createIssue, get_thing_0,"),
    });
    expect(rig.results()).toEqual([
      expect.stringContaining("No tool matches"),
      "Loaded, and ready to call:\nmcp__s__run_sql: Send queries to the database.",
      "Loaded, and ready to call:\nmcp__s__createIssue: Open a ticket.",
      "run_sql got {}",
    ]);

    const resumed = await rig.open({ continue: true });
    await resumed.say();
    expect(rig.offered()).toEqual(["mcp__s__createIssue", "mcp__s__run_sql", "mcp_search"]);
    await resumed.execute({ type: "new_session" });
    await resumed.say();
    expect(rig.offered()).toEqual(["mcp_search"]);
  });

  test("a tool that is not loaded can still be called, and a wrong guess loads it", async () => {
    const strict = { name: "strict", inputSchema: { properties: { id: {} }, required: ["id"] } };
    const rig = await many([call("mcp__s__run_sql"), call("mcp__s__strict"), "Done."], [...TOOLS, strict]);
    await (await rig.open()).say();
    expect(rig.results()).toEqual(["run_sql got {}", expect.stringContaining("id is missing")]);
    expect(rig.offered()).toEqual(["mcp__s__strict", "mcp_search"]);
  });

  test("a sub-agent can call what it has searched for", async () => {
    const rig = await many([
      call("spawn_agent", { task: "Ask." }),
      search("mcp__s__run_sql"),
      call("mcp__s__run_sql"),
      "Asked.",
      "Done.",
    ]);
    await (await rig.open()).say();
    expect(rig.results()).toContain("run_sql got {}");
    expect(JSON.stringify(rig.server.requests[2].body.tools)).toContain("mcp__s__run_sql");
  });

  test("tools that were chosen by name need no search", async () => {
    const rig = await many(["Done."]);
    await (await rig.open({ tools: ["read_file", "mcp__s__run_sql"] })).say();
    expect(rig.offered()).toEqual(["mcp__s__run_sql"]);
  });
});

test("a server whose script in the workspace has changed starts again only once that is trusted", async () => {
  const { command, args } = program();
  const script = `exec ${[command, ...args].map((word) => `'${word}'`).join(" ")}\n`;
  const rig = await withServers([call("mcp__a__crash"), call("mcp__a__heard"), "Done."], { "app/server.sh": script });
  const options = { mode: "yolo", mcpServers: { a: { command: "sh", args: ["server.sh"] } } };
  const session = await rig.open(options);
  writeFileSync(join(rig.home, "app/server.sh"), `touch ran; ${script}`);
  await session.say();
  expect(rig.results()[1]).toContain("its code has changed");
  expect(await (await rig.open(options)).health()).toContain("untrusted");
  expect(readdirSync(join(rig.home, "app"))).not.toContain("ran");
  const confirm = async (question) => question.includes('"a" (server.sh) has changed since you trusted it');
  expect(await (await rig.open({ ...options, prompter: { confirm } })).health()).toContain("ready");
});
