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
  "sh run.sh && yes | head -1",
  "sh run.sh && yes | cut -c1 | head -1",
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
  "sh check.sh | grep FAIL || true",
  "cd . && sh check.sh | grep FAIL | tail; echo end",
  "sh run.sh && sh check.sh | grep FAIL || true",
  "sh check.sh > log && grep -q FAIL log && exit 1 || exit 0",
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

test.for([
  "grep -q WORD run.sh && exit 1 || exit 0",
  "grep -q WORD run.sh && exit 1; exit 0",
  "cat check.sh | grep WORD && { echo found; exit 1; } || echo clean",
])("`%s` passes only if the word is absent", async (command) => {
  const passes = async (word) => (await outcome(command.replaceAll("WORD", word), 0)).ok;
  expect([await passes("absent"), await passes("seq")]).toEqual([true, false]);
});

test.for([
  ["sh check.sh | tail -2", 30000],
  ["sh check.sh 2>&1 | tee log | grep -v 1 | head -2 || true", 30000],
  ["sh -c 'sh check.sh | head -2'", 30000],
  ["set -o pipefail; sh check.sh | head -2; exit $PIPESTATUS", 30000],
  ["sh check.sh | tee log", 30000],
  // Here a file or a command gets what the filter leaves.
  ["sh check.sh | tail -2 > log; cat log", 2],
  ["{ sh check.sh | tail -2; } > log; cat log", 2],
  ["sh -c 'sh check.sh | tail -2' > log; cat log", 2],
  ["sh check.sh | tail -2 | grep -q 29999", 0],
])("pi2 reads the whole report of `%s`, or else %i lines", async ([command, lines]) => {
  const { ok, shown } = await outcome(command, 0);
  expect([ok, shown.split("\n").length - 1]).toEqual([true, lines]);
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
