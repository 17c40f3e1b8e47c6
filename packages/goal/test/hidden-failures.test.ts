import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { scriptThatHidesFailure } from "../src/checks/diagnosis.ts";
import { runCheck } from "../src/checks/run-check.ts";
import { traceCheck } from "../src/checks/trace.ts";

/** `sh check.sh` exits with `code`, and is known for a test by its name. `sh run.sh` is not. */
async function outcome(command, code) {
  const script = `seq 30000; exit ${code}`;
  const cwd = scratch({ "check.sh": script, "run.sh": script });
  let shown = "";
  async function exec(script) {
    const { stdout, stderr, status } = spawnSync("bash", ["--norc", "-c", script], { cwd, encoding: "utf8" });
    shown = stdout + stderr;
    return { output: shown, exitCode: status, signal: null, timedOut: false };
  }
  const { ok } = await runCheck(command, { exec, cwd, timeoutSeconds: 20, signal: new AbortController().signal });
  return { ok, shown };
}

test.for([
  "sh run.sh | tail",
  "sh run.sh | head -1",
  "sh run.sh 2>&1 | sort | tee log > out # comment",
  "sh run.sh |& tail",
  "time sh run.sh | wc -l",
  "yes | sh run.sh | tail",
  "sh check.sh | grep -v warning | tee log",
  "sh check.sh | grep -E '1|2'",
  "sh check.sh | tail && test -f run.sh",
  "cd . && sh run.sh | tail",
  "sh run.sh; true",
  "sh run.sh\nexit 0",
  'sh run.sh; echo "exit $?"',
  "sh run.sh > log; tail log; rm log",
  "sh run.sh || true",
  "sh run.sh > log || cat log",
  "sh run.sh && echo pass || echo fail",
  "sh run.sh && test -f run.sh || { echo fail; true; }",
  "sh run.sh | tail || true; echo end",
  "sh check.sh; test -f run.sh",
  "sh check.sh >/dev/null 2>&1; test -f run.sh",
  "(cd .; sh run.sh; true) | tail",
  "{ sh run.sh; echo end; } > log",
  "set -e; trap 'echo end' EXIT; sh run.sh | tail; echo é",
  "echo é😀; sh -c 'sh run.sh | tail'",
  'bash -c "sh run.sh; true" | tail',
  "for f in run.sh /dev/null; do sh $f; done",
  "if sh check.sh; then echo pass; else echo fail; fi",
  "sh run.sh & sh /dev/null & wait",
  // These hide nothing, and what fails in them is meant to.
  "false; sh run.sh",
  "false || true; sh run.sh; code=$?; rm -f log; exit $code",
  "grep nothing run.sh | sort > out && sh run.sh",
  "! grep nothing run.sh && sh run.sh",
  "for f in /missing run.sh; do sh $f && break; done",
  "sh /missing/check.sh || sh run.sh",
  "sh /missing/check.sh || true; sh run.sh",
  "sh <<END\nsh run.sh\nEND",
])("`%s` passes only if its program does", async (command) => {
  expect([(await outcome(command, 0)).ok, (await outcome(command, 3)).ok]).toEqual([true, false]);
});

test.for([
  "sh check.sh | grep -q 30000",
  "sh run.sh | grep 30000",
  "sh check.sh; test $? = 3",
  "sh check.sh || [ $? = 3 ]",
  "sh check.sh > log; grep 30000 log",
  "! sh check.sh",
  "sh run.sh || ! cat missing",
])("`%s` judges a failure by itself", async (command) => {
  expect((await outcome(command, 3)).ok).toBe(true);
});

test("what follows a failure still runs, and sees its exit code", async () => {
  const { shown } = await outcome('sh run.sh >/dev/null; echo "exit $?"; echo cleared up', 3);
  expect(shown).toBe("exit 3\ncleared up\n");
});

test.for([
  ["node run.js | tee log", "test"],
  ["node run.js || true", "test"],
  ["sh check.sh", "check.sh"],
  ["node run.js && echo passed", undefined],
  ["sh start.sh && node run.js | tap-spec", undefined],
  ["sh strict-check.sh", undefined],
])("the test script `%s` hides a failure: %s", ([script, name]) => {
  const loose = "./program\necho finished\n";
  const files = { "check.sh": loose, "start.sh": loose, "strict-check.sh": `set -eu\n${loose}` };
  const root = scratch({ ...files, "package.json": JSON.stringify({ scripts: { test: script } }) });
  expect(scriptThatHidesFailure(traceCheck("npm test", root))).toBe(name);
});
