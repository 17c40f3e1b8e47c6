// The same cases through every front end of the built pi2. Each must leave the same session, requests and files.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { project } from "../../cli/test/console-harness.ts";
import { FRONT_ENDS } from "./front-ends.ts";
import { held, storedSessions } from "./harness.ts";

// Where a person is there, the model would have more tools.
const TOOLS = ["--tools", "read_file,write_file,edit_file,bash"];
const FLAGS = ["-m", "mock", "--sandbox", "off", "--allow", "bash(./check)", "--deny", "read(private)", ...TOOLS];

const numbered = ({ calls, ...reply }, step) => ({
  ...reply,
  calls: calls?.map((one, index) => ({ ...one, id: `call_${step}_${index}` })),
});
const resultsIn = ({ sessions }) => sessions[0].flatMap(({ message }) => (message?.role === "tool" ? message : []));
const lastSaid = ({ requests }) =>
  requests.at(-1).messages.flatMap(({ role, content }) => (role === "user" ? content : []));

/** Without what no two runs share: the clock, and random ids, which are numbered as they first appear. */
function comparable(entries) {
  const ids = new Map();
  const numberOf = (id) => ids.get(id) ?? ids.set(id, ids.size).get(id);
  return JSON.parse(JSON.stringify(entries), (key, value) => {
    if (key === "time" || key === "created") return undefined;
    return ["id", "parentId", "before", "after"].includes(key) ? numberOf(value) : value;
  });
}

/** Plays a case through each of these front ends, expects them all to agree, and returns what they left. */
async function through(context, names, play) {
  needs(context, "git", "script");
  // One home and one model server for all, since their names are in the entries.
  const rig = await project([], { "app/private": "" });
  for (const name of ["check", "deploy"]) writeFileSync(join(rig.cwd, name), "#!/bin/sh\ncat a.txt\n", { mode: 0o755 });
  const runs = {};
  for (const name of names) {
    rmSync(join(rig.home, ".local"), { recursive: true, force: true });
    writeFileSync(join(rig.cwd, "a.txt"), "hi\n");
    const front = await FRONT_ENDS[name](rig, FLAGS);
    await play(front, rig.server);
    await front.close();
    runs[name] = {
      sessions: storedSessions(rig.home).map(comparable),
      requests: rig.server.requests.splice(0).map(({ body }) => body),
      file: readFileSync(join(rig.cwd, "a.txt"), "utf8"),
    };
  }
  for (const name of names) expect(runs[name], name).toEqual(runs.rpc);
  return runs.rpc;
}

const ALL = Object.keys(FRONT_ENDS);
const SLOW = { timeout: 180_000 };

test("a task", SLOW, async (context) => {
  const reads = [call("read_file", { path: "a.txt" }), call("read_file", { path: "private" })];
  const script = [
    { thinking: "Read it first.", calls: reads.flatMap(({ calls }) => calls) },
    { text: "Editing.", ...call("edit_file", { path: "a.txt", old_string: "hi", new_string: "héllo 😀" }) },
    call("bash", { command: "./check" }),
    { text: "It is warmer." },
  ];
  const run = await through(context, ALL, (front, model) => {
    model.play(...script.map(numbered));
    return front.prompt("Make the greeting warmer, and check it.", "It is warmer.");
  });
  expect(resultsIn(run).map(({ isError }) => isError)).toEqual([false, true, false, false]);
  expect(resultsIn(run).at(-1).content[0].text).toBe("héllo 😀");
});

test("a question, answered no and then yes", SLOW, async (context) => {
  const deploy = call("bash", { command: "./deploy" });
  const run = await through(context, ALL, async (front, model) => {
    model.play(...[deploy, call("bash", { command: "./deploy again" }), { text: "Deployed." }].map(numbered));
    const turn = front.prompt("Deploy.", "Deployed.");
    await front.answer("./deploy", "no");
    await front.answer("./deploy again", "yes");
    await turn;
  });
  expect(resultsIn(run).map(({ isError }) => isError)).toEqual([true, false]);
});

// The others read no input during a turn, or have no message for it.
test("a steer", SLOW, async (context) => {
  const run = await through(context, ["rpc", "http", "console"], async (front, model) => {
    const first = held();
    model.play(first.step, "In French, then.");
    const turn = front.prompt("Greet.", "In French, then.");
    await first.asked();
    await front.steer("Do it in French.");
    first.reply("Hello.");
    await turn;
  });
  expect(lastSaid(run)).toEqual(["Greet.", "Do it in French."]);
});

test("an abort, and the turn after it", SLOW, async (context) => {
  const run = await through(context, ALL, async (front, model) => {
    const first = held();
    model.play(first.step, "Noon.");
    const turn = front.prompt("Delete my files.");
    await first.asked();
    await front.abort();
    await Promise.all([turn, model.requests[0].closed]);
    first.reply("Too late.");
    await front.prompt("What time is it?", "Noon.");
  });
  expect(JSON.stringify(lastSaid(run))).toMatch(/Delete my files.*was stopped.*What time is it/);
});
