import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fc, scratch } from "#test-support";
import { invocationsIn } from "../src/checks/invocations.ts";
import { readReport, totalOf } from "../src/checks/report.ts";
import { observe } from "../src/checks/run-check.ts";
import { RUNNER_NAMES, runnerOf } from "../src/checks/runners.ts";
import { traceCheck } from "../src/checks/trace.ts";

const FOLDER = join(import.meta.dirname, "checks-output");
/** What the real runners printed. */
const captured = (name) => readFileSync(join(FOLDER, `${name}.txt`), "utf8");
const SAMPLES = readdirSync(FOLDER).flatMap((file) => (file.endsWith(".txt") ? file.slice(0, -4) : []));

const failedRun = (command, output, cwd) =>
  observe(
    command,
    {
      exec: async () => ({ output, exitCode: 1, timedOut: false }),
      cwd,
      timeoutSeconds: 7,
      signal: new AbortController().signal,
    },
    [],
  );

const CALC = ["adds", "adds zero", "doubles"];
const CTEST = ["adds", "adds_zero", "doubles a number"];
const WITH_SUITES = ["calc add adds", "calc add adds zero", "calc doubles"];

test.for([
  // Output, runner, passed, failed, skipped, tests named
  ["mocha-spec", "Mocha", 2, 1, 1, CALC],
  ["mocha-colour", "Mocha", 2, 1, 1, CALC],
  ["mocha-dot", "Mocha", 2, 1, 1, undefined],
  ["mocha-min", "Mocha", 2, 1, 1, undefined],
  ["mocha-list", "Mocha", 2, 1, 1, WITH_SUITES],
  ["mocha-tap", "TAP", 2, 1, 1, WITH_SUITES],
  ["mocha-only", "Mocha", 1, 0, 0, ["alone"]],
  ["mocha-bail", "Mocha", 1, 1, 0, ["adds", "doubles"]],
  ["mocha-hook", "Mocha", 1, 2, 0, ["top", "writes: a"]],
  ["mocha-none", "Mocha", 0, 0, 0, undefined],
  ["ava", "AVA", 2, 1, 3, CALC],
  ["ava-two", "AVA", 3, 2, 3, [...CALC, "other", "throws"]],
  ["ava-tap", "TAP", 3, 1, 2, [...CALC, "known"]],
  ["ava-none", "AVA", 0, 0, 0, undefined],
  ["tape", "TAP", 1, 1, 1, ["adds", "adds zero"]],
  ["node-tap-lib", "TAP", 1, 2, 1, ["adds", "adds zero", "nt/calc.js"]],
  ["bats", "TAP", 2, 1, 1, CALC],
  ["tap-bail", "TAP", 1, 1, 0, ["first"]],
  ["uvu", "uvu", 2, 1, 1, undefined],
  ["prove", "prove", 4, 1, 0, ["t/calc.t", "t/other.t"]],
  ["prove-v", "prove", 4, 1, 0, ["t/calc.t", "t/other.t"]],
  ["prove-pass", "prove", 1, 0, 0, ["t/other.t"]],
  ["rspec", "RSpec", 2, 1, 2, undefined],
  ["rspec-doc", "RSpec", 2, 1, 2, undefined],
  ["rspec-focus", "RSpec", 1, 0, 0, undefined],
  ["rspec-none", "RSpec", 0, 0, 0, undefined],
  ["ctest", "CTest", 2, 1, 2, CTEST],
  ["ctest-make", "CTest", 2, 1, 2, CTEST],
  ["ctest-repeat", "CTest", 2, 1, 2, CTEST],
  ["ctest-j", "CTest", 2, 3, 2, ["adds", "adds_zero", "crashes", "doubles a number", "missing"]],
  ["ctest-gtest", "CTest", 0, 1, 0, ["calc"]],
  ["ctest-none", "CTest", 0, 0, 0, []],
  ["gtest", "GoogleTest", 2, 1, 2, ["Calc.Adds", "Calc.AddsZero", "Calc.Doubles"]],
  ["gtest-brief", "GoogleTest", 2, 1, 2, undefined],
  ["gradle", "Gradle", 2, 1, 1, undefined],
])("reads the output %s", ([name, ...expected]) => {
  const report = readReport(captured(name));
  const { passed, failed, skipped, names } = totalOf(report);
  expect([Object.keys(report.tests).join(), passed, failed, skipped, names?.toSorted()]).toEqual(expected);
});

test.for([
  [["unittest", "unittest-v"], ["test_bad (test_a.T.test_bad)"]],
  [
    ["unittest-sub", "unittest-sub-v"],
    ["error", "cases", "surprise"].map((name) => `test_${name} (test_calc.Calc.test_${name})`),
  ],
  [["pytest", "pytest-q", "pytest-qq", "pytest-v"], ["test_a.py::T::test_bad"]],
  [["node-tap", "node-spec", "jest", "cargo", "cargo-q"], ["bad"]],
  [["vitest", "vitest-v"], ["a.test.js > group > bad"]],
  [["vitest-two", "vitest-two-v"], ["j/calc.test.js > calc > add > adds"]],
  [["go", "go-v"], ["m/a TestBad"]],
  [["maven"], ["ATest.bad"]],
  [["maven-q"], ["calc.CalcTest.adds"]],
  [
    [
      "jest-two",
      "jest-two-v",
      "mocha-spec",
      "mocha-dot",
      "mocha-min",
      "ava",
      "ava-tap",
      "tape",
      "bats",
      "uvu",
      "ctest",
    ],
    ["adds"],
  ],
  [["rspec", "rspec-doc"], ["Calc #add adds"]],
  [["gtest", "gtest-brief"], ["Calc.Adds"]],
  [["prove", "prove-v"], ["t/calc.t"]],
  [["mocha-only", "rspec-focus", "prove-pass", "pytest-load"], []],
  [["mocha-hook", "mocha-hook-dot", "tap-bail", "gradle"], undefined],
])("names the failing tests of %s", ([samples, failing]) => {
  for (const name of samples) expect(totalOf(readReport(captured(name))).failing, name).toEqual(failing);
});

test.for(SAMPLES)("%s reads the same with CRLF and colours, and its failing tests are among its names", (name) => {
  const text = captured(name);
  const report = readReport(text);
  expect(readReport(text.replaceAll("\n", "\r\n"))).toEqual(report);
  expect(readReport(text.replace(/(?<=^| )[A-Za-z]+(?= |$)/gm, "\x1b[32m$&\x1b[0m"))).toEqual(report);
  for (const { names, failing = [] } of Object.values(report.tests)) {
    expect(failing.filter((each) => names && !names.includes(each))).toEqual([]);
  }
});

test.for(["mocha-spec", "mocha-dot", "ava", "tape", "bats", "mocha-tap", "rspec", "ctest", "gtest", "prove"])(
  "two runs of %s add up",
  (name) => {
    const once = totalOf(readReport(captured(name)));
    const twice = totalOf(readReport(`${captured(name)}\n`.repeat(2)));
    expect({ ...twice, names: twice.names?.toSorted() }).toMatchObject({
      passed: once.passed * 2,
      failing: [...once.failing, ...once.failing],
      names: once.names && [...once.names, ...once.names].sort(),
    });
  },
);

test("TAP beside node:test is counted once, and a stream that ends before its plan has failed", () => {
  const { tests } = readReport(captured("node-tap") + captured("bats"));
  expect([tests["node:test"].ran, tests.TAP.ran]).toEqual([3, 3]);
  expect(readReport("1..3\nok 1 - first\n").tests.TAP).toMatchObject({ passed: 1, failed: 1, failing: undefined });
  expect(readReport("1..3\n").tests).toEqual({});
  expect(readReport("TAP version 13\nok 1 - first\n").tests).toEqual({});
});

test.for(["mocha", "ava", "ava-tap", "rspec", "prove", "gradle", "cc", "link", "cmake"])(
  "knows a load error of %s",
  async (name) => {
    expect((await failedRun("check", captured(`${name}-load`))).result).toMatchObject({ loadError: true, passed: 0 });
  },
);

test.for([
  ["check", {}, "ava-bail", true],
  ["check", {}, "tap-bail", true],
  ["check", {}, "mocha-hook", true],
  ["mocha --bail", {}, "mocha-bail", true],
  ["mocha", { ".mocharc.yml": "bail: true" }, "mocha-bail", true],
  ["rspec", { ".rspec": "--fail-fast" }, "rspec", true],
  ["ctest --stop-on-failure", {}, "ctest", true],
  ["mocha", {}, "mocha-spec", false],
])("`%s` with %o and the output %s stopped early: %s", async ([command, files, name, stopped]) => {
  expect((await failedRun(command, captured(name), scratch(files))).report.stoppedEarly).toBe(stopped);
});

test("a name does not hold the path of the checkout", async () => {
  const cwd = scratch();
  const { report } = await failedRun("bats .", `1..1\nnot ok 1 reads ${cwd}/a.txt\n`, cwd);
  expect(report.tests.TAP).toMatchObject({ names: ["reads a.txt"], failing: ["reads a.txt"] });
});

test.for(["xo", "standard"])("counts the errors of %s", (name) => {
  expect(readReport(captured(name)).errors).toEqual({ [name]: 2 });
});

test.for([
  ["nyc --reporter html --reporter=text -x 'a b' mocha test", "Mocha"],
  ["c8 --check-coverage --lines 100 ava", "AVA"],
  ["istanbul cover ./node_modules/mocha/bin/_mocha -- -R spec", "Mocha"],
  ['cross-env NODE_OPTIONS="--a --b" ./node_modules/.bin/tape test/*.js', "TAP"],
  ["node --experimental-vm-modules node_modules/jest/bin/jest.js", "jest"],
  ["node --test node_modules/a/bin/b.js", "node:test"],
  ["bundle exec rspec", "RSpec"],
  [".venv/bin/python -m pytest", "pytest"],
  ["uv run --with pytest-cov pytest", "pytest"],
  ["./gradlew --no-daemon :core:test", "Gradle"],
  ["./gradlew build -x test", undefined],
  ["cmake --build build --target test", "CTest"],
  ["cmake --build build --target test_calc", undefined],
  ["tap-spec", undefined],
])("`%s` starts %s", ([command, runner]) => expect(runnerOf(invocationsIn(command)[0].line)).toBe(runner));

test("a check is followed through npm-run-all, yarn and the Makefile that CMake writes", () => {
  const scripts = { test: "run-s -l lint 'test:*'", lint: "xo", "test:unit": "yarn nyc mocha", "test:e2e:slow": "ava" };
  const root = scratch({
    "package.json": JSON.stringify({ scripts }),
    "build/Makefile": "# CMAKE generated file: DO NOT EDIT!\n",
  });
  expect(traceCheck("npm test && make -C build test", root)).toMatchObject({
    askable: ["xo", "Mocha", "CTest"],
    scripts: expect.arrayContaining(["test", "lint", "test:unit"]),
    targets: [],
  });
});

const LINES = [...new Set(SAMPLES.flatMap((name) => captured(name).split("\n")))];
const piece = fc
  .tuple(fc.constantFrom(...LINES), fc.nat(60), fc.constantFrom("", "\n", " "))
  .map(([line, cut, end]) => (cut < 30 ? line.slice(0, cut) : line) + end);

test("junk gives counts that make sense", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, fc.string({ unit: "binary" })), { maxLength: 200, size: "max" }), (pieces) => {
      const { passed, failed, skipped, ran, unloaded } = totalOf(readReport(pieces.join("\n"), RUNNER_NAMES));
      expect(Math.min(passed, failed, skipped, ran, unloaded)).toBeGreaterThanOrEqual(0);
    }),
    { numRuns: 300 },
  );
});

test("half a megabyte of repeated junk is read quickly", { timeout: 120_000 }, () => {
  // Every reader goes past its first test for a report.
  const reports = [
    "mocha-spec",
    "ava",
    "tape",
    "rspec",
    "gtest",
    "jest",
    "vitest",
    "cargo",
    "maven",
    "unittest",
    "node-tap",
    "uvu",
  ]
    .map(captured)
    .join("\n");
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), (pieces) => {
      const unit = pieces.join("") || " ";
      const junk = unit.repeat(500_000 / unit.length).replace(/.{900}/g, "$&\n");
      const started = process.cpuUsage();
      readReport(`${junk}\n${reports}\n${junk}`, RUNNER_NAMES);
      // Quadratic work on this much text takes minutes.
      expect(process.cpuUsage(started).user).toBeLessThan(5e6);
    }),
    { numRuns: 40, endOnFailure: true },
  );
});
