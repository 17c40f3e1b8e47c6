import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createSession } from "@pi2/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { atOnce, call, PNG } from "#test-support";
import { remote } from "../../../packages/extensions/test/mcp-support.ts";
import { ROUTES } from "../src/routes.ts";
import { clientOf, HANG, held, setUp } from "./harness.ts";

const sessionFiles = (home) => {
  const root = join(home, ".local/share/pi2/sessions");
  const folder = join(root, readdirSync(root)[0]);
  return { folder, names: readdirSync(folder) };
};
const released = (home) => vi.waitUntil(() => !sessionFiles(home).names.some((name) => name.endsWith(".lock")), 20_000);
const texts = ({ body }) => body.messages.map(({ text }) => text);

test("a plain request gets the reply and its cost, and the next one goes on from it", async () => {
  const { chat, send } = await setUp([{ text: "One.", usage: { input: 1000, output: 500 } }, "Two."], {
    config: "pricing: { mock: { input: 1, output: 2 } }",
  });
  expect((await chat("a", "first")).body).toMatchObject({
    session_id: "a",
    content: "One.",
    outcome: "done",
    usage: { input: 1000, output: 500, cache_read: 0, cache_write: 0 },
    cost_usd: 0.002,
  });
  await chat("a", "second");
  expect(texts(await send("/v1/sessions/a/history"))).toEqual(["first", "One.", "second", "Two."]);
  expect((await send("/v1/sessions")).body.sessions).toMatchObject([
    { session_id: "a", title: "first", messages: 4, model: "mock", busy: false },
  ]);
  expect((await send("/v1/sessions/b/history")).status).toBe(404);
});

test("a null is a field left out; a missing session_id is made up; images reach the model", async () => {
  const { send, model } = await setUp(["A dot."]);
  const { body } = await send("/v1/chat", {
    body: { session_id: null, stream: null, message: "what?", images: [{ media_type: "image/png", data: PNG }] },
  });
  expect(JSON.stringify(model.requests[0].body)).toContain(PNG);
  expect(texts(await send(`/v1/sessions/${body.session_id}/history`))).toEqual(["what?", "A dot."]);
});

test("a stream has thinking, calls, results and content, each on one line, and ends with one done", async () => {
  const reply = "a\n\nevent: done\r\u2028\u0085b";
  const { stream } = await setUp(
    [
      { thinking: "Look.", ...call("read_file", { path: "a" }) },
      { text: reply, chunk: 99 },
    ],
    {
      files: { "app/a": "hello" },
    },
  );
  expect(await (await stream("s")).all()).toMatchObject([
    { event: "thinking", text: "Look." },
    { event: "tool_call", name: "read_file", input: { path: "a" } },
    { event: "tool_result", is_error: false, content: expect.stringContaining("hello") },
    { event: "content", text: reply },
    { event: "done", session_id: "s", content: reply, outcome: "done" },
  ]);
});

test("a sub-agent's calls are marked, and what it writes is no part of the content", async () => {
  const { stream } = await setUp([
    call("spawn_agent", { task: "look" }),
    call("read_file", { path: "." }),
    "Aside.",
    "Mine.",
  ]);
  const events = await (await stream("s")).all();
  expect(events.filter(({ type }) => type === "content").map(({ text }) => text)).toEqual(["Mine."]);
  const [outer, inner] = events.filter(({ type }) => type === "tool_call");
  expect(inner).toMatchObject({ name: "read_file", agent_id: outer.id });
});

test("a failed turn is a 502, or a stream's one error", async () => {
  const refused = atOnce({ status: 400, body: { error: { message: "No such model" } } });
  const { chat, stream } = await setUp([refused, refused]);
  const message = expect.stringContaining("No such model");
  expect(await chat("a")).toMatchObject({ status: 502, body: { type: "error", message, outcome: "failed" } });
  expect(await (await stream("a")).all()).toMatchObject([
    { event: "recover", action: "fail" },
    { event: "error", message },
  ]);
});

test("a command gets its RPC answer, or streams the RPC events with the answer once", async () => {
  const { command, streamCommand } = await setUp(["Hi."]);
  expect((await command("a", "state", { id: 7 })).body).toMatchObject({ type: "state", request_id: 7, turn: 0 });
  expect((await (await streamCommand("a", "prompt", { text: "go" })).all()).map(({ event }) => event)).toEqual(
    "turn_start message step_start delta message turn_end turn_complete".split(" "),
  );
  expect(await (await streamCommand("a", "set_name", { name: "N" })).all()).toMatchObject([{ for: "set_name" }]);
});

test("a command's id comes back once: on a refusal too, and not on a goal's rounds", async () => {
  const { command, streamCommand } = await setUp([call("write_file", { path: "made", content: "" }), "Made."]);
  const refused = await command("a", "goal", { id: 1, goal: "Make it", until: ["./check"] });
  expect(refused.body).toMatchObject({ request_id: 1, message: expect.stringContaining('"stream": true') });
  expect((await command("a", "promt", { id: 2 })).body).toMatchObject({ type: "error", request_id: 2 });
  expect((await command("a", "state", { id: {} })).status).toBe(400);
  const events = await (await streamCommand("a", "goal", { id: 3, goal: "Make it", until: ["cat made"] })).all();
  expect(events.map(({ type }) => type)).toContain("turn_complete");
  expect(events.filter((event) => "request_id" in event)).toMatchObject([{ type: "goal_end", request_id: 3 }]);
});

test("one budget holds for all sessions, also once they have left memory", async () => {
  const paid = { text: "Paid.", usage: { input: 6000, output: 0 } };
  const { chat, command, model } = await setUp([paid, paid], {
    config: "pricing: { mock: { input: 100, output: 0 } }",
    session: { budget: 1 },
  });
  const outcomes = [];
  for (const id of ["a", "b", "a", "c"]) {
    outcomes.push((await chat(id)).body.outcome);
    await command(id, "shutdown");
  }
  expect([outcomes, model.requests.length]).toEqual([["done", "done", "budget", "budget"], 2]);
});

test("sessions run at once, and one session's turns run in order", async () => {
  const first = held("First.");
  const { chat, stream, send, command } = await setUp([first, "Other.", "Second."]);
  const one = chat("a", "1");
  await first.reached;
  const two = await stream("a", "2");
  const dropped = await stream("a", "never");
  dropped.drop();
  expect((await two.until("status")).text).toMatch(/Waiting/);
  expect((await chat("b")).body.content).toBe("Other.");
  expect((await command("a", "state")).body.messages).toBe(1);
  first.release();
  await Promise.all([one, two.all()]);
  await command("a", "shutdown");
  expect(texts(await send("/v1/sessions/a/history"))).toEqual(["1", "First.", "2", "Second."]);
});

test("a session's queue has an end", async () => {
  const { stream } = await setUp([HANG]);
  await (await stream("a")).until("content");
  const statuses = [];
  for (let n = 0; n < 33; n++) statuses.push((await stream("a")).response.statusCode);
  expect(statuses).toEqual([...Array(32).fill(200), 429]);
});

test("a dropped stream aborts its turn, in a reply or at a question, and the session goes on", async () => {
  const { stream, chat, model } = await setUp([HANG, call("bash", { command: "make" }), "Fine."]);
  const replying = await stream("a");
  await replying.until("content");
  replying.drop();
  await model.requests[0].closed;
  const asking = await stream("a");
  await asking.until("permission_request");
  asking.drop();
  expect((await chat("a")).body).toMatchObject({ content: "Fine.", outcome: "done" });
});

test("steer and abort reach a running turn, and steer is refused without one", async () => {
  const { stream, command } = await setUp([HANG]);
  expect((await command("a", "steer", { text: "x" })).status).toBe(409);
  const turn = await stream("a");
  await turn.until("content");
  await command("a", "steer", { text: "left" });
  expect((await command("a", "abort")).body.queued).toEqual(["left"]);
  expect((await turn.until("done")).outcome).toBe("aborted");
});

test("a stream's question waits for its answer; a plain request's is refused", async () => {
  const make = call("bash", { command: "sh -c 'echo made; touch made; node -v'" });
  const { stream, chat, command } = await setUp([make, "No luck.", make, "Done."]);
  expect((await chat("a")).body.denied).toMatchObject([{ reason: expect.stringContaining("not streamed") }]);
  const turn = await stream("a");
  const { permission_id } = await turn.until("permission_request");
  expect((await command("b", "permission", { decision: "yes", permission_id })).status).toBe(400);
  await command("a", "permission", { decision: "yes", permission_id });
  expect((await turn.until("tool_result")).content).toContain("made");
  await turn.until("done");
});

test("a reader that stops holds its own turn back, and loses nothing", async () => {
  // Twice what the sockets hold.
  const text = "0123456789abcdef".repeat(1 << 19);
  const { stream, command, chat } = await setUp([{ text, chunk: 1 << 16 }, "Other."]);
  const slow = await stream("slow");
  await slow.until("content");
  await chat("other");
  await new Promise((resolve) => setTimeout(resolve, 1000));
  expect((await command("slow", "state")).body.messages).toBe(1);
  const pieces = (await slow.all()).filter(({ event }) => event === "content");
  expect(pieces.map((piece) => piece.text).join("") === text).toBe(true);
}, 90_000);

test("an idle session leaves memory, and comes back with its mode and model", async () => {
  const { chat, command, home, model } = await setUp(["One.", "Two."], { idleMs: 1, session: { model: "mock" } });
  await command("a", "set_mode", { mode: "read-only" });
  await command("a", "set_model", { model: "other" });
  await chat("a");
  await released(home);
  expect((await command("a", "state")).body).toMatchObject({ mode: "read-only", model: "other", messages: 2 });
  await chat("a");
  expect(model.requests[1].model).toBe("other");
});

test("a session stays while its background job runs", async () => {
  const { chat, command, home } = await setUp([call("bash", { command: "sleep 60", background: true }), "Up."], {
    idleMs: 1,
    session: { mode: "yolo" },
  });
  await chat("a");
  await new Promise((resolve) => setTimeout(resolve, 100));
  const [job] = (await command("a", "jobs")).body.jobs;
  await command("a", "jobs", { stop: job.id });
  await released(home);
});

test("a session that is open elsewhere can be read and not written; afterwards it goes on", async () => {
  const { chat, send, place } = await setUp(["One.", "Two."]);
  const elsewhere = await createSession(place);
  onTestFinished(() => elsewhere.close());
  await elsewhere.execute({ type: "prompt", text: "1" });
  const [id, before] = [basename(elsewhere.file, ".jsonl"), readFileSync(elsewhere.file, "utf8")];
  expect(texts(await send(`/v1/sessions/${id}/history`))).toEqual(["1", "One."]);
  expect(await chat(id)).toMatchObject({ status: 409, body: { message: expect.stringContaining("another pi2") } });
  expect(readFileSync(elsewhere.file, "utf8")).toBe(before);
  await elsewhere.close();
  await chat(id, "2");
  expect(texts(await send(`/v1/sessions/${id}/history`))).toEqual(["1", "One.", "2", "Two."]);
});

test("a fork has an id of its own, and the old id stays with the original", async () => {
  const { chat, command, send } = await setUp(["One.", "In the fork.", "In the original."]);
  await chat("a");
  const { session_id } = (await command("a", "fork")).body;
  await chat(session_id);
  await chat("a");
  expect(texts(await send(`/v1/sessions/${session_id}/history`))).toEqual(["go", "One.", "go", "In the fork."]);
  expect(texts(await send("/v1/sessions/a/history"))).toEqual(["go", "One.", "go", "In the original."]);
});

test("any short name is an id, and no path is", async () => {
  const names = ["1", "user:42 @home?#%2F", "会话", "__proto__", "a.jsonl", "%".repeat(80)];
  const { chat, send, home, command } = await setUp([
    ...names.map(() => "Hi."),
    call("write_file", { path: "f", content: "x" }),
    "Ok.",
  ]);
  for (const name of names) {
    await chat(name, name);
    expect(texts(await send(`/v1/sessions/${encodeURIComponent(name)}/history`))).toEqual([name, "Hi."]);
  }
  await chat(names.at(-1));
  expect((await command(names.at(-1), "undo")).status).toBe(200);
  expect(readdirSync(join(home, "app"))).toEqual([".git"]);
  for (const name of ["", "..", "../x", "a/b", "a\\b", join(home, "x"), "a\0", "a\n", "\ud800", "x".repeat(81), 5])
    expect([name, (await chat(name)).status]).toEqual([name, 400]);
  expect((await send("/v1/sessions/..%2Fx/history")).status).toBe(400);
  expect(sessionFiles(home).names.filter((name) => name.endsWith(".jsonl"))).toHaveLength(names.length);
});

test("closing lets a turn end, refuses the queued one, and leaves no lock", async () => {
  const reply = held("In time.");
  const { chat, stream, server, home } = await setUp([reply]);
  const running = chat("a");
  await reply.reached;
  const queued = await stream("a");
  const closed = server.close(60_000);
  reply.release();
  expect((await running).body.content).toBe("In time.");
  expect((await queued.until("error")).message).toMatch(/shutting down/);
  await closed;
  expect(sessionFiles(home).names).toEqual(["a.jsonl"]);
});

test("closing aborts a turn that outlasts the grace, and its stream says so", async () => {
  const { stream, server } = await setUp([HANG]);
  const turn = await stream("a");
  await turn.until("content");
  await server.close(0);
  expect((await turn.until("done")).outcome).toBe("aborted");
});

test("null reaches the commands to which it means something", async () => {
  const { chat, command } = await setUp(["One."], { files: { ".config/pi2/prompts/brief.md": "Be brief." } });
  await command("a", "set_prompt", { name: "brief" });
  expect((await command("a", "set_prompt", { name: null, id: null, other: null })).body).toEqual({
    type: "ok",
    for: "set_prompt",
    name: null,
  });
  await chat("a");
  expect((await command("a", "move", { point: null, summarise: null })).body).toMatchObject({ for: "move", turn: 0 });
});

test("each route of the table is served, with or without the token as it says, and by its method alone", async () => {
  const { server, send } = await setUp();
  for (const { method, path, token, body } of ROUTES) {
    const address = path.replace(":id", "a").replace(":name", "chat.js");
    const { status } = await clientOf(server.url, null).send(address, { method });
    expect([path, status]).toEqual([path, token ? 401 : path.endsWith("/") ? 302 : 200]);
    expect(await send(address, { method: "PUT" })).toMatchObject({ status: 405, headers: { allow: method } });
    if (!body) continue;
    const [wrong, why] =
      body.required.length > 0 ? [{}, `"${body.required}" must be a string.`] : [{ x: 1 }, 'no field "x"'];
    expect((await send(address, { body: wrong })).body.message).toContain(why);
  }
});

test("looking at a session that is not in memory starts none of its MCP servers", async () => {
  const mcp = await remote();
  const { chat, command, send } = await setUp(["One."], { config: `mcpServers: { docs: { url: "${mcp.url}" } }` });
  await command("a", "state");
  await chat("a");
  await vi.waitUntil(() => mcp.sessions.size > 0, 20_000);
  await command("a", "shutdown");
  for (const type of ["state", "transcript", "commands"]) expect((await command("a", type)).status).toBe(200);
  expect(texts(await send("/v1/sessions/a/history"))).toEqual(["go", "One."]);
  expect((await command("a", "transcript")).body.events.at(-1)).toMatchObject({ type: "turn_complete", text: "One." });
  expect(mcp.sessions.size).toBe(1);
});
