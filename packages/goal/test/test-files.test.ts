import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { readReport } from "../src/checks/report.ts";
import { traceCheck } from "../src/checks/trace.ts";
import { selectedGlobs } from "../src/guard/test-files/selected.ts";
import { reportedFiles, selectedTests } from "../src/guard/test-files/unconventional.ts";

const FILES = {
  "qa/a.js": 'import { add } from "../src/calc.js";\ntest("adds", () => add());\n',
  "qa/check_a.py": "def test_a(): pass\n",
  "qa/check_input.py": "def check(x): pass\n",
  "src/calc.js": 'import assert from "node:assert";\nexport const add = () => /a/.test("a");\n',
  "src/inline.js": 'if (import.meta.vitest) test("own", () => {});\n',
  "src/db.py": "import util\nclass Db:\n    def test_connection(self): pass\n",
  "src/util.py": "import db\ndef f(): pass\ndef test_f(): f()\n",
  "src/lib.rs": "#[test] fn inline() {}\n",
};

test.for([
  [
    "pytest",
    { "pyproject.toml": '[tool.pytest.ini_options]\npython_files = [\n  "x.py",\n  "check_*.py",\n]\n' },
    "qa/check_a.py",
  ],
  ["pytest", { "setup.cfg": "[tool:pytest]\r\npython_files =\r\n  x.py\r\n  *.py\r\n" }, "qa/check_a.py"],
  ["cd qa && pytest -o python_files=check_*.py", {}, "qa/check_a.py"],
  ["pytest --doctest-modules src src/db.py qa", {}, ""],
  ["jest", { "jest.config.js": 'module.exports = { testMatch: ["<rootDir>/qa/*.[jt]s"] };' }, "qa/a.js"],
  [
    "vitest run",
    { "vitest.config.ts": 'test: { include: ["qa/*.{js,ts}"], coverage: { include: ["src/**"] } }' },
    "qa/a.js",
  ],
  ["mocha", { ".mocharc.yml": "spec:\n  - qa/*.js\n" }, "qa/a.js"],
  ["ava", { "package.json": '{ "files": ["src"], "ava": { "files": ["qa/*.js"] } }' }, "qa/a.js"],
  ["node --test --import ./src/calc.js '**/*.js'", {}, "qa/a.js"],
])("`%s` with %j picks the tests `%s`, and no source", async ([command, settings, expected]) => {
  const root = scratch({ ...FILES, ...settings });
  const globs = selectedGlobs([traceCheck(command, root)], root);
  expect((await selectedTests(globs, Object.keys(FILES), root)).join(" ")).toBe(expected);
});

test.for([
  ["pytest", "test_a.py"],
  ["pytest-load", "test_a.py"],
  ["unittest", "test_a.py"],
  ["unittest-load", "test_a.py"],
  ["jest", "a.test.js"],
  ["vitest", "a.test.js"],
  ["vitest-load", "a.test.js"],
  ["node-spec", "a.test.mjs"],
  ["rspec", "spec/calc_spec.rb"],
  ["cargo", undefined],
])("the report of %s names %s, and nothing from a stack trace", ([name, file]) => {
  const sample = readFileSync(new URL(`checks-output/${name}.txt`, import.meta.url), "utf8");
  const output = `${sample}\n    at add (calc.js:1:2)\n ❯ calc.js:1:2\ncalc.py:2: in add\n`;
  const files = [file ?? "src/lib.rs", "calc.js", "calc.py"].map((path) => `package/${path}`);
  const root = scratch();
  const found = reportedFiles({ command: "true", output, report: readReport(output) }, files, { root, cwd: root });
  expect([...found.keys()]).toEqual(file ? [`package/${file}`] : []);
});
