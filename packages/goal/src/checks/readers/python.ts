import { all } from "../../matches.ts";
import { distinct, ifComplete, sum, type Tally, tally } from "../tally.ts";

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
  // A test is listed once for each subtest that fails. A failing setUpClass is no test, and leaves the list short.
  const listed =
    /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?!(?:setUp|tearDown)(?:Class|Module) )(\w+ \((?!unittest\.loader)[\w.]+\))/gm;
  const failures = ifComplete(all(text, listed), failed);
  const failing = failures && distinct(failures);
  return tally({ passed: Math.max(0, ran - failed), failed, skipped, ran, unloaded, names, failing });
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
  const spelled = (tests: string[]) => distinct(tests).map((name) => name.replace(/\[.*/, ""));
  const failing = failures.length > 0 || failed === 0 ? spelled(failures) : undefined;
  const names = passes.length === passed && failing ? spelled([...passes, ...failures]) : undefined;
  const ran = names?.length ?? passed + sum(summary, /(\d+) failed/g);
  return tally({ passed, failed, skipped: sum(summary, /(\d+) (?:skipped|xfailed)/g), ran, unloaded, names, failing });
}
