import { ifComplete, type Tally, tally } from "../tally.ts";

/** `askedForNames`: -v is known to be on, so a package that says only "ok" has left before its report. */
export function readGoTest(text: string, askedForNames: boolean): Tally | undefined {
  const lines = /^ *--- (PASS|FAIL|SKIP): (\S+)|^(PASS)$|^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/gm;
  const verbose = askedForNames || /^=== RUN /m.test(text);
  const found = tally({});
  const names: string[] = [];
  const failing: string[] = [];
  let tests: string[] = [];
  let failures: string[] = [];
  let namedAllFailures = true;
  let closed = false;
  let packages = 0;
  for (const [, verdict, test = "", pass, status, name = "", rest = ""] of text.matchAll(lines)) {
    if (verdict) {
      found[verdict === "PASS" ? "passed" : verdict === "FAIL" ? "failed" : "skipped"]++;
      if (verdict !== "SKIP") tests.push(test);
      if (verdict === "FAIL") failures.push(test);
    } else if (pass) {
      closed = true;
    } else {
      const ok = status?.startsWith("ok");
      if (status === "FAIL") found.broken.push(name);
      const isUnbuilt = /\[(build|setup) failed\]/.test(rest);
      // A timeout or an exit fails the package without a verdict on the test.
      if (status === "FAIL" && !isUnbuilt && failures.length === 0) namedAllFailures = false;
      if (isUnbuilt) found.unloaded++;
      else if (verbose && ok && !closed) found.silent.push(name);
      else if (!verbose && (ok || status === "FAIL") && !rest.includes("[no tests")) {
        // Without -v a package is the smallest thing that is seen to pass.
        found.ran++;
        if (ok) found.passed++;
      }
      for (const each of tests) names.push(`${name} ${each}`);
      for (const each of failures) failing.push(`${name} ${each}`);
      [tests, failures, closed] = [[], [], false];
      packages++;
    }
  }
  if (packages === 0) return /^go: warning: .* matched no packages/m.test(text) ? found : undefined;
  found.failing = namedAllFailures ? ifComplete(failing, found.failed) : undefined;
  return verbose ? { ...found, ran: names.length, names } : found;
}
