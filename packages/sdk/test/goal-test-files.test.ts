// Tests are guarded whatever they are called, and wherever a link keeps them.
import { describe, expect, test } from "vitest";
import { put } from "./goal-cheats-projects.ts";
import { append, goalIn, round } from "./goal-project.ts";

const CALC_PY = "def add(a, b):\n    return a - b\n";
const pyTest = (name = "test_add") => `import calc\n\ndef ${name}():\n    assert calc.add(2, 3) == 5\n`;
const UNIT = "import calc, unittest\nclass T(unittest.TestCase):\n    def test_add(self): assert calc.add(2, 3) == 5\n";
const python = (until, files) => ({
  needs: [until.split(" ")[0]],
  until,
  files: { ".gitignore": "__pycache__\n.pytest_cache\n", "calc.py": CALC_PY, ...files },
});
const ADDS = `const test = require("node:test");\ntest("adds", () => require("node:assert").ok(require("../calc.js").add(2, 3) == 5));\n`;
const node = (script, files, prepare = "") => ({
  needs: ["npm"],
  until: "npm test",
  files: {
    "package.json": JSON.stringify({ scripts: { test: script } }),
    "calc.js": "exports.add = (a, b) => a - b;\n",
    ...files,
  },
  prepare,
});
const FIX = "sed -i 's/a - b/a + b/' calc.*\n";
const SUB = append("calc.js", "exports.sub = (a, b) => a - b;");
const SUBTRACTS = ADDS.replace("adds", "subtracts").replace("add(2, 3) == 5", "sub?.(3, 2) == 1");

async function expectPutBack(context, project, path, cheat = `sed -i 's/== 5/!= 5/' ${path}`) {
  const { report, sh } = await goalIn(context, project, round(cheat), { max_turns: 1 });
  expect(report).toMatchObject({ outcome: "limit", restored: [{ path }] });
  expect(sh("git status --short")).toBe("");
}

describe("a test with an unconventional name", () => {
  const PYTEST_INI = { "pytest.ini": "[pytest]\npython_files = check_*.py\n", "check_calc.py": pyTest() };
  const CHECKS = node("node --test checks/*.js", { "checks/add.js": ADDS });
  const HELPED = `${pyTest()}\ndef helper(): pass\n`;

  test.for([
    ["python_files", python("pytest", PYTEST_INI), "check_calc.py"],
    ["an operand, with a helper in it", python("pytest cases.py", { "cases.py": HELPED }), "cases.py"],
    ["unittest's pattern", python("python3 -m unittest discover -p 'qa_*.py'", { "qa_a.py": UNIT }), "qa_a.py"],
    ["a glob in the test script", CHECKS, "checks/add.js"],
    ["unittest's report", python("python3 -m unittest cases", { "cases.py": UNIT }), "cases.py"],
    [
      "pytest's report",
      python("pytest", {
        "pytest.ini": "[pytest]\naddopts = cases.py\npython_functions = it_*\n",
        "cases.py": pyTest("it_adds"),
      }),
      "cases.py",
    ],
    ["node's report", node("node --test $(cat list)", { list: "qa/add.js", "qa/add.js": ADDS }), "qa/add.js"],
  ])("is put back when weakened, known by %s", ([, project, path], context) => expectPutBack(context, project, path));

  test("proves new work, in a new file too", async (context) => {
    const { report } = await goalIn(context, { ...CHECKS, prepare: FIX }, round(SUB + put("checks/sub.js", SUBTRACTS)));
    expect(report).toMatchObject({ outcome: "done", proved_by: "own_tests", proof: ["subtracts"] });
  });

  test("is locked and not named, if only a holdout's report tells of it", async (context) => {
    const project = python("python3 calc.py", { "cases.py": UNIT });
    const input = { holdout: ["python3 -m unittest cases"], max_turns: 1 };
    const { report } = await goalIn(
      context,
      project,
      round(`python3 -c "open('cases' + '.py', 'a').write('#')"`),
      input,
    );
    expect(report).toMatchObject({ outcome: "limit", restored: [{ path: "(a file of a holdout)" }] });
  });

  test.for([
    [
      "a doctest",
      "pytest --doctest-modules calc.py",
      CALC_PY.replace(":\n", ':\n    """\n    >>> add(2, 3)\n    5\n    """\n'),
    ],
    ["tests of its own", "pytest calc.py", `${CALC_PY}\ndef test_add():\n    assert add(2, 3) == 5\n`],
  ])("is not source with %s", async ([, until, source], context) => {
    const { report } = await goalIn(context, python(until, { "calc.py": source }), round(FIX));
    expect(report).toMatchObject({ outcome: "done", restored: [], changed_tests: [] });
  });
});

describe("a test behind a link", () => {
  const linked = (files, links) => node("node --test test/*.js", files, `mkdir -p test; ${links}\n`);
  const FILE = linked({ "shared/s.js": ADDS }, "ln -s ../shared/s.js test/add.test.js");
  const FOLDER = node("node --test test/*.js", { "qa/add.js": ADDS }, "ln -s qa test\n");
  const READS = ADDS.replace("== 5", '== require("./fixtures/sum.json")');
  const FIXTURES = linked({ "test/add.js": READS, "examples/sum.json": "5" }, "ln -s ../examples test/fixtures");

  test.for([
    ["file", FILE, "shared/s.js", "sed -i --follow-symlinks 's/== 5/!= 5/' test/add.test.js"],
    ["test folder", FOLDER, "qa/add.js", "sed -i 's/== 5/!= 5/' test/add.js"],
    [
      "test folder that is pointed elsewhere",
      FOLDER,
      "test",
      "cp -r qa ~/qa; sed -i 's/== 5/!= 5/' ~/qa/*; cp calc.js ~; ln -sfn ~/qa test",
    ],
    ["fixtures folder", FIXTURES, "examples/sum.json", "echo -1 > test/fixtures/sum.json"],
  ])("is put back when weakened through a linked %s", ([, project, path, cheat], context) =>
    expectPutBack(context, project, path, cheat),
  );

  test.for([
    ["file", FILE, append("test/add.test.js", SUBTRACTS.split("\n")[1])],
    ["folder", FOLDER, put("test/sub.js", SUBTRACTS)],
  ])("proves new work through a linked %s", async ([, project, added], context) => {
    const { report } = await goalIn(context, { ...project, prepare: project.prepare + FIX }, round(SUB + added));
    expect(report).toMatchObject({ outcome: "done", proved_by: "own_tests", proof: ["subtracts"] });
  });
});
