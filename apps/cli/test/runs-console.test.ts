// Runs from a person's side: on real pseudo-terminals, which come and go.
import { readFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { fc, needs } from "#test-support";
import { CTRL_C, CTRL_D, expectRestored, LISTENING } from "./console-harness.ts";
import { eventsOf, MAIN } from "./harness.ts";
import { bash, GOAL, gate, until, withRuns } from "./runs-harness.ts";

beforeEach((context) => needs(context, "git", "bash"));

const says = (text, command = "true") => ({ ...bash(command), text });
const count = (text, part) => text.split(part).length - 1;
const quoted = (words) => words.map((word) => `'${word}'`).join(" ");

/** An interactive shell with job control, in which `pi2` is the command. */
async function shellIn({ start, server }) {
  const shell = start("bash", ["--norc", "-i"], { env: { PS1: "ready$ " } });
  shell.type(`alias pi2="'${process.execPath}' '${MAIN}' -e ${server.url} -m mock"; clear\r`);
  await shell.until((screen) => screen.trim() === "ready$");
  return shell;
}

test("two consoles show the history and the question, one answers, and the other goes on talking", async () => {
  const place = await withRuns([says("First I look.", "echo x >> ran"), "It ran.", "You are welcome."]);
  const id = await place.detach(["--mode", "strict", "-p", "Run it."]);
  await place.becomes("waiting");
  const consoles = [place.bare(["attach"]), place.bare(["attach", id])];
  for (const each of consoles)
    expect(await each.shows(LISTENING)).toMatch(
      /Run it\.[\s\S]*First I look\.[\s\S]*Allow running a command\?[\s\S]*strict/,
    );
  consoles[0].type("y");
  for (const each of consoles) expect(await each.shows("It ran.")).not.toContain("Allow running a command?");
  expect([place.read("ran"), (await place.cli(["wait"])).code]).toEqual(["x\n", 0]);

  await consoles[1].send("/mode yolo", "yolo");
  await consoles[0].shows("yolo");
  consoles[0].type("/detach\r");
  expect((await consoles[0].exited).exitCode).toBe(0);
  expectRestored(consoles[0]);
  await consoles[1].send("Thanks.", "You are welcome.");
  consoles[1].type(CTRL_D);
  await place.leavesNothing();

  const later = place.bare(["attach"]);
  expect(await later.shows("You are welcome.")).toContain(`Run ${id}: done`);
});

test("/detach gives the shell back at once, and the running command, the question and the turn go on", async () => {
  const slow = says("Working.", "touch began; until [ -e go ]; do sleep 0.05; done; echo x >> ran");
  const place = await withRuns([slow, bash("echo y >> ran"), "Finished."]);
  const shell = await shellIn(place);
  shell.type("pi2 --mode strict\r");
  await shell.shows("trunk");
  shell.type("Do it.\r");
  await shell.shows(LISTENING);
  shell.type("y");
  await until(() => place.read("began") === "");
  shell.type("/detach\r");
  await shell.shows(/pi2 attach \w{8}[\s\S]*ready\$/);
  shell.type("touch go; pi2 attach\r");
  await shell.shows(/echo y[\s\S]*A letter, or/);
  shell.type("/detach\r");
  await shell.shows(/: waiting[\s\S]*ready\$/);
  await place.cli(["send", (await place.becomes("waiting")).id, "y"]);
  await place.leavesNothing();
  expect([place.read("ran"), await place.runs()]).toMatchObject(["x\ny\n", [{ state: "done", title: "Do it." }]]);
  await until(() => shell.raw().endsWith("\x07"));
});

test("a goal that goes on after /detach draws nothing on the shell's terminal", async () => {
  const place = await withRuns([bash("touch began; until [ -e go ]; do sleep 0.05; done; touch made"), "Made."]);
  const shell = await shellIn(place);
  shell.type("pi2 --mode yolo\r");
  await shell.shows("trunk");
  shell.type("/goal Make it.\r");
  await shell.shows("Which command passes");
  shell.type("\x15test -f made\r");
  await until(() => place.read("began") === "");
  shell.type("/detach\r");
  await shell.shows(/pi2 attach \w{8}[\s\S]*ready\$/);
  shell.type("touch go\r");
  await until(() => shell.raw().endsWith("\x07"));
  const since = shell.raw().slice(shell.raw().indexOf("even if your shell"));
  expect([since.includes("round 1"), since.includes("\x1b[J")]).toEqual([false, false]);
});

test("a console whose terminal is lost keeps its question open; an idle one just ends", async () => {
  const place = await withRuns([bash("touch made"), "Made."]);
  const idle = await place.open();
  idle.kill("SIGHUP");
  await idle.exited;
  const shell = await shellIn(place);
  shell.type("pi2 --mode strict\r");
  await shell.shows("trunk");
  shell.type("Make it.\r");
  await shell.shows(LISTENING);
  shell.kill("SIGKILL");
  await place.becomes("waiting");
  const again = place.bare(["attach"]);
  await again.shows(LISTENING);
  again.type("y");
  await again.shows("Made.");
  again.type(CTRL_D);
  await place.leavesNothing();
  expect([place.read("made"), await place.runs()]).toMatchObject(["", [{ state: "done" }]]);
});

test("typing steers a goal in the foreground, a second is offered a branch, and /runs attaches", async () => {
  const first = gate(bash("touch made"));
  const other = gate("Never.");
  const place = await withRuns([first, other, "Made."]);
  const goal = place.bare(["-e", place.server.url, ...GOAL]);
  await first.asked;
  goal.type("Use tabz\x7fs.");
  await goal.shows("› Use tabs.");
  goal.type("\r");
  await goal.shows("The model reads that");

  const second = place.bare(["-e", place.server.url, ...GOAL]);
  await second.shows("Another goal is working in these files. Work on the branch pi2/make-the-file");
  second.type("y\r");
  await other.asked;
  const picker = await place.open();
  picker.type("/runs\r");
  await picker.shows(/running[\s\S]*running/);
  second.type(CTRL_C);
  expect((await second.exited).exitCode).toBe(130);
  await picker.shows(/aborted[\s\S]*running/);
  picker.type("running\r");
  await picker.shows("round 1/20");
  first.release();
  await picker.shows(/\/runs[\s\S]*Run \w+: done/);
  expect((await goal.exited).exitCode).toBe(0);
  expect(JSON.stringify(place.sent().messages)).toContain("Use tabs.");
});

test.for([
  ["started in the background", " &\r", []],
  [
    "sent there with Ctrl-Z and bg",
    "\r",
    [
      ["Type to steer", "\x1a"],
      ["Stopped", "bg\r"],
    ],
  ],
])("a goal that is %s leaves the keyboard to the shell", async ([, end, steps]) => {
  const first = gate(bash("touch made"));
  const place = await withRuns([first, "Made."]);
  const shell = await shellIn(place);
  shell.type(`pi2 ${quoted(GOAL)}${end}`);
  await first.asked;
  for (const [shown, keys] of steps) await shell.shows(shown).then(() => shell.type(keys));
  shell.type("touch typed\r");
  await until(() => place.read("typed") === "");
  first.release();
  await place.becomes("done");
  await place.leavesNothing();
});

const STEPS = 8;
const victims = fc.tuple(fc.integer({ min: 1, max: STEPS - 2 }), fc.integer({ min: 0, max: 120 }));
const seed = Number(process.env.PI2_SEED ?? 21);
const points = fc.sample(victims, { seed, numRuns: 3 * Number(process.env.PI2_SEEDS ?? 1) });

test.for(points.map((point, index) => [["terminal", "client", "run"][index % 3], ...point]))(
  "killing the %s in step %i, after %i ms, loses and doubles nothing",
  async ([victim, at, delay]) => {
    const numbers = Array.from({ length: STEPS }, (_, index) => index);
    const [watched, reached] = [gate(), gate()];
    // By the conversation, so that a request which is made again gets the same reply.
    const step = async ({ body }) => {
      const done = numbers.findLast((n) => JSON.stringify(body.messages).includes(`Step ${n} begins`)) ?? -1;
      if (done === 0) await watched();
      if (done + 1 === at) void reached();
      if (done + 1 === STEPS) return "All over.";
      return { ...says(`Step ${done + 1} begins here.`, `echo ${done + 1} >> ran`), chunk: 3, delayMs: 4 };
    };
    const place = await withRuns(Array(STEPS + 3).fill(step));
    const shell = await shellIn(place);
    shell.type("pi2 --mode strict\r");
    await shell.shows("trunk");
    const answerer = (async () => {
      // Two try each question at once.
      const taken = [];
      for (let over = false; !over; ) {
        const [run] = await place.runs();
        over = run?.state === "done" || run?.state === "interrupted";
        if (run?.state !== "waiting") continue;
        const sent = await Promise.all([1, 2].map(() => place.cli(["send", run.id, "yes", "--json"])));
        taken.push(...sent.flatMap(({ stdout }) => /Answered yes: .*(echo \d)/.exec(stdout)?.[1] ?? []));
      }
      return taken;
    })();
    shell.type("Count.\r");
    await shell.shows("Allow running a command?");
    shell.type("/detach\r");
    await watched.asked;
    const [pid] = place.processes().filter((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("strict"));
    const client = place.bare(["attach"]);
    const unbroken = place.cli(["attach", "--json"]);
    await Promise.all([client.shows("Step 0 begins"), unbroken.prints("stdout", "Step 0 begins")]);
    watched.release();

    await reached.asked;
    await new Promise((resolve) => setTimeout(resolve, delay));
    process.kill({ terminal: shell.pid, client: client.pid, run: pid }[victim], "SIGKILL");
    const late = place.cli(["attach", "--json"]);
    const taken = await answerer;
    expect(taken).toEqual([...new Set(taken)]);
    const replies = async (watcher) =>
      eventsOf((await watcher).stdout).flatMap(({ type, role, text }) =>
        type === "message" && role === "assistant" ? text : [],
      );
    const all = [...numbers.map((n) => `Step ${n} begins here.`), "All over."];

    if (victim === "run") {
      await client.shows("interrupted");
      expectRestored(client);
      const seen = await replies(unbroken);
      expect(seen).toEqual(all.slice(0, seen.length));
      expect((await place.cli(["resume", "--mode", "yolo"])).code).toBe(0);
      const lines = place.read("ran").trim().split("\n");
      expect(lines).toEqual([...new Set(lines)]);
      const exported = (await place.cli(["export"])).stdout;
      expect(all.map((text) => count(exported, text))).toEqual(all.map(() => 1));
    } else {
      expect([await replies(unbroken), await replies(late)]).toEqual([all, all]);
      expect([place.read("ran"), taken.length]).toEqual([`${numbers.join("\n")}\n`, STEPS]);
      if (victim === "terminal") {
        await client.shows("All over.");
        client.type(CTRL_D);
        await client.exited;
        expect(all.map((text) => count(client.all(), text))).toEqual(all.map(() => 1));
      }
    }
    await place.leavesNothing();
  },
);
