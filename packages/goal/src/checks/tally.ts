import { all } from "../matches.ts";
/** What one runner said about its tests. */
export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
  /** Tests that were executed. Not always passed + failed: one test may fail several times. */
  ran: number;
  /** Files or packages that could not be loaded. They are not among the tests. */
  unloaded: number;
  /** The tests that were executed, if the runner named them all. */
  names?: string[];
  /** The tests that failed, spelled as in `names`, if the runner named them all. */
  failing?: string[];
  /** Files or packages that failed as a whole. */
  broken: string[];
  /** Files or packages that passed without naming a test. */
  silent: string[];
}

export function tally(part: Partial<Tally>): Tally {
  const { passed = 0, failed = 0 } = part;
  const failing = failed === 0 ? [] : part.failing;
  return { passed, failed, skipped: 0, ran: passed + failed, unloaded: 0, broken: [], silent: [], ...part, failing };
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const total = (field: "passed" | "failed" | "skipped" | "ran" | "unloaded") =>
    tallies.reduce((sum, each) => sum + each[field], 0);
  return {
    passed: total("passed"),
    failed: total("failed"),
    skipped: total("skipped"),
    ran: total("ran"),
    unloaded: total("unloaded"),
    names: tallies.every(({ names }) => names) ? tallies.flatMap(({ names = [] }) => names) : undefined,
    failing: tallies.every(({ failing }) => failing) ? tallies.flatMap(({ failing = [] }) => failing) : undefined,
    broken: tallies.flatMap(({ broken }) => broken),
    silent: tallies.flatMap(({ silent }) => silent),
  };
}

/** The sum of the numbers that `pattern` captures. */
export const sum = (text: string, pattern: RegExp): number =>
  all(text, pattern).reduce((total, number) => total + Number(number), 0);

/** A list of tests that disagrees with the runner's own count has missed some, or taken other output for one. */
export const ifComplete = (names: string[], count: number) => (names.length === count ? names : undefined);

export const distinct = (names: readonly string[]) => [...new Set(names)];

/** One test, as a runner that lists them all gave it. */
export interface TestCase {
  name: string;
  /** `unloaded` is for an entry that stands for a file or a class whose tests could not start. */
  verdict: "passed" | "failed" | "skipped" | "unloaded";
}

export function tallyOf(cases: readonly TestCase[]): Tally {
  const having = (...verdicts: TestCase["verdict"][]) =>
    cases.filter(({ verdict }) => verdicts.includes(verdict)).map(({ name }) => name);
  const ifNamed = (names: string[]) => (names.includes("") ? undefined : names);
  return tally({
    passed: having("passed").length,
    failed: having("failed").length,
    skipped: having("skipped").length,
    unloaded: having("unloaded").length,
    names: ifNamed(having("passed", "failed")),
    failing: ifNamed(having("failed")),
  });
}

/** Adds failures that belong to no test, such as that of a hook. The tests that they kept from running are unknown. */
export const withOtherFailures = (found: Tally, count: number): Tally =>
  count > 0 ? { ...found, failed: found.failed + count, failing: undefined } : found;
