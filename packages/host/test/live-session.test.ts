import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, collect, fc, scratch, serve } from "#test-support";
import { EventLog } from "../src/event-log.ts";
import { LiveSession } from "../src/index.ts";
import { SessionPool } from "../src/session-pool.ts";

async function setUp(script) {
  const server = await serve(script);
  const home = scratch({ "app/.git/HEAD": "" });
  const env = { HOME: home, PATH: process.env.PATH };
  const options = { cwd: join(home, "app"), env, endpoint: server.url, model: "mock", askByEvents: true };
  const closing = (opened) => {
    onTestFinished(() => opened.close());
    return opened;
  };
  return {
    server,
    open: (more) => closing(new LiveSession({ ...options, ...more })).open(),
    pool: async (more) => closing(await SessionPool.open({ ...options, ...more })),
  };
}

/** A reply that the model gives only once `release` is called. */
function held(text) {
  const gates = {};
  const asked = new Promise((resolve) => (gates.asked = resolve));
  const released = new Promise((resolve) => (gates.release = resolve));
  const step = () => {
    gates.asked();
    return released.then(() => text);
  };
  return { step, asked, release: gates.release };
}

const next = (live, type) => new Promise((resolve) => live.on((event) => event.type === type && resolve(event)));
const ASKS = call("bash", { command: "./deploy" });

test("turns run in order, and other commands do not wait for them", async () => {
  const first = held("One.");
  const live = await (await setUp([first.step, "Two."])).open();
  const turns = [live.run("1"), live.run("2")];
  await first.asked;
  expect([live.busy, live.pending, (await live.execute({ type: "state" })).turn]).toEqual([true, 2, 1]);
  first.release();
  expect((await Promise.all(turns)).map(({ text }) => text)).toEqual(["One.", "Two."]);
  expect(live.busy).toBe(false);
});

test("a steer joins the running turn, and starts one if there is none", async () => {
  const first = held("One.");
  const { open, server } = await setUp([first.step, "Two."]);
  const live = await open();
  const turn = live.execute({ type: "steer", text: "begin" });
  await first.asked;
  expect(await live.execute({ type: "steer", text: "and this" })).toEqual({ type: "ok", for: "steer" });
  first.release();
  expect(await turn).toMatchObject({ type: "turn_complete", text: "Two.", turn: 1 });
  expect(JSON.stringify(server.requests[1].body.messages.at(-1))).toContain("and this");
});

test("a signal stops its own request, running or waiting, and no other", async () => {
  const first = held("Never.");
  const live = await (await setUp([first.step, "Three."])).open();
  const [one, two] = [new AbortController(), new AbortController()];
  const turns = [one, two, {}].map(({ signal }) => live.execute({ type: "prompt", text: "go" }, { signal }));
  const settled = Promise.all(turns.map((turn) => turn.then(({ outcome }) => outcome).catch(({ kind }) => kind)));
  await first.asked;
  two.abort();
  one.abort();
  expect(await settled).toEqual(["aborted", "cancelled", "done"]);
  first.release();
});

test("a late subscriber replays a turn that ran with no client, and a slow one holds up nobody", async () => {
  const live = await (await setUp(["A reply of several deltas.", "More."])).open();
  const heard = [];
  live.on((event) => heard.push(event));
  const slow = live.subscribe();
  await live.run("go");
  const middle = live.lastEventId;
  await live.run("again");
  await live.close();
  const all = heard.map((event, index) => ({ id: index + 1, event }));
  expect(await collect(slow)).toEqual(all);
  expect(await collect(live.subscribe({ after: middle }))).toEqual(all.slice(middle));
  expect(all[middle].event.type).toBe("turn_start");
});

test("a reader gets every event after its place, or is told that it has missed some", async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 8 }), fc.nat(20), fc.nat(22), async (capacity, count, after) => {
      const log = new EventLog(capacity);
      const events = Array.from({ length: count }, (_, index) => ({ id: index + 1, event: { index } }));
      for (const { event } of events) log.append(event);
      log.end();
      const read = await collect(log.read(after)).catch(({ kind }) => kind);
      expect(read).toEqual(after > count || count - after > capacity ? "missed_events" : events.slice(after));
    }),
  );
});

test("a question stays open until any client answers it, and subscribers hear that it has", async () => {
  const live = await (await setUp([ASKS, "Refused."])).open();
  const asked = next(live, "permission_request");
  const turn = live.run("go");
  const question = await asked;
  expect(live.questions).toEqual([question]);
  const events = live.subscribe();
  await live.execute({ type: "permission", decision: "no", permission_id: question.permission_id });
  expect([live.questions, (await turn).denied.length]).toEqual([[], 1]);
  await live.close();
  expect((await collect(events)).map(({ event }) => event.type)).toContain("permission_withdrawn");
});

test("with declineUnattended, a question is declined when the last client that could answer leaves", async () => {
  const { open, server } = await setUp([ASKS, "Refused."]);
  const live = await open({ declineUnattended: () => "everyone has left." });
  const leave = live.attach({ attended: true });
  const asked = next(live, "permission_request");
  const turn = live.run("go");
  await asked;
  expect(live.questions).toHaveLength(1);
  leave();
  await turn;
  expect(JSON.stringify(server.requests[1].body.messages.at(-1))).toContain("everyone has left.");
});

test("nothing gets above the ceiling, in any spelling, and what is not listed needs yolo", async () => {
  const live = await (await setUp([])).open({ ceiling: "normal" });
  const needs = (command) =>
    live.execute(command).then(
      ({ type }) => type,
      ({ needs }) => needs,
    );
  expect([
    await needs({ type: "set_mode", mode: "strict" }),
    await needs({ type: " SET_MODE", mode: "Auto " }),
    await needs({ type: "shell", command: "true" }),
    await live.inOrder((run) => run({ type: "set_mode", mode: "yolo" })).catch(({ kind }) => kind),
  ]).toEqual(["ok", "auto", "yolo", "above_ceiling"]);
});

test("a session starts no higher than its ceiling", async () => {
  const { open } = await setUp([]);
  const startsIn = async (mode) => (await (await open({ mode, ceiling: "normal" })).execute({ type: "state" })).mode;
  expect([await startsIn("yolo"), await startsIn("strict")]).toEqual(["normal", "strict"]);
});

test("closing aborts the running turn with the given outcome, and refuses what waits", async () => {
  const first = held("Never.");
  const live = await (await setUp([first.step])).open();
  const turns = Promise.all([live.run("1"), live.run("2").catch(({ kind }) => kind)]);
  await first.asked;
  await live.close({ outcome: "limit", reason: "Time." });
  expect(await turns).toMatchObject([{ outcome: "limit" }, "closed"]);
  first.release();
});

test("a pool's session comes back with its settings, and its numbering goes on", async () => {
  const pool = await (await setUp(["One.", "Two."])).pool();
  await pool.execute("a", { type: "set_mode", mode: "read-only" });
  await pool.execute("a", { type: "prompt", text: "1" });
  const before = await pool.use("a", async (live) => live.lastEventId);
  await pool.release("a");
  await pool.execute("a", { type: "prompt", text: "2" });
  expect(await pool.execute("a", { type: "state" })).toMatchObject({ mode: "read-only", turn: 2 });
  // The first event is the answer to `set_mode`.
  expect(await pool.use("a", async (live) => live.lastEventId)).toBe(before + (before - 1));
  expect(await pool.list()).toMatchObject([{ id: "a", busy: false }]);
});

test("a snapshot at any event, with what follows it, shows what an unbroken view showed", async () => {
  const reads = { text: "Two at once.", calls: ["a", "b"].map((path) => ({ name: "read_file", input: { path } })) };
  const slow = { text: "One word after another.", chunk: 4, delayMs: 2 };
  const { open } = await setUp([reads, slow, call("bash", { command: "echo a; echo b" }), slow]);
  const live = await open({ mode: "yolo" });
  const snapshots = [];
  live.on(() => void snapshots.push(live.snapshot()));
  await live.run("First");
  await live.run("Second");
  const all = await collect(closed(live).subscribe({ after: 0 }));
  const shown = (events) => {
    const lasting = events.filter(({ type }) => /^(turn_start|message|tool_start|tool_end|turn_complete)$/.test(type));
    return lasting.map(({ type, id, text }) => `${type} ${id ?? text}`).sort();
  };
  const lastReply = (events) =>
    events
      .slice(events.findLastIndex(({ type }) => type === "step_start"))
      .flatMap(({ type, text }) => (type === "delta" ? text : []))
      .join("");
  const whole = all.map(({ event }) => event);
  expect(snapshots.length).toBe(whole.length);
  for (const { events, lastEventId } of await Promise.all(snapshots)) {
    expect(shown([...events, ...whole.slice(lastEventId)])).toEqual(shown(whole));
    if (whole[lastEventId - 1].type === "delta") expect(lastReply(events)).toBe(lastReply(whole.slice(0, lastEventId)));
  }

  function closed(session) {
    void Promise.all(snapshots).then(() => session.close());
    return session;
  }
});

test("a plan that is accepted after its client has left is carried out", async () => {
  const { open } = await setUp(["Do it.", "Did it."]);
  const live = await open();
  const planned = live.execute({ type: "plan", text: "it" });
  const { question_id, options } = await next(live, "question");
  await live.execute({ type: "answer", question_id, choice: options[0] });
  await planned;
  expect([(await next(live, "turn_complete")).text, (await live.execute({ type: "state" })).mode]).toEqual([
    "Did it.",
    "normal",
  ]);
});
