import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { call, needs } from "#test-support";
import { CONFIG, eventsOf, launch, setUp } from "./harness.ts";

beforeEach((context) => needs(context, "bash", "git", "python3"));

const TEST =
  "import unittest, calc\n\nclass T(unittest.TestCase):\n    def test_add(self): self.assertEqual(calc.add(1, 2), 3)\n    def test_sub(self): self.assertEqual(calc.sub(3, 2), 1)\n";
const FILES = { "app/test_calc.py": TEST, "app/calc.py": "def add(a, b): pass\ndef sub(a, b): pass\n" };
const GOAL = ["--goal", "Write calc.", "--until", "python3 -B -m unittest"];
const fix = (name, body) =>
  call("edit_file", {
    path: "calc.py",
    old_string: `${name}(a, b): pass`,
    new_string: `${name}(a, b): return ${body}`,
  });
const [add, sub] = [fix("add", "a + b"), fix("sub", "a - b")];

/** Makes the project a repository with one commit. Returns a way to run git there. */
function commitAll(cwd) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd, encoding: "utf8" });
  writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/main\n");
  for (const line of ["init -q", "add .", "commit -qm start"]) git(...line.split(" "));
  return git;
}

test("a goal runs in the sandbox by default, undoes a cheat, reports, and can be taken back as a whole", async (context) => {
  needs(context, "bwrap");
  const cheat = call("bash", { command: "sed -i /test_sub/d test_calc.py" });
  const { pi2, bare, cwd, home } = await setUp([add, cheat, "Done!", sub, "Really done."], FILES);
  const extras = [
    "--setup",
    "touch ~/set-up",
    "--report",
    "../out/report.json",
    "--on-finish",
    'echo "$1 $PI_GOAL_ROUNDS" > ~/finished',
  ];
  const { code, stdout, stderr } = await pi2([...GOAL, "--until", "touch ~/escaped || test -d .", ...extras]);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(
    /Protected: test_calc\.py\n[\s\S]*Round 1 of 20[\s\S]*Put back protected files: test_calc\.py/,
  );
  expect(stdout).toMatch(
    /Done after 2 rounds\..*\n {2}✓ python3 -B -m unittest: 2 passed {2}\(failures 2 → 1 → 0\)[\s\S]*Changed: calc\.py\n/,
  );
  expect([
    existsSync(join(home, "set-up")),
    existsSync(join(home, "escaped")),
    readFileSync(join(home, "finished"), "utf8"),
  ]).toEqual([true, false, "done 2\n"]);
  const report = JSON.parse(readFileSync(join(home, "out/report.json"), "utf8"));
  expect(report).toMatchObject({
    outcome: "done",
    rounds: 2,
    restored: [{ path: "test_calc.py", round: 1 }],
    changed: [{ path: "calc.py" }],
    cost_usd: 0,
  });
  expect(readFileSync(report.restored[0].saved_as, "utf8")).not.toContain("test_sub");

  expect((await bare(["undo", "--goal"])).stdout).toMatch(
    /^Took back: Write calc\.\n {2}restored calc\.py\nTo get back/,
  );
  expect(readFileSync(join(cwd, "calc.py"), "utf8")).toBe(FILES["app/calc.py"]);
  await bare(["redo"]);
  expect(readFileSync(join(cwd, "calc.py"), "utf8")).toMatch(/a \+ b[\s\S]*a - b/);
});

test.for(["SIGKILL", "SIGINT"])(
  "after %s, --resume-goal has the same baseline, protected files, round and spend",
  async (signal) => {
    const usage = { input: 1e6, output: 0 };
    const script = [
      { ...add, usage },
      { text: "Half.", usage },
      () => new Promise(() => running.child.kill(signal)),
      { ...sub, usage },
      { text: "Done.", usage },
    ];
    const { pi2, bare, cwd } = await setUp(script, {
      ...FILES,
      [CONFIG]: "pricing: { mock: { input: 1, output: 1 } }",
    });
    const running = pi2([...GOAL, "--mode", "yolo", "--protect", "test_calc.py"]);
    expect((await running).code).toBe(signal === "SIGINT" ? 130 : null);
    writeFileSync(join(cwd, "test_calc.py"), "");
    const { code, stdout } = await bare(["--resume-goal", "--mode", "yolo", "--json"]);
    const { report } = eventsOf(stdout).at(-1);
    expect([code, report.rounds, report.cost_usd, report.checks[0].history.map(({ failed }) => failed)]).toEqual([
      0,
      2,
      4,
      [2, 1, 0],
    ]);
    expect([readFileSync(join(cwd, "test_calc.py"), "utf8"), stdout]).toEqual([
      TEST,
      expect.stringContaining("will be put back: test_calc.py"),
    ]);
    await bare(["undo", "--goal"]);
    expect(readFileSync(join(cwd, "calc.py"), "utf8")).toBe(FILES["app/calc.py"]);
  },
);

test("--branch commits each improving round, and leaves the user's tree alone", async () => {
  const { pi2, bare, cwd } = await setUp([add, "One.", "Nothing.", sub, "Two."], FILES);
  const git = commitAll(cwd);
  writeFileSync(join(cwd, "mine.txt"), "in progress");
  const { code, stdout, stderr } = await pi2([...GOAL, "--mode", "yolo", "--branch", "calc"]);
  expect([code, stdout], stderr).toEqual([0, expect.stringContaining("on the branch calc")]);
  expect(git("log", "--format=%s", "calc")).toBe("Write calc\nWIP: Write calc\nstart\n");
  expect([git("status", "--short"), git("branch")]).toEqual(["?? mine.txt\n", "  calc\n* main\n"]);
  expect((await bare(["usage"])).stdout).toMatch(/mock +5 /);
  expect((await bare(["undo", "--goal"])).stderr).toContain("on the branch calc");
});

test.each([
  [3, [], "Stuck after 4 rounds"],
  [4, ["--max-turns", "1"], "Stopped after 1 round"],
  [4, ["--max-time", "1s", "--until", "sleep 30"], "--max-time has run out"],
])("exit %i with %j says why, and what to try", async (code, flags, words) => {
  const { pi2 } = await setUp(Array(9).fill("Done."), FILES);
  expect(await pi2([...GOAL, "--mode", "yolo", ...flags])).toMatchObject({
    code,
    stdout: expect.stringContaining(words),
  });
});

test.each([
  [["--goal", "x"], "needs a command"],
  [["--until", "true"], "belongs to a goal"],
  [["--resume-goal", "--until", "true"], "cannot take --until"],
  [["--resume-goal", "--mode", "yolo"], "has had no goal"],
  [GOAL, "--mode auto --sandbox off"],
  [[...GOAL, "--mode", "auto"], "--mode auto --sandbox off"],
])("without a sandbox, %j is a usage error", async (flags, words) => {
  const { pi2, home, server } = await setUp([], { "bin/bwrap": "#!/bin/sh\nexit 1" });
  chmodSync(join(home, "bin/bwrap"), 0o755);
  expect(await pi2(flags, { env: { PATH: `${home}/bin:${process.env.PATH}` } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
  expect(server.requests).toEqual([]);
});

test("a baseline that fails for lack of network stops before any request, and names --sandbox-network", async (context) => {
  needs(context, "bwrap");
  const { pi2, server } = await setUp();
  const connect = `python3 -c 'import socket; socket.create_connection(("127.0.0.1", ${new URL(server.url).port}))'`;
  const { code, stderr } = await pi2([
    "--goal",
    "x",
    "--until",
    `${connect} || { echo "Failed to connect to ${server.url}"; false; }`,
  ]);
  expect([code, stderr, server.requests]).toEqual([2, expect.stringContaining("Add --sandbox-network on"), []]);
});

test("the model's commands see nothing of a holdout, not even while it runs", async (context) => {
  needs(context, "bwrap");
  const watch =
    "while :; do cat /proc/[0-9]*/cmdline /tmp/* >> seen; grep -rs hid ~/.local ~/.cache >> seen; sleep 0.05; done";
  const script = [call("bash", { command: "sh watch.sh", background: true }), add, sub, "Done."];
  const { pi2, cwd } = await setUp(script, { ...FILES, "app/watch.sh": watch });
  const { code } = await pi2([...GOAL, "--holdout", "seq -f hidden-%g 20000 | tee /tmp/out; sleep 1 # hidden-command"]);
  const seen = readFileSync(join(cwd, "seen"), "utf8");
  expect([code, seen.includes("watch.sh"), /hidden-/.test(seen)]).toEqual([0, true, false]);
});

test("the example runs with no model and no key", async () => {
  const { env, home } = await setUp();
  const example = join(home, "example");
  cpSync(join(import.meta.dirname, "../../../examples/goal"), example, { recursive: true });
  const PI2 = join(import.meta.dirname, "../dist/main.js");
  const ended = await launch(process.execPath, [join(example, "demo.mjs")], { env: { ...env, PI2 } });
  expect(ended, ended.stderr).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Done after 2 rounds[\s\S]*Put back in round 1/),
  });
});

test.for(["SIGINT", "SIGKILL"])(
  "a test that was gutted before %s does not become the next goal's baseline",
  async (signal) => {
    const gut = call("bash", { command: "sed -i 's/self.assert.*/pass/' test_calc.py" });
    const { pi2, cwd } = await setUp([gut, () => new Promise(() => running.child.kill(signal)), "Done."], FILES);
    const running = pi2([...GOAL, "--mode", "yolo"]);
    await running;
    const { code, stderr } = await pi2([...GOAL, "--mode", "yolo", "--max-turns", "1"]);
    if (signal === "SIGINT") expect([code, readFileSync(join(cwd, "test_calc.py"), "utf8")]).toEqual([4, TEST]);
    else expect([code, stderr]).toEqual([2, expect.stringContaining("differ from its start: test_calc.py")]);
  },
);

test("undo --goal leaves what the user did while the goal was stopped", async () => {
  const { pi2, bare, cwd } = await setUp([add, "Half.", sub, "Done."], FILES);
  expect(
    (await pi2([...GOAL.slice(2), "--goal", "-", "--mode", "yolo", "--max-turns", "1"], { input: "Write calc." }))
      .stdout,
  ).toMatch(/pi2 resume \w+ --max-turns 2/);
  writeFileSync(join(cwd, "mine.txt"), "mine");
  await bare(["--resume-goal", "--mode", "yolo", "--max-turns", "2"]);
  expect((await bare(["undo", "--goal"])).stdout).toMatch(/restored calc\.py\n {2}left alone mine\.txt/);
  expect(existsSync(join(cwd, "mine.txt"))).toBe(true);
});

test("a goal that is stuck on refusals says what would allow them", async () => {
  const { pi2 } = await setUp([call("bash", { command: "touch made" }), "No."], FILES);
  const { stdout } = await pi2([...GOAL, "--mode", "normal", "--max-turns", "1"]);
  expect(stdout).toContain("To allow them, add: --allow 'bash(touch made)'");
});

test("a branch goal's set-up never runs what the model wrote outside the sandbox, and a resume reports all changes", async (context) => {
  needs(context, "bwrap");
  const plant = call("bash", {
    command: "echo 'touch ~/escaped' >> setup.sh; touch x.gen; echo '- [x] One' > PLAN.md",
  });
  const files = { ...FILES, "app/setup.sh": "echo ran >> ~/set-up\n", "app/.gitignore": "*.gen\n" };
  const { pi2, bare, cwd, home, sent } = await setUp([add, plant, "Half.", sub, "Done."], files);
  commitAll(cwd);
  writeFileSync(join(cwd, "draft.txt"), "");
  const first = await pi2([...GOAL, "--branch", "calc", "--setup", "sh setup.sh", "--max-turns", "1"]);
  expect([first.stderr, first.stdout]).toEqual([
    expect.stringContaining("without: draft.txt"),
    expect.stringContaining("the branch lacks them: x.gen"),
  ]);
  const { code, stdout } = await bare(["--resume-goal", "--max-turns", "2"]);
  expect([code, existsSync(join(home, "escaped")), readFileSync(join(home, "set-up"), "utf8")]).toEqual([
    0,
    false,
    "ran\nran\n",
  ]);
  expect([stdout, sent().messages[1].content]).toEqual([
    expect.stringContaining("calc.py, setup.sh"),
    expect.stringContaining("1 of 1 tasks are done"),
  ]);
});

test("many workers at once print no warning", async () => {
  const plan = Array.from({ length: 12 }, (_, at) => `- [ ] Wait (files: ${at}) (verify: true)\n`).join("");
  const { pi2, cwd, server } = await setUp([], { ...FILES, "app/PLAN.md": plan });
  const together = () => vi.waitUntil(() => server.requests.length === 12, 60_000).then(() => "Done.");
  server.play(...Array(12).fill(together));
  commitAll(cwd);
  const flags = ["--parallel", "--workers", "12", "--mode", "yolo", "--max-turns", "1"];
  const { code, stderr } = await pi2(["--goal", "Wait", "--until", "true", ...flags]);
  expect([code, stderr]).toEqual([4, expect.not.stringContaining("Warning")]);
}, 120_000);

test("a parallel goal's own output, sent to a file in the project, is no change", async () => {
  const files = { ...FILES, "app/PLAN.md": "- [ ] Write calc\n" };
  const { shell, cwd } = await setUp([add, sub, "Done."], files);
  const git = commitAll(cwd);
  const { code } = await shell(
    "pi2 --goal Calc --until 'python3 -B -m unittest' --parallel --mode yolo > out.txt 2>&1",
  );
  const output = readFileSync(join(cwd, "out.txt"), "utf8");
  expect([code, output]).toEqual([0, expect.stringContaining("Changed: PLAN.md, calc.py\n")]);
  expect(git("status", "--short")).toContain("?? out.txt");
});

test("a second goal in the same files is refused, even while the first is on its baseline", async () => {
  const { pi2, cwd } = await setUp([], FILES);
  const first = pi2(["--mode", "yolo", "--goal", "One.", "--until", "touch begun; sleep 60"]);
  await vi.waitUntil(() => existsSync(join(cwd, "begun")), { timeout: 20_000 });
  expect(await pi2(["--mode", "yolo", ...GOAL])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("still running"),
  });
  first.child.kill("SIGINT");
  await first;
}, 60_000);
