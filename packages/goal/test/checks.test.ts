import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fc } from "#test-support";
import { excerptOf } from "../src/checks/excerpt.ts";
import { invocationsIn } from "../src/checks/invocations.ts";
import { readReport, totalOf } from "../src/checks/report.ts";
import { runCheck } from "../src/checks/run-check.ts";

/** What the real runners printed. */
const captured = (name) => readFileSync(join(import.meta.dirname, "checks-output", `${name}.txt`), "utf8");
const check = (output, ending = {}) =>
  runCheck("check", {
    exec: async () => ({ output, exitCode: 1, signal: null, timedOut: false, ...ending }),
    timeoutSeconds: 7,
    signal: new AbortController().signal,
  });

test.for([
  // Output, runners, passed, failed, skipped, tests named
  ["unittest", "unittest", 2, 1, 1, undefined],
  ["unittest-v", "unittest", 2, 1, 1, 3],
  ["unittest-none", "unittest", 0, 0, 0, 0],
  ["pytest", "pytest", 2, 1, 1, undefined],
  ["pytest-q", "pytest", 2, 1, 1, undefined],
  ["pytest-v", "pytest", 2, 1, 1, undefined],
  ["pytest-qq", "pytest", 0, 1, 0, 1],
  ["pytest-none", "pytest", 0, 0, 0, 0],
  ["node-tap", "node:test", 2, 1, 1, 4],
  ["node-spec", "node:test", 2, 1, 1, 4],
  ["vitest", "vitest", 2, 1, 1, undefined],
  ["vitest-v", "vitest", 2, 1, 1, 3],
  ["vitest-none", "vitest", 0, 0, 0, 0],
  ["jest", "jest", 2, 1, 1, 3],
  ["go", "go test", 1, 1, 0, undefined],
  ["go-v", "go test", 3, 1, 1, 4],
  ["go-none", "go test", 0, 0, 0, undefined],
  ["cargo", "cargo test", 3, 1, 1, 4],
  ["cargo-q", "cargo test", 2, 1, 1, undefined],
  ["maven", "Maven", 1, 1, 1, undefined],
  ["maven-skip", "Maven", 0, 0, 0, undefined],
  ["pnpm", "node:test,vitest", 4, 2, 2, undefined],
  ["turbo", "node:test,vitest", 4, 2, 2, undefined],
])("reads the output %s", ([name, ...expected]) => {
  const report = readReport(captured(name));
  const { passed, failed, skipped, names } = totalOf(report);
  expect([Object.keys(report.tests).join(), passed, failed, skipped, names?.length]).toEqual(expected);
  expect(readReport(captured(name).replaceAll("\n", "\r\n"))).toEqual(report);
});

test.for([
  ["tsc", { tsc: 2 }],
  ["tsc-pretty", { tsc: 2 }],
  ["mypy", { mypy: 1 }],
  ["eslint", { ESLint: 1 }],
  ["ruff", { ruff: 3 }],
])("counts the errors of %s", async ([name, errors]) => {
  expect(readReport(captured(name)).errors).toEqual(errors);
  expect(await check(captured(name))).toMatchObject({ failed: Object.values(errors)[0], passed: 0, loadError: false });
});

test.for(["unittest", "pytest", "node", "vitest", "jest", "cargo", "maven"])(
  "knows a load error of %s",
  async (name) => {
    expect(await check(captured(`${name}-load`))).toMatchObject({ loadError: true, passed: 0 });
  },
);

test("a run in which one package did not build, and another ran, is no load error", async () => {
  expect(await check(captured("go-load"))).toMatchObject({ loadError: false, passed: 1, failed: 1 });
});

test("the output of a monorepo sums up however its lines interleave", () => {
  const tasks = ["node-tap", "jest", "unittest-v", "jest"].map((name, at) =>
    ["cache miss, executing 1", ...captured(name).split("\n")].map((line) => `@x/p${at}:test: ${line}`),
  );
  fc.assert(
    fc.property(fc.array(fc.nat(3), { maxLength: 300, size: "max" }), (order) => {
      const left = tasks.map((lines) => [...lines]);
      const output = [...order.flatMap((at) => left[at].splice(0, 1)), ...left.flat()].join("\n");
      expect(totalOf(readReport(output))).toMatchObject({ passed: 8, failed: 4, skipped: 4 });
    }),
    { numRuns: 30 },
  );
});

test("any other command is read by its exit code and its failure lines", async () => {
  const output = "FAIL one\nfine\nerror: two\n";
  expect(await check(output)).toMatchObject({ ok: false, failed: 2, excerpt: output.trim() });
  expect(await check(output, { exitCode: 0 })).toMatchObject({ ok: true, failed: 0, excerpt: "" });
  expect(await check("", { exitCode: 0, timedOut: true })).toMatchObject({ ok: false, excerpt: "[Stopped after 7 s]" });
});

test("an excerpt keeps the first failure and the summary, and says what it left out", () => {
  const noise = (word) => `${word} ${"x".repeat(40)}\n`.repeat(2000);
  const excerpt = excerptOf(`${noise("before")}FAIL: the first\n${noise("after")}3 failed\n`);
  expect(excerpt).toMatch(/^\[\d+ lines left out[\s\S]*FAIL: the first[\s\S]*lines left out[\s\S]*3 failed$/);
  expect(excerpt.length).toBeLessThan(4200);
});

test.for([
  ["CI=1 uv run python3 -W error -m pytest -q", "pytest -q", "shown"],
  ["timeout 60 npx --no-install vitest run 2>&1", "vitest run", "shown"],
  ["./node_modules/.bin/jest | tail", "jest", "piped"],
  ["(go test ./...) > log", "go test ./...", "captured"],
  ["python3 -m unittest 2>/dev/null", "unittest", "captured"],
])("sees what `%s` starts", ([command, line, output]) => {
  expect(invocationsIn(command)[0]).toMatchObject({ line, output });
});
