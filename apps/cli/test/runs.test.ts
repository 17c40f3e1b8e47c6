// Detached runs from a script's side: real processes, and no terminal.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { RpcConnection } from "@pi2/client";
import { beforeEach, expect, test } from "vitest";
import { call, needs, scratch } from "#test-support";
import { eventsOf } from "./harness.ts";
import { bash, GOAL, gate, until, withRuns } from "./runs-harness.ts";

beforeEach((context) => needs(context, "git"));

const begins = { ...bash("true"), text: "Looking." };
const texts = ({ messages }) => JSON.stringify(messages);

test("a detached goal is listed, steered and waited for, and then leaves nothing running", async () => {
  const second = gate(bash("touch made"));
  const { detach, cli, runs, sent, leavesNothing, processes, cwd } = await withRuns([begins, second, "Made."]);
  const id = await detach([...GOAL, "--holdout", "test -f made # unseen", "--max-turns", "7"]);
  await second.asked;
  expect(await runs()).toMatchObject([
    { id, kind: "goal", state: "running", title: "Make the file.", project: cwd, round: 1, max_turns: 7, trend: [2] },
  ]);
  expect((await cli(["runs"])).stdout).toMatch(new RegExp(`${id} +running +1/7 +2 .* now +- +Make the file`));
  expect(
    processes()
      .map((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8"))
      .join(),
  ).not.toContain("unseen");
  expect((await cli(["resume", id])).stderr).toContain(`pi2 attach ${id}`);

  expect((await cli(["send", id.slice(0, 4), "Use tabs.\u2028Really."])).code).toBe(0);
  const waiting = cli(["wait", "--json"]);
  second.release();
  const { code, stdout } = await waiting;
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { id, state: "done", trend: [2, 0] }]);
  expect(texts(sent())).toContain("Use tabs.");
  await leavesNothing();
  expect(await cli(["send", id, "More."])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Nothing was sent"),
  });
});

test.for([
  ["a wrong key", GOAL, { apiKey: "the-right-key" }, 1, /401|key/i],
  ["a wrong key and a slow check", [...GOAL, "--until", "sleep 600"], { apiKey: "the-right-key" }, 1, /401/],
  ["a wrong key, for a turn", ["-p", "Hello"], { apiKey: "the-right-key" }, 1, /401|key/i],
  [
    "a check that cannot run",
    ["--goal", "Fix it.", "--until", "nosuch-runner", "--mode", "yolo"],
    {},
    2,
    /nosuch-runner/,
  ],
  ["a wrong folder", ["-p", "Hello", "-C", "nowhere"], {}, 2, /no folder/],
  ["no work", [], {}, 2, /needs work/],
])("--detach with %s fails at once, and prints no id", async ([, args, server, code, message]) => {
  const { pi2, runs, leavesNothing } = await withRuns([], {}, server);
  const ended = await pi2(["-m", "mock", "--detach", ...args]);
  expect(ended).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
  await leavesNothing();
  expect((await runs()).filter(({ state }) => state !== "failed")).toEqual([]);
});

test("a detached turn waits for approval, tells the desktop, and takes its answers from send", async () => {
  const tools = scratch({ "notify-send": '#!/bin/sh\nprintf "%s\\n" "$@" >> "$HOME/told"\n' });
  chmodSync(join(tools, "notify-send"), 0o755);
  const { detach, cli, becomes, read, sent, leavesNothing } = await withRuns([
    bash("./first"),
    bash("touch made"),
    "Made.",
  ]);
  const env = { PATH: `${tools}:${process.env.PATH}`, DISPLAY: ":9" };
  const id = await detach(["--mode", "strict", "-p", "Make <b>it</b>"], { input: "From a pipe.", env });
  expect(await becomes("waiting")).toMatchObject({ kind: "session", reason: expect.stringContaining("./first") });
  expect((await cli(["runs"])).stdout).toContain(`${id} asks:`);
  await cli(["send", id, "Not that one."]);
  await until(async () => (await becomes("waiting")).reason.includes("touch made"));
  expect(texts(sent())).toMatch(/From a pipe.*Not that one/);
  expect((await cli(["send", id, "Yes"])).stdout).toContain("Answered yes");
  expect([(await cli(["wait", id])).code, read("made")]).toEqual([0, ""]);
  await leavesNothing();
  expect(read("../told").match(/run \w+: .*/g)).toEqual([
    ...Array(2).fill(`run ${id}: waits for your answer`),
    `run ${id}: done`,
  ]);
  expect(read("../told")).toContain("Make &lt;b>it");
});

test("a detached goal asks nothing", async () => {
  const blocked = call("report_blocked", { reason: "I may not." });
  const { detach, cli, read } = await withRuns([bash("touch made"), blocked, blocked]);
  const id = await detach([...GOAL, "--mode", "strict"]);
  expect([(await cli(["wait", id])).code, read("made")]).toEqual([7, undefined]);
});

test("a blocked goal takes an answer, which the model reads at the resume", async () => {
  const blocked = call("report_blocked", { reason: "Tabs or spaces?" });
  const { detach, cli, sent, env } = await withRuns([blocked, blocked, bash("touch made"), "Made."]);
  const id = await detach(GOAL);
  expect((await cli(["wait"])).code).toBe(7);
  expect((await cli(["show"])).stdout).toContain(`If it needs an answer: pi2 send ${id} TEXT`);

  expect(await cli(["send", id, "long ".repeat(500)])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("2000 characters"),
  });
  const key = "sk-made-up-0123456789abcdef";
  expect(await cli(["send", id, `Tabs, and ${key}`], { env: { ...env, DEEPSEEK_API_KEY: key } })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`pi2 resume ${id}`),
  });
  await cli(["resume", "--detach", "--mode", "yolo"]);
  expect((await cli(["wait"])).code).toBe(0);
  expect(texts(sent())).toContain("The user has added: Tabs, and [REDACTED");
  expect(texts(sent())).not.toContain("long long");
});

test("stop ends a run and its command, and resume goes on with it", async () => {
  const { detach, cli, read, runs, leavesNothing } = await withRuns([
    bash("touch began; sleep 600"),
    bash("touch made"),
    "Made.",
  ]);
  const id = await detach(GOAL);
  await until(() => read("began") === "");
  expect(await cli(["stop"])).toMatchObject({ code: 0, stdout: expect.stringContaining(`${id}: aborted`) });
  expect((await cli(["wait"])).code).toBe(130);
  await leavesNothing();
  expect((await cli(["resume", "--detach", "--mode", "yolo"])).stdout).toBe(`${id}\n`);
  expect((await cli(["wait"])).code).toBe(0);
  expect(await runs()).toMatchObject([{ id, state: "done" }]);
});

test.for([
  ["goal", "SIGKILL"],
  ["goal", "SIGTERM"],
  ["turn", "SIGKILL"],
  ["turn", "SIGTERM"],
])("a %s that gets %s is interrupted, and can be resumed", async ([kind, signal]) => {
  const never = gate("Never.");
  const write = call("write_file", { path: "made", content: "" });
  const secret = call("read_file", { path: "README" });
  const place = await withRuns([begins, never, secret, write, "Made."]);
  const { detach, cli, processes, becomes, read, sent, leavesNothing } = place;
  const id = await detach([
    ...(kind === "goal" ? GOAL : ["--mode", "yolo", "-p", "Make it."]),
    "--deny",
    "read(README)",
  ]);
  await never.asked;
  const waiting = cli(["wait", id]);
  const [pid] = processes().filter((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").startsWith("pi2 run"));
  process.kill(pid, signal);
  expect(await waiting).toMatchObject({ code: 1, stdout: expect.stringContaining(`pi2 resume ${id}`) });
  await becomes("interrupted");
  await leavesNothing();
  const resumed = await cli(["resume", id, "--mode", "yolo"]);
  expect([resumed.code, read("made")], resumed.stderr).toEqual([0, ""]);
  expect(texts(sent())).not.toContain("An app.");
  expect(await place.runs()).toMatchObject([{ id, state: "done", title: expect.stringMatching(/^Make/) }]);
});

test("of detached goals that start together, one works in place and the others take branches", async () => {
  const go = gate(bash("touch made"));
  const step = ({ body }) => {
    const replies = body.messages.filter(({ role }) => role === "assistant").length;
    return [begins, go, "Made."][replies];
  };
  const { detach, cli, runs, cwd } = await withRuns(Array(9).fill(step));
  const ids = await Promise.all([1, 2, 3].map(() => detach(GOAL)));
  go.release();
  for (const id of ids) expect((await cli(["wait", id])).code).toBe(0);
  const branches = (await runs()).flatMap(({ branch }) => branch ?? []);
  expect(branches).toHaveLength(2);
  for (const branch of branches) execFileSync("git", ["cat-file", "-e", `${branch}:made`], { cwd });
  expect((await cli(["wait", branches[0]])).code).toBe(0);
});

test("a wrong or ambiguous RUN lists the candidates, and --all has other projects' runs", async () => {
  const { detach, cli, runs, folder, home } = await withRuns(["One.", "Two."], { "other/.git/HEAD": "" });
  expect((await cli(["wait"])).stderr).toContain("has had no run");
  const id = await detach(["-p", "First \x1b[31mtask"]);
  const other = await detach(["-p", "Elsewhere", "-C", join(home, "other")]);
  expect([(await cli(["wait", id])).code, (await cli(["wait", other])).code]).toEqual([0, 0]);
  const file = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(`${id}.json`));
  const twin = `${id.slice(0, 7)}x`;
  writeFileSync(join(folder, file.replace(id, twin)), readFileSync(join(folder, file), "utf8").replace(id, twin));
  writeFileSync(join(folder, file.replace(id, "damaged")), "{");
  for (const [reference, count] of [
    [id.slice(0, 5), "2"],
    ["nosuch", "no"],
  ]) {
    const { code, stderr } = await cli(["stop", reference]);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(new RegExp(`names ${count} runs[\\s\\S]*${twin}  done  First`)),
    ]);
    expect(stderr).not.toContain("\x1b");
  }
  expect([(await runs()).length, (await runs("--all")).length]).toEqual([2, 3]);
  await cli(["--rm", "1"]);
  expect(await runs()).toEqual([]);
});

test("a goal without a record, as release 0.1 left them, is a run too", async () => {
  const { pi2, runs, folder, cli, cwd } = await withRuns([bash("touch made"), "Made."]);
  await pi2(GOAL);
  const [{ id }] = await runs();
  rmSync(folder, { recursive: true });
  expect(await runs()).toMatchObject([{ id, state: "done", title: "Make the file.", round: 1, trend: [1, 0] }]);
  const elsewhere = await cli(["runs", "--all", "--json"], { cwd: scratch() });
  expect(JSON.parse(elsewhere.stdout)).toMatchObject([{ id, state: "done", project: cwd }]);
  expect((await cli(["wait"])).code).toBe(0);
});

test("the socket speaks RPC, to its own user alone, and not to a confined command", async (context) => {
  needs(context, "bwrap", "python3");
  const reach = gate();
  const step = async () => {
    await reach();
    const client = `import socket; socket.socket(socket.AF_UNIX).connect("${path}"); print("REACHED" + "IT")`;
    return bash(`python3 -c '${client}'`);
  };
  const { detach, folder, sockets, sent, cli } = await withRuns([begins, step, "Tried."]);
  const id = await detach(["--mode", "auto", "-p", "Try."]);
  await reach.asked;
  const path = join(folder, sockets()[0]);
  expect([statSync(folder).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
  const socket = connect(path);
  const rpc = new RpcConnection({ lines: createInterface(socket), send: (line) => socket.write(`${line}\n`) });
  await rpc.connected();
  socket.write("not json\n");
  await expect(rpc.request({ type: "nosuch" })).rejects.toThrow(/Unknown command/);
  expect(await rpc.request({ type: "state" })).toMatchObject({ mode: "auto" });
  reach.release();
  await cli(["wait", id]);
  await rpc.closed;
  expect(sent().messages.at(-1).content).toMatch(/FileNotFoundError|PermissionError|efused/);
  expect(texts(sent())).not.toContain("REACHEDIT");
});

test("a data home too deep for a socket's address works", async () => {
  const second = gate("Done.");
  const { detach, pi2, home } = await withRuns([begins, second]);
  const env = { PI_DATA_HOME: join(home, "deep".repeat(40)) };
  const id = await detach(["--mode", "yolo", "-p", "Go."], { env });
  await second.asked;
  const watching = pi2(["attach", id, "--json"], { env });
  await watching.prints("stdout", "Looking.");
  second.release();
  const { code, stdout } = await watching;
  expect([code, eventsOf(stdout).at(-1)]).toMatchObject([0, { type: "turn_complete", text: "Done." }]);
  await until(() => !readdirSync(join(env.PI_DATA_HOME, "runs")).some((name) => name.endsWith(".sock")));
});
