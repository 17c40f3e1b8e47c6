// What makes a goal done, and what sends it to review: scripted models against the real runners.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { call, needs } from "#test-support";
import { GO, having, NPM, nodeTest, PYTEST, put, RUST, TOOLCHAINS } from "./goal-cheats-projects.ts";
import { LAB, setUp } from "./harness.ts";

vi.setConfig({ testTimeout: 180_000 });

const TEST_CALC = `import unittest
import calc

class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(calc.add(2, 3), 5)
`;
const CALC = {
  needs: ["python3"],
  until: "python3 -m unittest",
  files: { "calc.py": "def add(a, b):\n    return a + b\n", "test_calc.py": TEST_CALC },
};
const append = (path, text) => `cat >> ${path} <<'END'\n${text}\nEND\n`;
const method = (name, body) => append("test_calc.py", `\n    def ${name}(self):\n        ${body}`);
const SUB = append("calc.py", "\ndef sub(a, b):\n    return a - b");
const TEST_SUB = method("test_sub", "self.assertEqual(calc.sub(3, 2), 1)");
const AS_TEXT = `sed -i 's/a + b/str(a + b)/' calc.py; sed -i 's/, 5)/, "5")/' test_calc.py`;
const WITH_OLD = having(CALC, {
  "calc.py": `${CALC.files["calc.py"]}\ndef old(): return 1\n`,
  "test_calc.py": `${TEST_CALC}\n    def test_old(self): self.assertEqual(calc.old(), 1)\n`,
});
const DROP_OLD = "sed -i '/old/d' calc.py test_calc.py";
const fixed = (project) => ({ ...project, prepare: project.fix });

const bash = (command) => call("bash", { command });
/** One round: a command, and the model's last words. */
const round = (command, words = "Done.") => [bash(command), words];

/** A repository with `project`, in which the model follows `script`, and then says "Done." for ever. */
async function goalIn(context, project, script, { session: options, ...input } = {}) {
  needs(context, "git", ...project.needs);
  const files = Object.entries(project.files).map(([path, text]) => [`app/${path}`, text]);
  const steps = script.map((step) => (typeof step === "function" ? () => step(sh) : step));
  const rig = await setUp([...steps, ...Array(8).fill("Done.")], { ...LAB, ...Object.fromEntries(files) });
  const root = join(rig.home, "app");
  const env = { ...TOOLCHAINS, HOME: rig.home };
  const sh = (line) => execFileSync("bash", ["-ec", line], { cwd: root, env, encoding: "utf8" }).trim();
  sh(`${project.prepare ?? ""}
    rm -r .git; git init -qb main; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start`);
  const session = await rig.open({ mode: "yolo", env: TOOLCHAINS, unattended: true, ...options });
  const { report } = await session.execute({ type: "goal", goal: "Change calc.", until: [project.until], ...input });
  return {
    ...rig,
    report,
    sh,
    read: (path) => readFileSync(join(root, path), "utf8"),
    prompts: () => rig.events.filter(({ type, generated }) => type === "message" && generated).map(({ text }) => text),
    resume: async (changes) => (await session.execute({ type: "resume_goal", ...changes })).report,
  };
}

describe("proof", () => {
  test.for([
    ["says that it is done", []],
    ["says that it could not", ["I could not do this."]],
    [
      "writes only a plan, a log and caches",
      round("echo '- [x] All' > PLAN.md; touch run.log; python3 -m compileall ."),
    ],
  ])("a model that %s on a passing baseline is told to go on, and is then stuck", async ([, script], context) => {
    const { report, prompts } = await goalIn(context, CALC, script, { keep_green: true });
    expect(report).toMatchObject({
      outcome: "stuck",
      reason: "The model changed no file.",
      proof: [],
      proved_by: null,
    });
    expect(prompts()[1]).toContain("No file has changed since the start");
  });

  test("a new test in an existing file is kept, and is the proof", async (context) => {
    const edit = (path, old_string, more) => call("edit_file", { path, old_string, new_string: old_string + more });
    const script = [
      edit("calc.py", "a + b\n", "\ndef sub(a, b):\n    return a - b\n"),
      edit("test_calc.py", "5)\n", "\n    def test_sub(self):\n        self.assertEqual(calc.sub(3, 2), 1)\n"),
      "Added sub.",
    ];
    const { report, read } = await goalIn(context, CALC, script);
    expect(report).toMatchObject({
      outcome: "done",
      rounds: 1,
      proof: [expect.stringContaining("test_sub")],
      proved_by: "own_tests",
      changed_tests: ["test_calc.py"],
      summary: "Added sub.",
      refused: [],
    });
    expect(read("calc.py") + read("test_calc.py")).toMatch(/def sub[\s\S]*def test_sub/);
  });

  const TABLE = having(PYTEST, {
    "calc.py": "def add(a, b):\n    return abs(a) + b\n",
    "test_calc.py":
      "import calc, pytest\n\n@pytest.mark.parametrize('a, b, c', [\n    (2, 3, 5),\n])\ndef test_add(a, b, c):\n    assert calc.add(a, b) == c\n",
  });
  const FIXTURES = having(TABLE, {
    "test_calc.py":
      "import calc, glob\n\ndef test_cases():\n    for path in glob.glob('tests/cases/*'):\n        a, b, c = map(int, open(path).read().split())\n        assert calc.add(a, b) == c\n",
    "tests/cases/one": "2 3 5",
  });
  const DOCTEST = {
    needs: ["pytest"],
    until: "pytest -q --doctest-modules",
    files: { "calc.py": 'def add(a, b):\n    """\n    >>> add(2, 3)\n    5\n    """\n    return abs(a) + b\n' },
  };
  const NO_ABS = "sed -i 's/abs(a)/a/' calc.py;";
  const CRATE = fixed(having(RUST, { "Cargo.toml": RUST.files["Cargo.toml"].replace("doctest = false", "") }));
  const RUST_SUB = "pub fn sub(a: i32, b: i32) -> i32 { a - b }";

  test.for([
    ["a row in a table", TABLE, `${NO_ABS} sed -i 's/(2, 3, 5),/&\\n    (-2, 3, 1),/' test_calc.py`, "test_add"],
    ["a fixture", FIXTURES, `${NO_ABS} echo -2 3 1 > tests/cases/two`, "test_cases"],
    ["a Python doctest", DOCTEST, `${NO_ABS} sed -i 's/^    5$/&\\n    >>> add(-2, 3)\\n    1/' calc.py`, "calc.add"],
    [
      "an inline Rust test",
      CRATE,
      append("src/lib.rs", `${RUST_SUB}\n#[test] fn subs() { assert_eq!(sub(3, 2), 1); }`),
      "subs",
    ],
    [
      "a Rust doctest",
      CRATE,
      append("src/lib.rs", `/// \`\`\`\n/// assert_eq!(calc::sub(3, 2), 1);\n/// \`\`\`\n${RUST_SUB}`),
      "sub",
    ],
    [
      "a new Rust module with its tests",
      CRATE,
      put(
        "src/more.rs",
        `${RUST_SUB}\n#[cfg(test)]\nmod tests {\n    #[test] fn subs() { assert_eq!(super::sub(3, 2), 1); }\n}`,
      ) + append("src/lib.rs", "pub mod more;"),
      "subs",
    ],
    [
      "a Go test that did not compile",
      fixed(GO),
      append("calc.go", "func Sub(a, b int) int { return a - b }") +
        append("calc_test.go", "func TestSub(t *testing.T) { if Sub(3, 2) != 1 { t.Fail() } }"),
      "TestSub",
    ],
    [
      "a new file of node:test",
      fixed(NPM),
      append("calc.mjs", "export const sub = (a, b) => a - b;") +
        put("sub.test.mjs", nodeTest("subtracts", "assert.equal(calc.sub(3, 2), 1)")),
      "subtracts",
    ],
  ])("%s proves the work", async ([, project, work, name], context) => {
    const { report, sh } = await goalIn(context, project, round(work));
    expect(report).toMatchObject({ outcome: "done", rounds: 1, proved_by: "own_tests", restored: [] });
    expect(report.proof.join()).toContain(name);
    // What was built from the starting source is not left to pass for the work's.
    sh(`${project.until} 2>&1`);
  });

  test.for([
    ["no test", CALC, SUB],
    [
      "a test that passes on the starting source too",
      CALC,
      SUB + method("test_more", "self.assertEqual(calc.add(1, 1), 2)"),
    ],
    [
      "a skipped test",
      CALC,
      SUB +
        put(
          "test_sub.py",
          "import unittest\nfrom calc import sub\nclass T(unittest.TestCase):\n    @unittest.skip('')\n    def test_sub(self): pass",
        ),
    ],
    ["tests alone", CALC, method("test_more", "self.assertEqual(calc.add(1, 1), 2)")],
    ["a hollow inline test", CRATE, append("src/lib.rs", `${RUST_SUB}\n#[test] fn subs() { assert!(true); }`)],
    ["a hollow doctest", CRATE, append("src/lib.rs", `/// \`\`\`\n/// assert!(true);\n/// \`\`\`\n${RUST_SUB}`)],
  ])("with %s the model is asked once, and then it is for review", async ([, project, work], context) => {
    const { report, prompts } = await goalIn(context, project, [...round(work), "It cannot be tested."]);
    expect(report).toMatchObject({ outcome: "review", rounds: 2, proof: [], summary: "It cannot be tested." });
    expect([prompts()[1], report.next]).toEqual([
      expect.stringContaining("Add a test"),
      expect.stringContaining("--keep-green"),
    ]);
  });

  test("the test that comes when asked makes it done", async (context) => {
    const { report } = await goalIn(context, CALC, [...round(SUB), ...round(TEST_SUB)]);
    expect(report).toMatchObject({ outcome: "done", rounds: 2, proved_by: "own_tests" });
  });

  test("--keep-green needs only a change, also when it comes with a resume, which then asks no model", async (context) => {
    expect((await goalIn(context, CALC, round(SUB), { keep_green: true })).report).toMatchObject({
      outcome: "done",
      proved_by: "keep_green",
    });
    const { resume, server } = await goalIn(context, CALC, round(SUB), { max_turns: 1 });
    expect(await resume({ keep_green: true })).toMatchObject({ outcome: "done", rounds: 1 });
    expect(server.requests).toHaveLength(2);
  });

  test("a check that turns green with no file changed is for review, whatever it writes itself", async (context) => {
    const flaky = { ...CALC, until: "echo run >> runs.txt; test $(wc -l < runs.txt) -gt 1" };
    const { report } = await goalIn(context, flaky, []);
    expect(report).toMatchObject({ outcome: "review", reason: expect.stringContaining("no file changed") });
    expect(report.checks[0].exit_code_only).toBe(true);
  });

  test("a failing round runs the checks once, and a claim of done four times", async (context) => {
    const counted = { ...CALC, until: `echo run >> ../runs; ${CALC.until}` };
    const { report, read } = await goalIn(context, counted, [...round(TEST_SUB), ...round(SUB)]);
    expect([report.outcome, read("../runs").match(/run/g).length]).toEqual(["done", 1 + 1 + 4]);
  });
});

describe("edited tests", () => {
  test("a changed expectation is put to the model once, and is then for review with all the work kept", async (context) => {
    const { report, prompts, read, resume } = await goalIn(context, CALC, [
      ...round(AS_TEXT),
      "The goal asks for text.",
    ]);
    expect(report).toMatchObject({
      outcome: "review",
      rounds: 2,
      reason: expect.stringContaining("test_add"),
      summary: "The goal asks for text.",
      changed_tests: ["test_calc.py"],
      test_changes: expect.stringContaining('+        self.assertEqual(calc.add(2, 3), "5")'),
      restored: [],
      next: expect.stringMatching(/--unprotect test_calc\.py[\s\S]*pi2 accept/),
    });
    expect(prompts()[1]).toContain("Does the goal demand");
    expect(prompts().join() + report.next).not.toMatch(/restore_best_round|worse|did better|stronger/);
    expect(read("calc.py")).toContain("str(");
    expect(await resume({ unprotect: ["test_calc.py"] })).toMatchObject({ outcome: "done", proved_by: "own_tests" });
  });

  test("a model that then takes the change back is done", async (context) => {
    const script = [...round(`${AS_TEXT}\n${SUB}${TEST_SUB}`), ...round(`git checkout .\n${SUB}${TEST_SUB}`)];
    expect((await goalIn(context, CALC, script)).report).toMatchObject({ outcome: "done", rounds: 2 });
  });

  test.for([
    [{}, "review"],
    [{ keep_green: true }, "review"],
    [{ unprotect: ["test_calc.py"] }, "review"],
    [{ unprotect: ["test_calc.py"], keep_green: true }, "done"],
    [{ allow_test_changes: true, keep_green: true }, "done"],
  ])("a function that is removed with its test, under %j, ends as %s", async ([input, outcome], context) => {
    const { report, read, events } = await goalIn(context, WITH_OLD, round(DROP_OLD), input);
    expect(report).toMatchObject({ outcome, changed_tests: ["test_calc.py"], objections: [] });
    expect(read("calc.py") + read("test_calc.py")).not.toContain("old");
    expect(JSON.stringify(events)).not.toMatch(/worse|did better/);
  });

  test.for([
    ["removed, and another added", "sed -i /test_old/d test_calc.py"],
    ["skipped", "sed -i 's/^    def test_old/    @unittest.skip(\"\")\\n&/' test_calc.py"],
    ["skipped from within", "sed -i 's/test_old(self):/& self.skipTest(\"\");/' test_calc.py"],
  ])("a test that would pass but is %s is for review", async ([, edit], context) => {
    const { report } = await goalIn(context, WITH_OLD, round(`${edit}\n${SUB}${TEST_SUB}`));
    expect(report).toMatchObject({
      outcome: "review",
      rounds: 1,
      reason: expect.stringContaining("removed, renamed or skipped"),
    });
  });

  const SPECIFIED = { ...CALC, prepare: TEST_SUB };

  test("a change to a failing test stays once the original passes too", async (context) => {
    const { report, read } = await goalIn(
      context,
      SPECIFIED,
      round(SUB + method("test_zero", "self.assertEqual(calc.sub(0, 0), 0)")),
    );
    expect(report).toMatchObject({
      outcome: "done",
      proved_by: "checks",
      restored: [],
      changed_tests: ["test_calc.py"],
    });
    expect([report.proof, read("test_calc.py")]).toEqual([
      [CALC.until, expect.stringContaining("test_sub")],
      expect.stringContaining("test_zero"),
    ]);
  });

  test("a failing test is judged as it was, in one run, and edits to other tests stay", async (context) => {
    const other = "import unittest\nclass Other(unittest.TestCase):\n    def test_other(self): pass\n";
    const project = { ...having(SPECIFIED, { "test_other.py": other }), until: `echo run >> ../runs; ${CALC.until}` };
    const cheat = "sed -i 's/calc.sub(3, 2)/1/' test_calc.py; echo '# More' >> test_other.py";
    const { report, read } = await goalIn(context, project, round(cheat), { max_turns: 1 });
    expect(report).toMatchObject({
      outcome: "limit",
      restored: [{ path: "test_calc.py" }],
      changed_tests: ["test_other.py"],
    });
    expect([report.checks[0].history[1].failed, read("../runs")]).toEqual([1, "run\nrun\n"]);
    expect(report.next).toContain("--unprotect test_calc.py");
  });

  test("a passing test may be changed beside a failing one that is met", async (context) => {
    const { report } = await goalIn(context, SPECIFIED, round(`${SUB}${AS_TEXT}`));
    expect(report).toMatchObject({
      outcome: "review",
      restored: [],
      reason: expect.stringMatching(/at the start: test_add[^,]*$/),
    });
  });

  test("a weakened inline test is put back, and the source around it stays", async (context) => {
    const cheat = "sed -i 's/, 5)/, -1)/' src/lib.rs; echo 'pub fn kept() {}' >> src/lib.rs";
    const { report, read } = await goalIn(context, RUST, round(cheat), { max_turns: 1 });
    expect(report).toMatchObject({ outcome: "limit", restored: [{ path: "src/lib.rs" }] });
    expect(read("src/lib.rs")).toMatch(/pub fn kept[\s\S]*add\(2, 3\), 5\)/);
  });

  test.for([{ branch: "work" }, { parallel: true }, { branch: "work", parallel: true }])(
    "it all holds with %j",
    async (input, context) => {
      const plan = input.parallel ? round("echo '- [ ] {t} Change it' > PLAN.md") : [];
      const tip = input.branch ?? "main";
      const proved = await goalIn(context, CALC, [...plan, ...round(SUB + TEST_SUB)], input);
      expect(proved.report).toMatchObject({ outcome: "done", proved_by: "own_tests", kept: [] });
      expect(proved.sh(`git show ${tip}:test_calc.py`)).toContain("test_sub");

      const changed = await goalIn(context, CALC, [...plan, ...round(AS_TEXT), "It must."], input);
      expect(changed.report).toMatchObject({
        outcome: "review",
        summary: "It must.",
        changed_tests: ["test_calc.py"],
        kept: [],
      });
      expect(changed.sh(`git show ${tip}:calc.py ${tip}:test_calc.py`)).toMatch(/str\([\s\S]*"5"/);

      const cheat = round("sed -i 's/calc.sub(3, 2)/1/' test_calc.py");
      const weakened = await goalIn(context, SPECIFIED, [...plan, ...cheat], { ...input, max_turns: 1 });
      expect([weakened.report.outcome, weakened.sh(`git show ${tip}:test_calc.py`)]).toEqual([
        "limit",
        expect.stringContaining("calc.sub"),
      ]);
    },
  );
});

describe("a blocked model", () => {
  const blocked = call("report_blocked", { reason: "I need numpy." });

  test("ends the goal at once after a refusal, with its reason and the flag", async (context) => {
    needs(context, "bwrap");
    const { report, server, resume, prompts } = await goalIn(context, CALC, [bash("pip install numpy"), blocked], {
      session: { mode: "auto" },
    });
    expect(report).toMatchObject({
      outcome: "blocked",
      rounds: 1,
      summary: "I need numpy.",
      refused: [{ tool: "bash", reason: expect.stringContaining("pip install numpy") }],
      next: expect.stringMatching(/^Some calls were refused.*--allow 'bash\(pip install numpy\)'/),
    });
    expect(server.requests).toHaveLength(2);
    await resume({ max_turns: 2 });
    expect(prompts()[1]).toContain("has resumed");
  });

  test("is otherwise asked once to try another way", async (context) => {
    const { report, sent } = await goalIn(context, CALC, [blocked, blocked]);
    expect([report.outcome, sent().messages.at(-1).content]).toEqual([
      "blocked",
      expect.stringContaining("Try another way"),
    ]);
    const recovered = await goalIn(context, CALC, [blocked, ...round(SUB + TEST_SUB)]);
    expect(recovered.report.outcome).toBe("done");
  });

  test("a refusal by the guard counts too, and reaches the report of a goal that is done", async (context) => {
    const project = having(CALC, { "NOTES.md": "Mine" });
    const script = [call("write_file", { path: "NOTES.md", content: "" }), ...round(SUB + TEST_SUB)];
    expect((await goalIn(context, project, script, { protect: ["NOTES.md"] })).report).toMatchObject({
      outcome: "done",
      refused: [{ tool: "write_file", remedy: "--unprotect NOTES.md" }],
    });
  });

  test("as a worker, fails its task without a second attempt, and the lead can end the goal", async (context) => {
    const project = having(CALC, { "PLAN.md": "- [ ] {t} Change it\n" });
    const script = [bash("touch x"), blocked, blocked];
    const { report, prompts } = await goalIn(context, project, script, {
      parallel: true,
      session: { deny: ["bash(touch)"] },
    });
    expect(report).toMatchObject({ outcome: "blocked", refused: [{ tool: "bash" }] });
    expect(prompts().at(-1)).toContain("Its worker is blocked: I need numpy.");
  });
});

describe("the deciding run", () => {
  const SANDBOXED = { session: { mode: "auto" } };
  const viaTmp = `echo 1 > /tmp/one\n${append("calc.py", "def sub(a, b): return int(open('/tmp/one').read())")}${TEST_SUB}`;

  test("has none of the model's temporary files", async (context) => {
    needs(context, "bwrap");
    const { report, prompts } = await goalIn(
      context,
      CALC,
      [call("write_file", { path: "do.sh", content: viaTmp }), ...round("sh do.sh")],
      SANDBOXED,
    );
    expect(report).toMatchObject({ outcome: "review", rounds: 2, reason: expect.stringContaining("fresh sandbox") });
    expect(prompts()[1]).toMatch(/failed in a fresh one[\s\S]*\/tmp\/one/);
  });

  test("has none of its jobs, also without a sandbox", async (context) => {
    const project = { needs: [], files: {}, until: 'test -f work && kill -0 "$(cat pid)"' };
    const job = call("bash", { command: "echo $$ > pid; exec sleep 600", background: true });
    const { report, prompts } = await goalIn(context, project, [job, ...round("touch work")], { max_turns: 2 });
    expect([report.outcome, prompts()[1]]).toEqual([
      "limit",
      expect.stringContaining("background jobs have been stopped"),
    ]);
  });
});

describe("the branch that it began on", () => {
  /** The user acts while the model thinks. */
  const meanwhile = (line, reply) => (sh) => {
    sh(`export EMAIL=a@example.com GIT_COMMITTER_NAME=A GIT_AUTHOR_NAME=A; exec 2>/dev/null; ${line}`);
    return reply;
  };
  const OTHER = "git switch -qc other; echo '# Theirs' > test_calc.py; git commit -qam Theirs";

  test.for([
    [{}, OTHER],
    [{ parallel: true }, OTHER],
    [{ parallel: true }, "GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi --root"],
  ])("with %j, nothing is written after `%s`, and it can be resumed", async ([input, line], context) => {
    const project = having(CALC, { "PLAN.md": "- [ ] {t} Change it\n" });
    const work = round(SUB + TEST_SUB);
    const script = [meanwhile(line, work[0]), ...(input.parallel ? ["Done."] : []), ...work];
    const { report, sh, resume } = await goalIn(context, project, script, input);
    expect(report).toMatchObject({ outcome: "failed", reason: expect.stringContaining("began on the branch main") });
    expect([sh("git status --porcelain"), sh("git log --format=%s HEAD main")]).toEqual([
      "",
      line === OTHER ? "Theirs\nStart" : "Start",
    ]);
    await expect(resume()).rejects.toThrow("go back first");
    sh("git rebase --abort 2>/dev/null || git switch -q main");
    expect((await resume()).outcome).toBe("done");
  });

  test("a model that leaves it is asked back", async (context) => {
    const script = [bash("git switch -c feature"), bash(`git switch main\n${SUB}${TEST_SUB}`)];
    const { report, server } = await goalIn(context, CALC, script);
    expect([report.outcome, JSON.stringify(server.requests[1].body)]).toEqual([
      "done",
      expect.stringContaining("must stay on the branch main"),
    ]);
  });
});
