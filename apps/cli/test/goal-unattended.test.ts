// A goal that is left alone: its terminal closes, the disk fills, it is killed, and its user comes back to it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { APPROVE, call, isReviewer, needs } from "#test-support";
import { launch, MAIN, setUp } from "./harness.ts";

beforeEach((context) => needs(context, "bash", "git", "python3"));

const CALC = "def add(a, b): return a + b\n";
const TEST = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_add(self): assert calc.add(1, 2) == 3\n";
const FILES = { "app/calc.py": CALC, "app/test_calc.py": TEST };
const SUB = "def sub(a, b): return a - b\n";
const TEST_SUB = "    def test_sub(self): assert calc.sub(3, 2) == 1\n";
const bash = (command) => call("bash", { command });
const addSub = bash(`printf '${SUB}' >> calc.py`);
const addBoth = bash(`printf '${SUB}' >> calc.py; printf '${TEST_SUB}' >> test_calc.py`);
const done = (request) => (isReviewer(request) ? APPROVE : "Done.");
const GOAL = ["--goal", "Add sub.", "--until", "python3 -m unittest", "--mode", "yolo"];
const ENDING = ["--report", "../report.json", "--on-finish", 'echo "$1" > ../finished'];
const quoted = (words) => words.map((word) => `'${word}'`).join(" ");
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 20 });
const read = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), "utf8") : "");

function logOf(home) {
  const logs = join(home, ".local/share/pi2/logs");
  const name = existsSync(logs) && readdirSync(logs).find((name) => name.startsWith("goal-"));
  return name ? read(logs, name) : "";
}

test.for([
  ["a hangup", (child) => child.kill("SIGHUP")],
  ["a closed stdout and stderr", (child) => [child.stdout, child.stderr].map((stream) => stream.destroy())],
])("a goal outlasts %s, and logs to a file", async ([, leave]) => {
  const step = () => leave(running.child) && addBoth;
  const { pi2, home } = await setUp([step, "Done.", APPROVE], FILES);
  const running = pi2([...GOAL, ...ENDING]);
  expect((await running).code).toBe(0);
  expect([read(home, "finished"), logOf(home)]).toEqual(["done\n", expect.stringContaining("Done after 1 round")]);
});

test.for([
  ["on the command line", quoted(GOAL), ""],
  ["in a conversation", "--mode yolo", "/goal Add sub.\npython3 -m unittest\n"],
])("a goal %s goes on when its terminal closes", async ([, args, typed], context) => {
  needs(context, "script");
  const close = async () => {
    terminal.child.kill("SIGKILL");
    await until(() => logOf(home));
    return addBoth;
  };
  const { onTerminal, home, cwd } = await setUp([close, "Done.", APPROVE], FILES);
  const terminal = onTerminal(args);
  for (const line of typed.split(/(?<=\n)/).filter(Boolean)) {
    await terminal.prints("stdout", line.startsWith("/") ? ">" : "unittest");
    terminal.child.stdin.write(line);
  }
  await until(() => logOf(home).includes("Done after 1 round"));
  expect(read(cwd, "calc.py")).toBe(CALC + SUB);
});

test("on a full disk a goal fails in order, and can be resumed", async (context) => {
  needs(context, "bwrap");
  const fill = bash(`${addBoth.calls[0].input.command}; cat /dev/zero > ../filler; true`);
  const { server, home, env } = await setUp([fill, ...Array(7).fill(done)], FILES);
  const disk = join(home, "disk");
  mkdirSync(disk);
  const pi2 = `'${process.execPath}' '${MAIN}' -e ${server.url}`;
  const script = `cp -r ../app '${disk}'; cd '${disk}/app'; export HOME='${disk}'
    ${pi2} ${quoted(GOAL)} --report ../report.json --on-finish 'echo "finished as $1"'; echo "exit $?"
    grep '"outcome"' ../report.json; rm ../filler; ${pi2} resume --mode yolo; echo "exit $?"`;
  const small = ["--dev-bind", "/", "/", "--size", String(8 << 20), "--tmpfs", disk];
  const ended = await launch("bwrap", [...small, "bash", "-c", `exec 2>&1; ${script}`], {
    cwd: join(home, "app"),
    env,
  });
  expect(ended.stdout).toMatch(
    /Failed after.* The disk is full[\s\S]*exit 1\n +"outcome": "failed"[\s\S]*Done after[\s\S]*exit 0/,
  );
  expect(ended.stdout).toContain("finished as failed");
});

// The first run is the baseline, and the second the round's own.
test.for([
  ["the original tests", 3],
  ["the starting source", 4],
])("a kill during the run on %s leaves the work whole", async ([, run]) => {
  const { pi2, bare, cwd, home } = await setUp([addBoth, "Done.", "Done.", APPROVE], FILES);
  const check = `echo >> ../runs; if [ $(wc -l < ../runs) = ${run} ]; then touch ../waiting; sleep 5; fi; python3 -m unittest`;
  const running = pi2(["--goal", "Add sub.", "--until", check, "--mode", "yolo"]);
  await until(() => existsSync(join(home, "waiting")));
  const files = () => read(cwd, "calc.py") + read(cwd, "test_calc.py");
  expect(files()).toBe(run === 3 ? CALC + SUB + TEST : CALC + TEST + TEST_SUB);
  running.child.kill("SIGKILL");
  await until(() => files() === CALC + SUB + TEST + TEST_SUB);
  expect((await bare(["resume", "--mode", "yolo"])).code).toBe(0);
});

test("any goal can be accepted or resumed by its id", async () => {
  const blocked = call("report_blocked", { reason: "Which way round?" });
  const { pi2, bare, home } = await setUp([blocked, blocked, addSub, "No test can show it.", "Truly."], FILES);
  const idOf = async (code) => {
    const ended = await pi2([...GOAL, ...ENDING]);
    expect(ended.code, ended.stderr).toBe(code);
    return { ...ended, id: JSON.parse(read(home, "report.json")).id };
  };
  const [first, second] = [await idOf(7), await idOf(6)];
  expect(first.stdout).toMatch(new RegExp(`Which way round\\?[\\s\\S]*pi2 resume ${first.id}`));
  expect(second.stdout).toMatch(new RegExp(`--keep-green[\\s\\S]*pi2 accept ${second.id}`));

  expect(await bare(["accept", first.id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ended as blocked"),
  });
  expect(JSON.parse((await bare(["accept", "--json"])).stdout)).toMatchObject({ id: second.id, outcome: "done" });
  expect(await bare(["resume", "--mode", "yolo"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is done"),
  });
  expect((await bare(["resume", "nothing"])).stderr).toContain(`${first.id}  blocked  Add sub.`);
});

test("an earlier goal is resumed by the start of its id", async () => {
  const { pi2, bare, home } = await setUp(["Later.", "Later.", addBoth, "Done.", APPROVE], FILES);
  await pi2([...GOAL, ...ENDING, "--max-turns", "1"]);
  const { id } = JSON.parse(read(home, "report.json"));
  await pi2([...GOAL, "--max-turns", "1"]);
  const { code } = await bare(["resume", id.slice(0, 5), "--mode", "yolo", "--max-turns", "2"]);
  expect([code, JSON.parse(read(home, "report.json"))]).toMatchObject([0, { id, rounds: 2 }]);
});

test("without --until, a terminal is offered the project's test command, and a script is told it", async (context) => {
  needs(context, "script");
  const { pi2, onTerminal, server } = await setUp([addBoth, "Done.", APPROVE], FILES);
  expect(await pi2(["--goal", "Add sub."])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--until "python3 -m unittest"'),
  });
  expect(server.requests).toEqual([]);
  const terminal = onTerminal("--goal 'Add sub.' --mode yolo");
  await terminal.prints("stdout", "Work until `python3 -m unittest` passes?");
  terminal.child.stdin.write("\n");
  expect(await terminal).toMatchObject({ code: 0, stdout: expect.stringContaining("only by the model's own tests") });
});

test("a branch's commit has a whole subject, the goal, the model's summary and the proof", async () => {
  const { pi2, cwd } = await setUp([addBoth, "Added sub, with a test.", APPROVE], FILES);
  const sh = (line) => execFileSync("sh", ["-ec", line], { cwd, encoding: "utf8" });
  sh("rm -r .git; git init -q; git add .; git -c user.name=A -c user.email=a@example.com commit -qm Start");
  const goal = "add a function that subtracts one number from another, whatever their magnitudes may be";
  await pi2([...GOAL.slice(2), "--goal", goal, "--branch", "sub"]);
  expect(sh("git log -1 --format=%B sub").trim().split("\n\n")).toEqual([
    "Add a function that subtracts one number from another, whatever their…",
    `Goal: ${goal.replace("whatever ", "whatever\n")}`,
    "Added sub, with a test.",
    expect.stringMatching(/^Check: python3 -m unittest passes \(2 passed\)\nProof: .*test_sub/),
  ]);
});
