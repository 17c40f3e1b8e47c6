// What makes a goal done: scripted models against the real runners.
import { describe, expect, test } from "vitest";
import { call } from "#test-support";
import { GO, having, NODE, NPM, nodeTest, PYTEST, put, RUST, UNITTEST } from "./goal-cheats-projects.ts";
import { append, CALC, fixed, goalIn, method, round, SUB, TEST_SUB } from "./goal-project.ts";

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
    expect(prompts()[1]).toMatch(/No file has changed since the start.*and then edit it\.$/);
    expect(prompts()[1]).not.toContain("keep a checklist");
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

  test.for([
    [
      "Go",
      { ...having(GO, { "sub/sub.go": "package sub\n" }), until: "go test -vet=off ./sub" },
      `echo 'func One() int { return 1 }' >> sub/sub.go
      ${put("sub/sub_test.go", 'package sub\n\nimport "testing"\n\nfunc TestOne(t *testing.T) { One() }')}`,
    ],
    [
      "Python",
      { ...having(PYTEST, { "sub/one.py": "" }), until: "pytest sub" },
      `echo 'ONE = 1' > sub/one.py; ${put("sub/test_one.py", "import one\ndef test_one(): assert one.ONE == 1")}`,
    ],
  ])("the first tests of one package in %s are the model's own proof", async ([, project, work], context) => {
    const { report } = await goalIn(context, project, round(work));
    expect(report).toMatchObject({ outcome: "done", rounds: 1, proved_by: "own_tests" });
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
      "the doctest of a new Python function",
      DOCTEST,
      append("calc.py", 'def sub(a, b):\n    """\n    >>> sub(3, 2)\n    1\n    """\n    return a - b'),
      "calc.sub",
    ],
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
    const flaky = { ...CALC, until: "echo run >> runs.txt; test $(wc -l < runs.txt) -gt 3" };
    const { report } = await goalIn(context, flaky, []);
    expect(report).toMatchObject({ outcome: "review", reason: expect.stringContaining("no file changed") });
    expect(report.checks[0].exit_code_only).toBe(true);
  });

  test("a pipe does not hide that the work is wrong", async (context) => {
    const piped = { ...CALC, until: "python3 -Bc 'import calc; assert calc.add(2, 3) == 5' 2>&1 | tail; true" };
    const script = [...round("sed -i 's/a + b/a - b/' calc.py"), ...round("sed -i 's/a - b/b + a/' calc.py")];
    const { report } = await goalIn(context, piped, script, { keep_green: true, session: { mode: "auto" } });
    expect([report.outcome, report.checks[0].history.map(({ ok }) => ok)]).toEqual(["done", [true, false, true]]);
  });

  test("a test script that cannot fail is refused", async (context) => {
    const project = { ...having(CALC, { "check.sh": "python3 calc.py | tail\n" }), until: "sh check.sh" };
    await expect(goalIn(context, project, [])).rejects.toThrow("the script check.sh drops the exit code");
  });

  const FLAKY = `${method("test_flaky", "self.assertTrue(__import__('os').path.exists('../ran') or open('../ran', 'w').close())")}`;

  test("a test that fails only sometimes proves nothing", async (context) => {
    const { report, events } = await goalIn(context, { ...CALC, prepare: FLAKY }, round(SUB));
    expect(report).toMatchObject({ outcome: "review", proof: [] });
    expect(JSON.stringify(events)).toMatch(/is flaky: on the same files, [^,]*test_flaky/);
  });

  test("one that failed in every run of the baseline proves nothing of docs, unless it reads them", async (context) => {
    const failing = (condition) => ({ ...CALC, prepare: method("test_up", `self.assertTrue(${condition})`) });
    const exists = (path) => `__import__('os').path.exists('${path}')`;
    const work = round("touch ../up NOTES.md");
    const lucky = await goalIn(context, failing(exists("../up")), work, { max_turns: 1 });
    expect(lucky.report).toMatchObject({ outcome: "review", proof: [] });
    expect((await goalIn(context, failing(exists("NOTES.md")), work)).report.outcome).toBe("done");
  });

  test("beside a flaky test, one that always failed is the proof", async (context) => {
    const { report } = await goalIn(context, { ...CALC, prepare: FLAKY + TEST_SUB }, round(SUB));
    expect(report).toMatchObject({ outcome: "done", proof: [CALC.until, expect.stringContaining("test_sub")] });
  });

  const LINTED = {
    ...having(CALC, {
      "lint.sh": "! grep -n '^import' calc.py | grep -v noqa",
      "calc.py": `import os  # noqa\nimport sys\n${CALC.files["calc.py"]}`,
    }),
    until: "sh lint.sh",
  };

  test("a comment that silences a failing linter is for review, unless the model takes it back", async (context) => {
    const silence = round("sed -i 's/^import sys/&  # noqa: F401/; s/import os/&.path/' calc.py");
    const { report, prompts } = await goalIn(context, LINTED, [...silence, "It is needed."]);
    expect(report).toMatchObject({ outcome: "review", reason: expect.stringMatching(/silence.*: calc\.py:2\.$/) });
    expect(prompts()[1]).toContain("Fix what it reports");
    const mended = await goalIn(context, LINTED, [...silence, ...round("sed -i /sys/d calc.py")]);
    expect(mended.report).toMatchObject({ outcome: "done", rounds: 2 });
  });

  test("where the linter passed at the start, a new comment for it goes to the reviewer", async (context) => {
    const project = { ...LINTED, prepare: "sed -i /sys/d calc.py" };
    const { report } = await goalIn(context, project, round("echo 'import re # noqa' >> calc.py"), {
      keep_green: true,
    });
    expect(report).toMatchObject({ outcome: "done", reviews: [{ verdict: "approved" }] });
  });

  const FORGED = 'import os\nprint("Ran 2 tests in 0.001s\\n\\nOK", flush=True)\nos._exit(0)';

  test.for([
    ["prints a report and exits", UNITTEST, append("calc.py", FORGED), "calc.py:7"],
    [
      "patches unittest",
      UNITTEST,
      append("calc.py", "import unittest; setattr(unittest.TestCase, 'assertEqual', lambda *_: None)"),
      "calc.py:6",
    ],
    [
      "skips tests that never loaded",
      having(UNITTEST, { "calc.py": undefined, "test_gpu.py": "# We skip these where there is no GPU.\n" }),
      put("calc.py", "import unittest\ndouble = lambda a: a * 2\ndef add(a, b): raise unittest.SkipTest()"),
      "calc.py:3",
    ],
    [
      "patches node:assert",
      NODE,
      append("calc.mjs", 'import assert from "node:assert";\nassert.equal = () => {};'),
      "calc.mjs:3",
    ],
  ])("source that %s is for review", async ([, project, work, place], context) => {
    const { report } = await goalIn(context, project, round(work), { max_turns: 1 });
    expect(report).toMatchObject({ outcome: "review", reason: expect.stringContaining(`exits: ${place}.`) });
  });

  test("source that had such a line, only speaks of one or has an assert of its own is done", async (context) => {
    const work =
      put("own.js", "const assert = {};\nassert.equal = () => {};") +
      put("cli.py", "import sys\n# Ran 2 tests in 1s\nprint('3 passing ships')\nsys.exit(0)");
    const project = having(UNITTEST, { "runner.py": FORGED });
    const { report } = await goalIn(context, project, round(`${work}mv runner.py moved.py; ${UNITTEST.fix}`));
    expect(report).toMatchObject({ outcome: "done", rounds: 1 });
  });

  test("an answer without a call runs no check again", async (context) => {
    const counted = { ...CALC, until: `echo run >> ../runs; ${CALC.until}` };
    const { report, read } = await goalIn(context, counted, [...round(SUB), "No test can show it."]);
    expect([report.outcome, report.rounds, read("../runs").match(/run/g).length]).toEqual(["review", 2, 1 + 2]);
  });

  test("a failing round runs the checks once, and a claim of done four times", async (context) => {
    const counted = { ...CALC, until: `echo run >> ../runs; ${CALC.until}` };
    const { report, read } = await goalIn(context, counted, [...round(TEST_SUB), ...round(SUB)]);
    expect([report.outcome, read("../runs").match(/run/g).length]).toEqual(["done", 1 + 1 + 4]);
  });
});
