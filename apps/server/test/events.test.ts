import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { HttpClient } from "@pi2/client";
import { createSession } from "@pi2/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { atOnce, call } from "#test-support";
import { HANG, held, setUp, TOKEN } from "./harness.ts";

const until = (condition) => vi.waitUntil(condition, { timeout: 40_000, interval: 20 });
const said = (events) => events.flatMap(({ type, text }) => (type === "message" && text) || []);

/** What a page would hold, as the client keeps it up to date. */
async function watching(server, id) {
  const tab = { views: 0, events: [], activities: [], client: new HttpClient({ url: server.url, token: TOKEN }) };
  const stop = new AbortController();
  const watch = tab.client.watch(id, {
    signal: stop.signal,
    onView: ({ events, questions }) => Object.assign(tab, { events: [...events], questions, views: tab.views + 1 }),
    onEvent: (event) => tab.events.push(event),
    onActivity: (activity) =>
      Object.assign(tab, {
        activity,
        activities: [...tab.activities, activity],
        lastBeforeActivity: tab.events.at(-1)?.type,
      }),
    onConnection: (connected) => Object.assign(tab, { connected }),
  });
  onTestFinished(() => {
    stop.abort();
    return watch;
  });
  await until(() => tab.activity);
  return tab;
}

test("a detached turn goes on with no client, and its question waits for whoever comes", async () => {
  const { detach, follow, command, send, home } = await setUp([
    call("bash", { command: "touch made; node -v" }),
    "Made.",
  ]);
  expect(await detach("a", "prompt", { text: "go", id: 4 })).toMatchObject({
    status: 202,
    body: { type: "accepted", session_id: "a", request_id: 4 },
  });
  await until(async () => (await send("/v1/sessions")).body.sessions[0]?.waiting);
  const first = await follow("a");
  const { permission_id } = await first.until("permission_request");
  expect(first.seen[0].event).toBe("turn_start");
  first.drop();
  const second = await follow("a");
  await second.until("permission_request");
  await command("a", "permission", { decision: "yes", permission_id });
  expect((await command("a", "permission", { decision: "yes", permission_id })).status).toBe(400);
  expect(await second.until("permission_withdrawn")).toMatchObject({ permission_id });
  expect(await second.until("turn_complete")).toMatchObject({ outcome: "done", text: "Made." });
  expect(existsSync(join(home, "app/made"))).toBe(true);
});

test("Last-Event-ID resumes after any event, with no gap and nothing twice", async () => {
  const { detach, follow } = await setUp([call("read_file", { path: "." }), { text: "One two three four.", chunk: 4 }]);
  const whole = await follow("a");
  let lastId = (await detach("a", "prompt", { text: "go" })).body.last_event_id;
  await whole.until("turn_complete");
  for (const event of whole.seen) {
    const resumed = await follow("a", lastId);
    await resumed.until(event.event);
    expect(resumed.seen).toEqual([{ ...event, eventId: lastId + 1 }]);
    resumed.drop();
    lastId = event.eventId;
  }
});

test("an id from before a restart, or too far back, is a 410 that says which; with a view it is a fresh start", async () => {
  const long = Array.from({ length: 1500 }, (_, n) => n).join(" ");
  // Paced, so that each character is an event.
  const { detach, follow, send, restart } = await setUp([{ text: long, chunk: 1, rate: 1e6 }, "Two."]);
  const from = async (id) => {
    const { response } = await follow("a", id);
    return { status: response.statusCode, body: response.statusCode !== 200 && (await json(response)) };
  };
  const first = (await detach("a", "prompt", { text: "go" })).body.last_event_id;
  await until(async () => (await send("/v1/sessions")).body.sessions[0]?.busy === false);
  expect(await from(first)).toMatchObject({
    status: 410,
    body: { message: expect.stringContaining("no longer kept") },
  });
  const view = await (await follow("a", first, "?view=all")).until("view");
  expect(said(view.events)).toEqual(["go", long]);

  await restart();
  const { last_event_id } = (await detach("a", "prompt", { text: "more" })).body;
  expect(last_event_id).toBeGreaterThan(view.eventId);
  expect(await from(view.eventId)).toMatchObject({ status: 410, body: { message: expect.stringContaining("before") } });
  expect((await from("x")).status).toBe(400);
  expect((await send("/v1/sessions/a/events?view=some")).status).toBe(400);
});

test("a tab that comes in mid-reply shows what one that was there all along does", async () => {
  const { server, command } = await setUp(["One.", HANG]);
  const early = await watching(server, "a");
  await early.client.execute("a", { type: "prompt", text: "1" });
  await early.client.send("a", { type: "steer", text: "2" });
  const reply = ({ events }) => {
    const step = events.slice(events.findLastIndex(({ type }) => type === "message"));
    return step.flatMap(({ type, text }) => (type === "delta" ? text : [])).join("");
  };
  await until(() => reply(early));
  const late = await watching(server, "a");
  expect(late.activity).toMatchObject({ busy: true, queued: [] });
  await expect.poll(() => reply(late) === reply(early)).toBe(true);
  await command("a", "abort");
  for (const tab of [early, late]) {
    await until(() => !tab.activity.busy);
    expect([said(tab.events).slice(0, 3), tab.lastBeforeActivity]).toEqual([["1", "One.", "2"], "turn_complete"]);
  }
});

test("every tab hears of a setting, and gets a new view after an undo, a restart and another pi2's turn", async () => {
  const { server, chat, command, restart, place } = await setUp(["One.", "Two.", "Three."]);
  const tab = await watching(server, "a");
  await chat("a", "1");
  await chat("a", "2");
  await command("a", "set_name", { name: "N" });
  await until(() => tab.events.at(-1).for === "set_name");
  await command("a", "undo");
  await until(() => tab.views === 2);
  expect(said(tab.events)).toEqual(["1", "One."]);

  await restart();
  await until(() => tab.views === 3 && tab.connected);
  const elsewhere = await createSession({ ...place, sessionId: "a" });
  await elsewhere.run("3").finally(() => elsewhere.close());
  await expect.poll(() => said(tab.events), { timeout: 40_000 }).toEqual(["1", "One.", "3", "Three."]);
});

test("watching makes no file, and keeps no lock", async () => {
  const { server, chat, home } = await setUp(["One."], { idleMs: 1 });
  const tab = await watching(server, "a");
  const root = join(home, ".local/share/pi2/sessions");
  const files = () =>
    (existsSync(root) ? readdirSync(root, { recursive: true }) : []).filter((name) => /a\.j/.test(name));
  expect(files()).toEqual([]);
  await chat("a");
  await until(() => files().length === 1 && said(tab.events).length === 2);
});

test("text that a failed turn never read is held for one taker, and is not sent with the next", async () => {
  const failure = held(atOnce({ status: 400, body: { error: { message: "No such model" } } }));
  const { server, detach, command, chat, model } = await setUp([failure, "Fine."]);
  const tab = await watching(server, "a");
  await detach("a", "prompt", { text: "go" });
  await failure.reached;
  for (const text of ["first", "second"]) await detach("a", "steer", { text });
  await expect.poll(() => tab.activity).toEqual({ type: "activity", busy: true, queued: ["first", "second"] });
  failure.release();
  await until(() => !tab.activity.busy);
  await chat("a", "next");
  expect(JSON.stringify(model.requests.at(-1).body)).not.toContain('"first"');
  expect(tab.activity.queued).toEqual(["first", "second"]);
  const takers = await Promise.all([command("a", "take_back"), command("a", "take_back")]);
  expect(takers.flatMap(({ body }) => body.queued)).toEqual(["first", "second"]);
  await until(() => tab.activity.queued.length === 0);
});

test("a detached prompt that waits for its turn is taken back by an abort", async () => {
  const { detach, command, model, send } = await setUp([HANG]);
  await detach("a", "prompt", { text: "go" });
  expect((await detach("a", "prompt", { text: "later" })).status).toBe(202);
  expect((await command("a", "abort")).body.queued).toEqual(["later"]);
  await until(async () => !(await send("/v1/sessions")).body.sessions[0].busy);
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain("later");
});

test("a detached command is refused at once where it can be, and otherwise its failure reaches every tab", async () => {
  const { server, detach, command } = await setUp();
  expect((await detach("a", "prompt", { text: " " })).body.message).toMatch(/empty/);
  expect((await detach("a", "prompt", { text: "x", stream: true })).status).toBe(400);
  expect((await detach("a", "state")).body.message).toMatch(/without "detach"/);

  const early = await watching(server, "a");
  expect((await detach("a", "goal", { id: "g", goal: "g", until: ["node -p 1"] })).status).toBe(202);
  await until(() => early.events.at(-1)?.type === "permission_request");
  await command("a", "permission", { decision: "no" });
  await until(() => early.events.at(-1).type === "error");
  const failure = { request_id: "g", message: early.events.at(-1).message };
  expect((await watching(server, "a")).activity).toMatchObject({ busy: false, failure });
  await until(() => !early.activity.busy);
  // Never idle without the failure, in between.
  expect(early.activities.slice(early.activities.findLastIndex(({ busy }) => busy) + 1)).toMatchObject([{ failure }]);
});

test("a watcher does not make a plain request wait for answers", async () => {
  const make = call("bash", { command: "node -p 1" });
  const { server, chat, command } = await setUp([make, "No.", make, "No."]);
  await watching(server, "a");
  expect((await chat("a")).body.denied).toHaveLength(1);
  expect((await command("a", "prompt", { text: "go" })).body.denied).toHaveLength(1);
});

test("a stricter mode survives a restart and a fork, and a laxer one never does", async () => {
  const { chat, command, restart } = await setUp(["One."], { session: { mode: "yolo" } });
  const modes = (...ids) => Promise.all(ids.map(async (id) => (await command(id, "state")).body.mode));
  await command("strict", "set_mode", { mode: "read-only" });
  await command("lax", "set_mode", { mode: "yolo" });
  await command("back", "set_mode", { mode: "read-only" });
  await command("back", "set_mode", { mode: "normal" });
  await chat("strict");
  const fork = (await command("strict", "fork")).body.session_id;
  await restart({ mode: "normal" });
  expect(await modes("strict", fork, "lax", "back")).toEqual(["read-only", "read-only", "normal", "normal"]);
  await restart({ mode: "strict" });
  expect(await modes("strict", "lax", "back")).toEqual(["read-only", "strict", "strict"]);
});

test("the listing names the commands that are refused, and they are", async () => {
  const { send, command } = await setUp([], { session: { mode: "read-only" } });
  const { refused } = (await send("/v1/sessions")).body;
  expect(refused).toEqual(expect.arrayContaining(["undo", "goal", "shell", "run_command"]));
  expect(refused).not.toContain("fork");
  for (const type of refused) expect([type, (await command("a", type)).status]).toEqual([type, 403]);
});
