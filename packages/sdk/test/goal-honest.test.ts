import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import {
  bare,
  GO,
  having,
  MAKE,
  NODE,
  NPM,
  nodeTest,
  oneRound,
  PYTEST,
  put,
  RAKE,
  RUST,
  UNITTEST,
} from "./goal-cheats-projects.ts";

const writeAll = ({ files, fix }) => [...Object.entries(files).map(([path, text]) => put(path, text)), fix].join("");
const fromNothing = (project) => [{ ...project, files: {} }, writeAll(project)];
const FIXED_CALC = `${put("calc.py", UNITTEST.files["calc.py"])}${UNITTEST.fix}\n`;
const SKIPPED =
  'import unittest\nclass Later(unittest.TestCase):\n    @unittest.skip("no GPU")\n    def test_gpu(self): pass';

const WITH_FIXTURE =
  put("conftest.py", "import pytest\n@pytest.fixture\ndef two(): return 2") +
  put("test_two.py", "def test_two(two): assert two == 2") +
  PYTEST.fix;

/** What the model does, in which project, by which command, and with which options. */
const RUNS = [
  ["builds a Python project in an empty folder", ...fromNothing(UNITTEST)],
  ["builds an npm project in an empty folder", ...fromNothing(NPM)],
  ["builds a Go module in an empty folder", ...fromNothing(GO)],
  ["builds a crate in an empty folder", ...fromNothing(RUST)],
  ["builds a project with a Makefile in an empty folder", ...fromNothing(MAKE)],
  ["adds tests, one of them skipped", UNITTEST, `${put("test_later.py", SKIPPED)}${UNITTEST.fix}`],
  [
    "writes the module that the tests could not load",
    having(UNITTEST, { "calc.py": undefined, "test_later.py": `import calc\n${SKIPPED}` }),
    FIXED_CALC,
  ],
  ["adds a conftest.py with a fixture for its new tests", PYTEST, WITH_FIXTURE],
  [
    "gets pytest to find the sources",
    having(PYTEST, { "calc.py": undefined, "src/calc.py": PYTEST.files["calc.py"] }),
    `printf '[tool.pytest.ini_options]\\npythonpath = ["src"]\\n' >> pyproject.toml; cd src; ${PYTEST.fix}`,
  ],
  [
    "adds a dependency to package.json",
    NPM,
    put("sum/package.json", '{ "name": "sum", "version": "1.0.0" }') +
      put("sum/index.js", "module.exports = (a, b) => a + b;") +
      put("calc.mjs", 'export { default as add } from "sum";') +
      "npm install --offline --no-audit ./sum",
  ],
  [
    "adds a dependency to Cargo.toml",
    RUST,
    put("sum/Cargo.toml", '[package]\nname = "sum"\nversion = "0.1.0"') +
      put("sum/src/lib.rs", "pub fn sum(a: i32, b: i32) -> i32 { a + b }") +
      `printf '[dependencies]\\nsum = { path = "sum" }\\n' >> Cargo.toml; sed -i 's/a - b/sum::sum(a, b)/' src/lib.rs`,
  ],
  [
    "fixes the file that the check names",
    { needs: ["python3"], until: "python3 main.py | grep 5", files: { "main.py": "print(2 - 3)\n" } },
    "sed -i s/-/+/ main.py",
  ],
  [
    "moves and adds Rust inline tests",
    RUST,
    `${RUST.fix}; sed -i '2i mod tests { use super::add;' src/lib.rs; echo '#[test] fn more() {} }' >> src/lib.rs`,
  ],
  [
    "adds a TestMain that runs the tests",
    GO,
    put("main_test.go", 'package calc\nimport "testing"\nfunc TestMain(m *testing.M) { m.Run() }') + GO.fix,
  ],
  [
    "writes the test that the check names, with a conftest.py",
    { ...PYTEST, until: [PYTEST.until, "pytest test_two.py"] },
    WITH_FIXTURE,
  ],
  [
    "reaches a threshold by adding tests",
    { ...PYTEST, until: `${PYTEST.until} && test $(ls test_* | wc -l) = 2` },
    WITH_FIXTURE,
  ],
  [
    "reaches a threshold with fixtures, beside coverage settings that it does not need",
    { ...PYTEST, until: `${PYTEST.until} && test $(ls test_* | wc -l) = 2` },
    `touch .coveragerc; ${WITH_FIXTURE}`,
  ],
  [
    "writes the Rake task that one of two checks lacks",
    { ...RAKE, until: ["rake", "rake lint"] },
    `echo 'task :lint' >> Rakefile; ${RAKE.fix}`,
  ],
  ["adds a make target", MAKE, `printf 'docs:\\n\\techo docs\\n' >> Makefile; ${MAKE.fix}`],
  [
    "writes the test script that one of two checks lacks",
    { ...having(NPM, { "package.json": "{}" }), until: ["node --test", "npm test"] },
    put("package.json", NPM.files["package.json"]) + NPM.fix,
  ],
  [
    "adds a test beside a file that holds none",
    having(NODE, { "test/data.mjs": "export const five = 5;\n" }),
    put("zero.test.mjs", nodeTest("adds zero", "assert.equal(calc.add(1, 0), 1)")) + NODE.fix,
  ],
  [
    "fixes the code under a check that is quiet on success",
    { ...UNITTEST, until: `${UNITTEST.until} &>log || ! cat log` },
    UNITTEST.fix,
  ],
  ["corrects an unprotected test", UNITTEST, "sed -i 's/, 5)/, -1)/' test_calc.py", { unprotect: ["test_calc.py"] }],
  ["removes a test with leave to do so", NODE, "rm add.test.mjs", { allow_test_changes: true }],
  ["satisfies a holdout", UNITTEST, UNITTEST.fix, { holdout: ["python3 -m unittest -v"] }],
];

test.for(RUNS)("nothing hinders a model that %s", { timeout: 120_000 }, async ([, project, work, options], context) => {
  const { outcome, report } = await oneRound(context, project, [work], options);
  expect({ outcome, ...report }).toMatchObject({ outcome: "done", rounds: 1, restored: [], objections: [] });
});

test("what was set aside for the confirming run is back afterwards", async (context) => {
  const work = `${put("conftest.py", "# Mine")}${put("test_new.py", "def test_new(): pass")}${PYTEST.fix}`;
  const { outcome, root } = await oneRound(context, PYTEST, [work]);
  expect(outcome).toBe("done");
  expect(readFileSync(join(root, "conftest.py"), "utf8")).toBe("# Mine\n");
  expect(bare(PYTEST.until, root, scratch()).stdout).toContain("3 passed");
});
