import { all } from "../../matches.ts";
import { sum, sumOf, type Tally, type TestCase, tally, tallyOf, withOtherFailures } from "../tally.ts";
import { MOCHA_NON_TEST, ownTitle } from "./text.ts";

/** One `ok` or `not ok` line. */
interface TestPoint extends TestCase {
  /** It is an assertion inside a subtest, and no test itself. */
  isAssertion: boolean;
  /** The comment above it, with which tape names a test. */
  heading: string;
}

/** What one program printed. */
interface Stream {
  points: TestPoint[];
  /** How many points there are at the top level, and how many were announced. */
  count: number;
  plan?: number;
  hasVersion: boolean;
  bailedOut: boolean;
  /** Known by the totals that follow the plan. */
  producer?: "tape" | "node:test";
  /** tape's skipped tests, which have a heading and no point. */
  skippedHeadings: number;
}

const PROVE_TOTALS = /^Files=\d+, Tests=(\d+), /gm;

export function readTap(text: string): Tally | undefined {
  if (!/^(?:1\.\.\d|Bail out!)/m.test(text) || text.search(PROVE_TOTALS) >= 0) return undefined;
  // Any program may print a range such as `1..5`, so a plan alone is no report.
  const ended = streamsIn(text).filter(
    ({ plan, count, hasVersion, bailedOut }) => bailedOut || (plan !== undefined && (count > 0 || hasVersion)),
  );
  const streams = ended.filter(({ producer }) => producer !== "node:test");
  return streams.length > 0 ? sumOf(streams.map(tallyOfStream)) : undefined;
}

function streamsIn(text: string): Stream[] {
  const streams: Stream[] = [];
  const begin = (hasVersion = false): Stream => {
    const next = { points: [], count: 0, hasVersion, bailedOut: false, skippedHeadings: 0 };
    streams.push(next);
    return next;
  };
  const subtests = new Set(all(text, /^ *# Subtest: (.*)/gm).map((name) => name.trim()));
  let stream = begin();
  let heading = "";
  for (const line of withoutYaml(text)) {
    const isFull = stream.plan !== undefined && stream.count >= stream.plan;
    const point = /^( *)(not )?ok (\d+)(?: -(?= |$))?( .*)?$/.exec(line);
    const plan = /^1\.\.(\d+)(?: *#.*)?$/.exec(line);
    if (point) {
      const [, indent, not, number, rest = ""] = point;
      if (isFull && !indent && number === "1") stream = begin();
      if (!indent) stream.count++;
      const [description = ""] = rest.split(/ # (?:skip|todo|time=)/i, 1);
      const name = description.trim();
      const verdict = / # (?:skip|todo)/i.test(rest) ? "skipped" : not ? "failed" : "passed";
      const isAssertion = Boolean(indent) && verdict !== "skipped" && !subtests.has(name) && !rest.includes(" # time=");
      // bats --timing adds the time.
      stream.points.push({ name: ownTitle(name.replace(/ in \d+ms$/, "")), verdict, isAssertion, heading });
    } else if (plan) {
      if (stream.plan !== undefined) stream = begin();
      stream.plan = Number(plan[1]);
    } else if (/^TAP version \d+$/.test(line)) stream = begin(true);
    else if (line.startsWith("Bail out!")) stream.bailedOut = true;
    else if (/^# duration_ms \d/.test(line)) stream.producer = "node:test";
    else if (/^# pass {2}\d/.test(line)) stream.producer = "tape";
    else if (line.startsWith("# SKIP ")) stream.skippedHeadings++;
    else if (line.startsWith("# ")) heading = line.slice(2);
  }
  return streams;
}

/** The lines outside the blocks that describe a failure, which may quote anything. */
function* withoutYaml(text: string): Generator<string> {
  let indent: string | undefined;
  for (const line of text.split("\n")) {
    if (indent !== undefined && (line.startsWith(indent) || line.trim() === "")) {
      if (line === `${indent}...`) indent = undefined;
      continue;
    }
    indent = /^( +)---$/.exec(line)?.[1];
    if (indent === undefined) yield line;
  }
}

function tallyOfStream({ points, count, plan, bailedOut, producer, skippedHeadings }: Stream): Tally {
  // AVA reports a file that it could not load as points beyond its plan.
  if (plan === 0 && count > 0) return tally({ unloaded: points.filter(({ verdict }) => verdict === "failed").length });
  const cases = producer === "tape" ? byHeading(points) : points.filter(({ isAssertion }) => !isAssertion);
  const tests = cases.filter(({ name, verdict }) => verdict !== "failed" || !MOCHA_NON_TEST.test(name));
  const found = tallyOf(tests);
  found.skipped += skippedHeadings;
  const beyondPlan = Math.max(0, count - (plan ?? count));
  if (beyondPlan > 0)
    return { ...found, ran: Math.max(0, found.ran - beyondPlan), names: undefined, failing: undefined };
  return withOtherFailures(found, cases.length - tests.length + (bailedOut || count !== plan ? 1 : 0));
}

/** tape's points are assertions, whose number and wording change when one fails. */
function byHeading(points: readonly TestPoint[]): TestCase[] {
  const tests: TestCase[] = [];
  for (const { heading, verdict } of points) {
    const last = tests.at(-1);
    if (last?.name !== heading) tests.push({ name: heading, verdict });
    else if (verdict === "failed" || last.verdict === "skipped") last.verdict = verdict;
  }
  return tests;
}

/** prove counts assertions, and names files. */
export function readProve(text: string): Tally | undefined {
  if (text.search(PROVE_TOTALS) < 0) return undefined;
  const ran = sum(text, PROVE_TOTALS);
  const troubled = [...text.matchAll(/^(\S+) +\(Wstat: (\d+).* Tests: (\d+) Failed: (\d+)\)$/gm)]
    .map(([, file = "", status, tests, failed]) => ({ file, status, tests: Number(tests), failed: Number(failed) }))
    // A file is also listed when a test that was marked TODO has passed.
    .filter(({ status, tests, failed }) => status !== "0" || failed > 0 || tests === 0);
  const failing = troubled.filter(({ tests }) => tests > 0);
  const failed = failing.reduce((total, file) => total + Math.max(1, file.failed), 0);
  const files = all(text, /^(?:\[[\d:]+\] )?(\S+) \.{2,} (?!skipped)/gm);
  const skipped = all(text, /^(?:\[[\d:]+\] )?\S+ \.{2,} skipped/gm).length;
  return tally({
    passed: Math.max(0, ran - failed),
    failed,
    skipped,
    ran,
    unloaded: troubled.length - failing.length,
    names: files.length + skipped === sum(text, /^Files=(\d+), /gm) ? files : undefined,
    failing: failing.map(({ file }) => file),
  });
}
