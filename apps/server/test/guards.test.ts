import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS, MODES } from "@pi2/sdk";
import { expect, test } from "vitest";
import { call, fc, needs } from "#test-support";
import { ADMITTED, admit } from "../src/admission.ts";
import { rateLimit } from "../src/rate-limit.ts";
import { readSettings } from "../src/settings.ts";
import { CONFIG, clientOf, HANG, setUp, TOKEN } from "./harness.ts";

const RealResponse = Response;

test("all but the health check and the page need the token", async () => {
  const { server, model } = await setUp();
  for (const token of [null, "wrong", `${TOKEN}x`]) {
    const { send, chat, command } = clientOf(server.url, token);
    const guarded = [
      chat("a"),
      command("a", "state"),
      send("/v1/sessions"),
      send("/v1/sessions/a/history"),
      send("/x"),
    ];
    for (const { status, text } of await Promise.all(guarded))
      expect([status, text.includes(TOKEN)]).toEqual([401, false]);
    expect((await send("/health")).body).toEqual({ status: "ok" });
  }
  expect(model.requests).toEqual([]);
  expect(server.link).toBe(`${server.url}/chat`);
  expect(Response).toBe(RealResponse);
});

test("a token that pi2 made is in the link, and like any other is kept from the model", async () => {
  const { server, home, model } = await setUp([call("bash", { command: "env; cat leak" }), "Ok."], {
    env: { PI_AGENT_TOKEN: "" },
    session: { mode: "yolo" },
  });
  const [, token] = /#token=([\w-]{32})$/.exec(server.link);
  writeFileSync(join(home, "app/leak"), token);
  expect((await clientOf(server.url, token).chat("a")).status).toBe(200);
  const sent = JSON.stringify(model.requests[1].body);
  expect(sent).toContain("[REDACTED:PI_AGENT_TOKEN]");
  expect(sent).not.toMatch(new RegExp(`${token}|PI_AGENT_TOKEN=`));
});

test("settings come from the options, then the environment, then the config, and unsafe ones are refused", () => {
  const read = (options, server = {}, env = {}) => readSettings(options, { env, config: { server } });
  expect(read({})).toMatchObject({ host: "127.0.0.1", port: 8082, generated: true });
  expect(read({ port: 0 }, { port: 1, host: "[::1]", token: "c" })).toMatchObject({ port: 0, host: "::1", token: "c" });
  expect(read({}, { token: "c" }, { PI_AGENT_TOKEN: " e\r\n" }).token).toBe("e");
  expect(read({ noAuth: true, host: "LocalHost" }, { token: "c" }).token).toBeUndefined();
  for (const host of ["0.0.0.0", "::", "127.example", "0"]) {
    expect(() => read({ noAuth: true }, { host })).toThrow(/loopback only/);
    expect(() => read({ host }, { token: "short" })).toThrow(/at least 16/);
  }
  expect(() => read({ host: " " })).toThrow(/empty/);
  expect(() => read({}, { token: "two words" })).toThrow(/no spaces/);
  expect(() => read({}, { origins: ["*"] })).toThrow(/not an origin/);
});

test("Host and Origin must be ours or listed, with or without a token", async () => {
  const { send, server } = await setUp([], { noAuth: true, config: "server: { origins: [https://Agent.example/] }" });
  const status = async (headers, path = "/v1/sessions") => (await send(path, { headers })).status;
  for (const host of ["localhost:1", "[::1]", "agent.example"]) expect(await status({ host })).toBe(200);
  for (const host of ["other.example", "127.0.0.1.other.example", "192.0.2.1"])
    expect([await status({ host }), await status({ host }, "/chat")]).toEqual([403, 403]);
  expect(await status({ origin: server.url })).toBe(200);
  for (const origin of ["null", "http://127.0.0.1:1", "http://agent.example"])
    expect(await status({ origin })).toBe(403);
  expect(await send("/v1/chat", { method: "OPTIONS", headers: { origin: "https://agent.example" } })).toMatchObject({
    status: 204,
    headers: { "access-control-allow-origin": "https://agent.example" },
  });
});

test("a bad body is a 400 that says why, and a large one a 413, however it is sent", async () => {
  const { send } = await setUp(["Hi."]);
  const post = (body, headers) => send("/v1/chat", { body, headers });
  for (const [body, why] of [
    ["{", /not valid JSON/],
    ["[]", /JSON object/],
    ["[".repeat(65) + "]".repeat(65), /nested more than 64 levels deep/],
    [{ text: "x" }, /no field "text".*message/],
    [{ message: 1 }, /"message" must be/],
    [{ message: " ", stream: true }, /empty/],
    [{ message: "x", stream: "no" }, /true or false/],
  ])
    expect(await post(body)).toMatchObject({
      status: 400,
      body: { type: "error", message: expect.stringMatching(why) },
    });
  const large = { message: "x".repeat(10 * 2 ** 20) };
  expect((await post(large)).status).toBe(413);
  expect((await post(large, { "transfer-encoding": "chunked" })).status).toBe(413);
  expect((await post('\ufeff{"message": "x"}\r\n', { "transfer-encoding": "chunked" })).body.content).toBe("Hi.");
});

test("past the rate limit comes a 429, but strangers use none of it and a turn can still be stopped", async () => {
  const { send, stream, command, server } = await setUp([HANG], { config: "server: { rateLimit: 1 }" });
  await clientOf(server.url, "wrong").send("/v1/sessions");
  const turn = await stream("a");
  await turn.until("content");
  expect(await send("/v1/sessions")).toMatchObject({ status: 429, headers: { "retry-after": expect.any(String) } });
  expect((await command("a", "abort")).status).toBe(200);
});

test("the allowance comes back evenly, and is never more than a minute's", () => {
  let now = 0;
  const take = rateLimit(2, () => now);
  now = 600_000;
  take();
  take();
  expect(take).toThrow(/in 30 s/);
  now += 30_000;
  take();
  expect(take).toThrow(/2 requests a minute/);
});

test("no spelling of set_mode gets above the server's mode", () => {
  const spelt = (words) =>
    fc
      .tuple(fc.mixedCase(fc.constantFrom(...words)), fc.constantFrom("", " ", "\n"))
      .map(([word, pad]) => pad + word + pad);
  fc.assert(
    fc.property(spelt(["set_mode"]), spelt(MODES), fc.constantFrom(...MODES), (type, mode, ceiling) => {
      const meant = mode.trim().toLowerCase();
      if (MODES.indexOf(meant) > MODES.indexOf(ceiling)) expect(() => admit({ type, mode }, ceiling)).toThrow(/above/);
      else expect(admit({ type, mode }, ceiling)).toEqual({ type: "set_mode", mode: meant });
    }),
  );
  for (const mode of [["yolo"], '"yolo"', undefined])
    expect(() => admit({ type: "set_mode", mode }, "normal")).toThrow(/Unknown mode/);
});

test("a command or a field that is not listed is refused, and all that is listed is in the table", () => {
  for (const [type, { parameters }] of Object.entries(COMMANDS)) {
    const fields = ADMITTED[type];
    if (!fields) expect(() => admit({ type }, "yolo")).toThrow(/not offered/);
    else expect(() => admit({ type, save: true }, "yolo")).toThrow(/no field "save"/);
    expect(Object.keys(parameters.properties)).toEqual(expect.arrayContaining(fields ?? []));
  }
});

test("a read-only server changes nothing, whatever is asked or the config says later", async () => {
  const { command, chat, home, model } = await setUp([call("write_file", { path: "f", content: "x" }), "Refused."], {
    config: "mode: read-only",
  });
  writeFileSync(
    join(home, CONFIG),
    `mode: yolo\nprovider: lab\nproviders: { lab: { baseUrl: "${model.url}", model: mock } }`,
  );
  for (const [type, fields] of [
    ["set_mode", { mode: "strict" }],
    ["goal", { goal: "g", until: ["touch f"] }],
    ["resume_goal"],
    ["undo"],
    ["add_key", { base: "lab", token: "a-new-key" }],
    ["run_command", { name: "any" }],
    ["shell", { command: "touch f" }],
    ["save_choice"],
    ["reload"],
    ["resume", { session: join(home, "x.jsonl") }],
  ])
    expect([type, (await command("a", type, fields)).status]).toEqual([type, 403]);
  expect((await command("a", "prompt", { text: "x", files: [join(home, CONFIG)] })).status).toBe(400);
  expect((await chat("a")).body.denied).toHaveLength(1);
  expect(readdirSync(join(home, "app"))).toEqual([".git"]);
  expect(readdirSync(join(home, ".config/pi2"))).toEqual(["config.yaml"]);
});

test("a goal's checks, set-up, finish and report all need what the mode asks for", async () => {
  const { command, streamCommand, home, model } = await setUp();
  const marks = "node -e \"fs.writeFileSync('ran', '')\"";
  for (const fields of [
    { until: [marks] },
    { holdout: [marks] },
    { setup: marks },
    { on_finish: marks },
    { report: "../ran" },
  ]) {
    const { status, body } = await command("a", "goal", { goal: "g", until: ["ls"], ...fields });
    expect([status, body.message]).toEqual([400, expect.stringContaining("refused")]);
  }
  const asked = await streamCommand("a", "goal", { goal: "g", until: [marks] });
  expect((await asked.until("permission_request")).input.command).toBe(marks);
  expect((await command("b", "goal", { goal: "g", until: ["ls"] })).status).toBe(409);
  await command("a", "permission", { decision: "no" });
  await asked.until("error");
  expect([existsSync(join(home, "app/ran")), existsSync(join(home, "ran")), model.requests]).toEqual([
    false,
    false,
    [],
  ]);
});

test('"always" holds for its session, even out of memory, and for no other', async () => {
  const run = [call("bash", { command: "node -p 1" }), "Ok."];
  const { stream, command, chat } = await setUp([...run, ...run, ...run]);
  const turn = await stream("a");
  await turn.until("permission_request");
  await command("a", "permission", { decision: "always" });
  await turn.all();
  await command("a", "shutdown");
  expect((await chat("a")).body.denied).toEqual([]);
  expect((await chat("b")).body.denied).toHaveLength(1);
});

test("--trust-project covers the project's config as it was at the start", async () => {
  const { chat, home } = await setUp([call("bash", { command: "node -p 1" }), "Ok."], {
    files: { "app/.pi2/config.yaml": "maxCalls: 9" },
    session: { trustProject: true },
  });
  writeFileSync(join(home, "app/.pi2/config.yaml"), "permissions: { allow: [bash] }");
  expect((await chat("a")).body.denied).toHaveLength(1);
});

test("to step down from auto does not leave its sandbox", async (context) => {
  needs(context, "bwrap");
  const writes = call("bash", { command: "node -e \"for (const f of ['in', '../out']) fs.writeFileSync(f, '')\"" });
  const { chat, command, home } = await setUp([writes, "Ok."], { session: { mode: "auto", allow: ["bash"] } });
  await command("a", "set_mode", { mode: "normal" });
  await chat("a");
  expect([existsSync(join(home, "app/in")), existsSync(join(home, "out"))]).toEqual([true, false]);
});
