import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { atOnce, call, collect, PNG } from "#test-support";
import { RpcClient, RpcError } from "../src/client/index.ts";
import { CONFIG, connected, held, MAIN, piped, setUp, until } from "./harness.ts";

const prompt = (text, id) => ({ type: "prompt", text, id });
const touch = (name) => call("bash", { command: `touch ${name}` });
const lastText = ({ sent }) => sent().messages.at(-1).content;

describe("a piped script", () => {
  test("gets ready, a turn's events, one answer a request, and bye", async () => {
    const script = [{ thinking: "Hm.", ...call("read_file", { path: "a.txt" }) }, "It says hi."];
    const run = await piped(script, [prompt("Read it", "p"), { type: "history", id: 0 }], {
      files: { "app/a.txt": "hi" },
      args: ["-m", "mock"],
    });
    expect(run.code).toBe(0);
    expect(run.events.map(({ type }) => type).filter((type, at, all) => type !== all[at - 1])).toEqual(
      `ready turn_start message step_start delta message turn_end tool_start tool_end
       step_start delta message turn_end turn_complete history bye`.split(/\s+/),
    );
    expect(run.events[0]).toEqual({ type: "ready", model: "mock", provider: expect.any(String), protocol: 1 });
    expect(run.of("turn_complete")).toHaveLength(1);
    expect(run.answers()).toMatchObject([
      { type: "turn_complete", request_id: "p", outcome: "done", turn: 1, text: "It says hi.", denied: [] },
      {
        type: "history",
        request_id: 0,
        messages: ["user", "assistant", "tool", "assistant"].map((role) => ({ role })),
      },
    ]);
  });

  test("has its settings applied in order, and state sees those before it", async () => {
    const files = { [CONFIG]: "providers: { lab: { wire: chat, baseUrl: 'http://127.0.0.1:1/v1', model: small } }" };
    const requests = [
      { type: "add_key", base: "lab", label: "work", token: "sk-a-key-that-must-not-show" },
      { type: "set_provider", name: "lab[work]" },
      { type: "set_model", model: "large" },
      { type: "set_reasoning", level: "high" },
      { type: "set_mode", mode: "strict" },
      { type: "set_auto", on: false },
      { type: "set_escalate", on: false },
      { type: "set_fallback", chain: ["small"] },
      { type: "new_session" },
      { type: "state" },
    ];
    const run = await piped(
      [],
      requests.map((request, id) => ({ ...request, id })),
      { files, args: [] },
    );
    expect(run.answers()).toMatchObject([
      ...requests.slice(0, -1).map(({ type, token: _, base: __, label: ___, ...value }, request_id) => ({
        ...{ type: "ok", for: type, request_id },
        ...value,
      })),
      { provider: "lab[work]", model: "large", reasoning: "high", mode: "strict", fallback: ["small"], turn: 0 },
    ]);
    expect(run.stdout + run.stderr).not.toContain("must-not-show");
  });

  test("can send images, undo, redo and compact", async () => {
    const images = [{ media_type: "image/png", data: PNG }];
    const requests = [{ ...prompt("Write"), images }, { type: "undo" }, { type: "redo" }, { type: "compact" }];
    const script = [call("write_file", { path: "a.txt", content: "a" }), "Done.", "A summary."];
    const run = await piped(
      script,
      requests.map((request, id) => ({ ...request, id })),
    );
    expect(JSON.stringify(run.server.requests[0].body)).toContain(PNG);
    expect(run.answers()).toMatchObject([
      { outcome: "done" },
      { for: "undo", files: [{ path: join(run.cwd, "a.txt") }] },
      { for: "redo" },
      { for: "compact" },
    ]);
    expect(readFileSync(join(run.cwd, "a.txt"), "utf8")).toBe("a");
  });

  test("aborts the prompt that an abort follows, and runs the next", async () => {
    const silent = { text: "Never ends", breakAfter: { frames: 2, how: "hang" } };
    const step = ({ body }) => (body.messages.at(-1).content.includes("two") ? "Second." : silent);
    const requests = [{ type: "new_session" }, prompt("one", 1), { type: "abort", id: 2 }, prompt("two", 3)];
    const run = await piped([step, step], requests);
    expect(run.of("turn_complete")).toMatchObject([
      { request_id: 1, outcome: "aborted" },
      { request_id: 3, outcome: "done", text: "Second." },
    ]);
  });

  test("answers a prompt after its follow-ups, with the last turn", async () => {
    const run = await piped(["First.", "Second."], [prompt("one", 1), { type: "follow_up", text: "two", id: 2 }]);
    expect(run.of("turn_complete").map(({ text, request_id }) => [text, request_id])).toEqual([
      ["First.", undefined],
      ["Second.", 1],
    ]);
  });

  test("starts a turn for a message that finds none running", async () => {
    const run = await piped(
      ["Heard."],
      [
        { type: "steer", text: " ", id: 1 },
        { type: "steer", text: "late", id: 2 },
      ],
    );
    expect(run.answers()).toMatchObject([
      { type: "error", request_id: 1 },
      { type: "ok", for: "steer", request_id: 2 },
    ]);
    expect(run.of("turn_complete")).toMatchObject([{ text: "Heard." }]);
  });

  test("hears of a queued message that a failed turn left unread", async () => {
    const script = [atOnce({ status: 400, body: "No." })];
    const run = await piped(script, [prompt("one", 1), { type: "follow_up", text: "and then this" }], { args: [] });
    expect(run.answers()).toMatchObject([{ outcome: "failed", request_id: 1 }]);
    expect(run.of("notice").at(-1).message).toContain("and then this");
    expect(run.code).toBe(0);
  });

  test("has every question answered no, since its input has ended", async () => {
    const run = await piped([touch("a"), "Refused.", touch("b"), "Again."], [prompt("one", 1), prompt("two", 2)]);
    expect(run.answers().map(({ outcome, denied }) => [outcome, denied.length])).toEqual([
      ["done", 1],
      ["done", 1],
    ]);
    expect(lastText(run)).toContain("nobody");
    expect([existsSync(join(run.cwd, "a")), existsSync(join(run.cwd, "b"))]).toEqual([false, false]);
  });

  test("ends at shutdown, after what came before, and refuses what came after", async () => {
    const run = await piped(["Done."], [prompt("one", 1), { type: "shutdown", id: 2 }, prompt("two", 3)]);
    expect(run.answers()).toMatchObject([
      { request_id: 1, outcome: "done" },
      { request_id: 3, type: "error", recoverable: false },
      { request_id: 2, type: "bye" },
    ]);
  });

  test("runs a goal, which goal_end answers", async () => {
    const goal = { type: "goal", id: "g", goal: "Make it", until: ["test -f made"], max_turns: 2 };
    const run = await piped(
      [call("write_file", { path: "made", content: "" }), "Done."],
      [goal, { type: "sessions" }],
      {
        session: { mode: "yolo" },
      },
    );
    expect(run.of("goal_start")).toMatchObject([{ goal: "Make it", until: ["test -f made"], max_turns: 2 }]);
    expect(run.events.slice(-4, -2).map(({ type }) => type)).not.toContain("turn_complete");
    expect(run.of("turn_complete")).toHaveLength(1);
    expect(run.of("goal_end")).toMatchObject([{ request_id: "g", outcome: "done", turn: 1 }]);
    expect(run.of("ok")[0].sessions).toMatchObject([{ title: "Goal: Make it" }]);
  });
});

describe("in mid-turn", () => {
  test("state and steer are answered at once, and other requests wait", async () => {
    const model = held();
    const rig = await connected([model.step, "Steered."]);
    const { client } = rig;
    const turn = client.request(prompt("one"));
    await model.asked();
    const waiting = client.request({ type: "set_mode", mode: "strict" });
    expect(await client.request({ type: "state" })).toMatchObject({ mode: "normal", turn: 1 });
    await client.request({ type: "steer", text: "Use tabs." });
    model.reply("Thinking aloud.");
    expect(await turn).toMatchObject({ text: "Steered.", turn: 1 });
    expect(lastText(rig)).toBe("Use tabs.");
    await waiting;
    expect(rig.answers().map((answer) => answer.for ?? answer.type)).toEqual([
      "state",
      "steer",
      "turn_complete",
      "set_mode",
    ]);
    expect(await client.close()).toBe(0);
  });

  test("each decision on a permission request takes effect", async () => {
    const script = [touch("yes"), touch("no"), touch("why"), touch("always"), touch("always"), "Done."];
    const { client, cwd, of, server } = await connected(script);
    const decisions = [
      { decision: "yes" },
      { decision: "no" },
      { decision: "no-reason", reason: "Not there." },
      { decision: "always" },
    ];
    for await (const event of client.prompt("go")) {
      if (event.type !== "permission_request") continue;
      await expect(client.request({ type: "permission", decision: "yes", permission_id: "99" })).rejects.toThrow(
        RpcError,
      );
      await client.request({ type: "permission", ...decisions.shift() });
    }
    expect(of("permission_request")).toHaveLength(4);
    expect(of("permission_request")[0]).toMatchObject({
      permission_id: "1",
      tool: "bash",
      input: { command: "touch yes" },
    });
    expect(["yes", "no", "why", "always"].filter((name) => existsSync(join(cwd, name)))).toEqual(["yes", "always"]);
    expect(server.requests[3].body.messages.at(-1).content).toContain("Not there.");
  });

  test("an open question gets a no when the input ends, and is withdrawn by an abort", async () => {
    const { client, of, cwd } = await connected([touch("a"), touch("b"), "Refused."]);
    const turns = [client.request(prompt("one")), client.request(prompt("two"))];
    await until(() => of("permission_request").length === 1);
    await client.request({ type: "abort" });
    await until(() => of("permission_request").length === 2);
    expect(await client.close()).toBe(0);
    expect(await Promise.all(turns)).toMatchObject([{ outcome: "aborted" }, { outcome: "done" }]);
    expect(existsSync(join(cwd, "a")) || existsSync(join(cwd, "b"))).toBe(false);
  });

  test("a shutdown does not wait for an answer that will not come", async () => {
    const { client } = await connected([touch("a"), "Refused."]);
    const [turn] = await Promise.all([client.request(prompt("one")), client.request({ type: "shutdown" })]);
    expect([turn.outcome, turn.denied.length, await client.exited]).toEqual(["done", 1, 0]);
  });

  test("an abort reaches a compaction, which is no turn", async () => {
    const summary = held();
    const { client } = await connected([..."1234"].map((turn) => turn.repeat(4000)).concat(summary.step));
    for (const text of "1234") await client.request(prompt(text));
    const compacted = client.request({ type: "compact" }).catch((error) => error);
    await summary.asked();
    await client.request({ type: "abort" });
    await compacted;
    expect(await client.request({ type: "state" })).toMatchObject({ messages: 8 });
  });

  test("a signal aborts the turn, and every request is still answered", async () => {
    const model = held();
    const { client, events } = await connected([model.step]);
    const answers = Promise.allSettled([client.request(prompt("one")), client.request(prompt("two"))]);
    await model.asked();
    await client.request({ type: "state" });
    expect(await client.kill()).toBe(143);
    expect(await answers).toMatchObject([
      { value: { outcome: "aborted" } },
      { reason: { message: expect.stringMatching(/shutting down/) } },
    ]);
    expect(events.at(-1)).toEqual({ type: "bye" });
  });
});

describe("the client", () => {
  test("aborts the turn when the loop is left, and throws what pi2 refused", async () => {
    const { client, of } = await connected([{ text: "Never ends", breakAfter: { frames: 2, how: "hang" } }]);
    for await (const event of client.prompt("go")) if (event.type === "delta") break;
    expect(of("turn_complete")).toMatchObject([{ outcome: "aborted" }]);
    await expect(collect(client.prompt(" "))).rejects.toThrow("The prompt is empty.");
    await expect(client.request(prompt("x".repeat(33 * 2 ** 20)))).rejects.toThrow("over 32 MB");
    expect(await client.request({ type: "shutdown" })).toMatchObject({ type: "bye" });
    expect(await client.exited).toBe(0);
  });

  test("rejects what is pending when pi2 dies", async () => {
    const model = held();
    const { client } = await connected([model.step]);
    const turn = client.request(prompt("one")).catch((error) => error);
    await model.asked();
    await client.kill("SIGKILL");
    expect((await turn).message).toContain("SIGKILL");
    await expect(client.request({ type: "state" })).rejects.toThrow("not running");
  });

  test("says why pi2 could not start", async () => {
    const { cwd, env, server } = await setUp([], { [CONFIG]: "modle: x" });
    const start = (command) => RpcClient.start({ command, args: ["-e", server.url], cwd, env });
    await expect(start([process.execPath, MAIN])).rejects.toThrow(/exit code 2.*modle is not known/s);
    await expect(start([join(cwd, "missing")])).rejects.toThrow("ENOENT");
  });
});
