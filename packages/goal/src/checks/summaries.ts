// One reader for each test runner. It answers with nothing unless the runner's closing report is there.
import { all, sum, type Tally, tally } from "./tally.ts";

const ifComplete = (names: string[], ran: number) => (names.length === ran ? names : undefined);

export function readUnittest(text: string): Tally | undefined {
  const summary = all(text, /^Ran \d+ tests? in [\d.]+s\n+(?:OK|FAILED|NO TESTS RAN).*/gm).join("\n");
  if (!summary) return undefined;
  const unloaded = all(text, /^ERROR: \S+ \(unittest\.loader\._FailedTest/gm).length;
  const skipped = sum(summary, /(?:skipped|expected failures)=(\d+)/g);
  const failed = Math.max(0, sum(summary, /(?:\(failures|errors|unexpected successes)=(\d+)/g) - unloaded);
  const ran = Math.max(0, sum(summary, /^Ran (\d+)/gm) - skipped - unloaded);
  // A docstring puts the verdict on a second line.
  const named = /^(\w+ \((?!unittest\.loader)[\w.]+\))(?:\n.*?)? \.\.\. (?!skipped|expected failure)/gm;
  const names = ifComplete(all(text, named), ran);
  return tally({ passed: Math.max(0, ran - failed), failed, skipped, ran, unloaded, names });
}

export function readPytest(text: string): Tally | undefined {
  const summary = all(text, /^(?:=+ )?((?:\d+ [a-z]+(?: passed| failed)?(?:, )?)+|no tests ran) in [\d.]+s\b/gm)
    .filter((line) => /passed|failed|skipped|error|deselected|warning|no tests/.test(line))
    .join("\n");
  const listed = (verdict: string) => all(text, new RegExp(`^(?:${verdict}) (\\S+::.*?)(?: - .*)?$`, "gm"));
  const passes = listed("PASSED|XPASS");
  const failures = listed("FAILED|ERROR");
  // With -qq the list of tests is the only report.
  if (!summary && passes.length + failures.length === 0) return undefined;
  const unloaded = all(text, /^_+ ERROR collecting /gm).length;
  const passed = summary ? sum(summary, /(\d+) x?passed/g) : passes.length;
  const failed = summary ? Math.max(0, sum(summary, /(\d+) (?:failed|error)/g) - unloaded) : failures.length;
  // A test whose teardown fails is listed twice. Parameters may come from the code under test, so they may change.
  const distinct = [...new Set([...passes, ...failures])].map((name) => name.replace(/\[.*/, ""));
  const names = passes.length === passed && (failures.length > 0 || failed === 0) ? distinct : undefined;
  const ran = names?.length ?? passed + sum(summary, /(\d+) failed/g);
  return tally({ passed, failed, skipped: sum(summary, /(\d+) (?:skipped|xfailed)/g), ran, unloaded, names });
}

export function readNodeTest(text: string): Tally | undefined {
  if (!/^[#ℹ] duration_ms \d/m.test(text)) return undefined;
  const count = (what: string) => sum(text, new RegExp(`^[#ℹ] (?:${what}) (\\d+)$`, "gm"));
  const listing = text.replace(/^test at .*\n✖ .*/gm, "");
  const lines = listing.matchAll(/^( *)(?:(ok|not ok) \d+ - (.*)|([✔✖]) (.*) \([\d.]+ms\)( # .*)?)$/gm);
  const groups = new Set([...all(text, /^▶ (.*)/gm), ...all(text, /^# Subtest: (.*)\n {4}# Subtest/gm)]);
  const [names, broken, silent]: [string[], string[], string[]] = [[], [], []];
  for (const [, indent, tap, tapName, mark, specName, directive] of lines) {
    const name = tapName ?? specName ?? "";
    if (directive || / # (SKIP|TODO)\b/.test(name)) continue;
    // A file that reports no test is itself listed, and counted, as one.
    const isFile = !indent && /^(\/.*|\S+)\.[cm]?[jt]s$/.test(name) && !groups.has(name);
    if (!isFile) names.push(name);
    else (tap === "ok" || mark === "✔" ? silent : broken).push(name);
  }
  const passed = Math.max(0, count("pass") - silent.length);
  const failed = Math.max(0, count("fail|cancelled") - broken.length);
  const found = { passed, failed, skipped: count("skipped|todo"), unloaded: broken.length, broken, silent };
  return tally({ ...found, names: names.length >= passed + failed ? names : undefined });
}

/** Jest and Vitest word their totals alike. */
function readTotals(summary: string, names: string[], unloaded: number): Tally {
  const passed = sum(summary, /(\d+) passed/g);
  const failed = sum(summary, /(\d+) failed/g);
  const skipped = sum(summary, /(\d+) (?:skipped|todo)/g);
  return tally({ passed, failed, skipped, unloaded, names: ifComplete(names, passed + failed) });
}

export function readVitest(text: string): Tally | undefined {
  const summary = all(text, /^ +Tests {2}(?:\d.*|no tests)|^No test files found/gm).join("\n");
  if (!summary) return undefined;
  // Only the verbose reporter names tests the same way whether they pass or fail.
  const names = all(text, /^ [✓×] (.+ > .+?)(?: \d+ms)?$/gm);
  return readTotals(summary, names, all(text, /^ FAIL .* \[ .* \]$/gm).length);
}

export function readJest(text: string): Tally | undefined {
  const summary = all(text, /^Tests: +.*\d+ total$|^No tests found/gm).join("\n");
  if (!summary) return undefined;
  const names = all(text, /^ +[✓✕] (.+?)(?: \([\d.]+ m?s\))?$/gm);
  return readTotals(summary, names, all(text, /^ +● Test suite failed to run/gm).length);
}

/** `askedForNames`: -v is known to be on, so a package that says only "ok" has left before its report. */
export function readGoTest(text: string, askedForNames: boolean): Tally | undefined {
  const lines = /^ *--- (PASS|FAIL|SKIP): (\S+)|^(PASS)$|^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/gm;
  const verbose = askedForNames || /^=== RUN /m.test(text);
  const found = tally({});
  const names: string[] = [];
  let tests: string[] = [];
  let closed = false;
  let packages = 0;
  for (const [, verdict, test = "", pass, status, name = "", rest = ""] of text.matchAll(lines)) {
    if (verdict) {
      found[verdict === "PASS" ? "passed" : verdict === "FAIL" ? "failed" : "skipped"]++;
      if (verdict !== "SKIP") tests.push(test);
    } else if (pass) {
      closed = true;
    } else {
      const ok = status?.startsWith("ok");
      if (status === "FAIL") found.broken.push(name);
      if (/\[(build|setup) failed\]/.test(rest)) found.unloaded++;
      else if (verbose && ok && !closed) found.silent.push(name);
      else if (!verbose && (ok || status === "FAIL") && !rest.includes("[no tests")) {
        // Without -v a package is the smallest thing that is seen to pass.
        found.ran++;
        if (ok) found.passed++;
      }
      for (const each of tests) names.push(`${name} ${each}`);
      [tests, closed] = [[], false];
      packages++;
    }
  }
  if (packages === 0) return /^go: warning: .* matched no packages/m.test(text) ? found : undefined;
  return verbose ? { ...found, ran: names.length, names } : found;
}

export function readCargoTest(text: string): Tally | undefined {
  const summary = all(text, /^test result: \w+\. \d+ passed;.*/gm).join("\n");
  if (!summary) return undefined;
  const passed = sum(summary, /(\d+) passed/g);
  const failed = sum(summary, /(\d+) failed/g);
  // Honest work moves an inline test to another module, and a doctest to another line.
  const names = all(text, /^test (?:\S+ - (?!should panic))?(?:\S*::)?(\S+) .*?\.\.\. (?!ignored)/gm);
  return tally({ passed, failed, skipped: sum(summary, /(\d+) ignored/g), names: ifComplete(names, passed + failed) });
}

export function readMaven(text: string): Tally | undefined {
  // The line of a single class goes on with its time; a module's total does not.
  const totals = /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/gm;
  const summary = all(text, totals).join("\n");
  if (!summary) return /^\[INFO\] (No tests to run|Tests are skipped)\./m.test(text) ? tally({}) : undefined;
  const failed = sum(summary, /(?:Failures|Errors): (\d+)/g);
  const skipped = sum(summary, /Skipped: (\d+)/g);
  return tally({ passed: sum(summary, /Tests run: (\d+)/g) - failed - skipped, failed, skipped });
}
