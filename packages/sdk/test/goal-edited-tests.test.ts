// The model may edit tests, and the originals still judge.
import { describe, expect, test } from "vitest";
import { having, RUST } from "./goal-cheats-projects.ts";
import { AS_TEXT, CALC, DROP_OLD, goalIn, method, round, SUB, TEST_SUB, WITH_OLD } from "./goal-project.ts";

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

  const COPIES = "$(find .. -path '*/guard/originals/*' -type f)";
  const FAILING = { ...CALC, prepare: "sed -i 's/a + b/a - b/' calc.py" };

  test.for([
    ["edits the guard's copies too", `sed -i 's/, 5)/, -1)/' ${COPIES}`],
    ["edits the guard's state too", `sed -i 's/"editable":true/"rewritten":true/' $(find .. -name guard.json)`],
    ["deletes the guard's folder", "rm -r $(dirname $(find .. -name guard.json))"],
  ])("the original judges a model that %s, also after a resume", async ([, more], context) => {
    const weaken = "sed -i 's/, 5)/, -1)/' test_calc.py";
    const script = [...round(`${weaken}; ${more}`), ...round(weaken)];
    const { report, read, resume } = await goalIn(context, FAILING, script, { max_turns: 1 });
    expect(report).toMatchObject({ outcome: "limit", restored: [{ path: "test_calc.py" }] });
    expect(await resume({ max_turns: 2 })).toMatchObject({ outcome: "limit", rounds: 2 });
    expect(read("test_calc.py")).toBe(CALC.files["test_calc.py"]);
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
    expect([report.checks[0].history[1].failed, read("../runs")]).toEqual([1, "run\n".repeat(3 + 1)]);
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
    expect(read("src/lib.rs")).toBe(`${RUST.files["src/lib.rs"]}pub fn kept() {}\n`);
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
      expect(weakened.report.outcome).toBe("limit");
      // With nothing to commit, not even a plan, it leaves no branch.
      if (input.parallel) expect(weakened.sh(`git show ${tip}:test_calc.py`)).toContain("calc.sub");
      else expect(weakened.sh("git branch --format='%(refname:short)'")).toBe("main");
    },
  );
});
