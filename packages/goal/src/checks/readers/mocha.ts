// Tests go by their own titles. The headings of suites cannot be told from what the tests print.
import { all } from "../../matches.ts";
import { ifComplete, sumOf, type Tally, tally, withOtherFailures } from "../tally.ts";
import { MOCHA_NON_TEST } from "./text.ts";

const TOTALS = /^ {2}(\d+) passing \(\d+\w+\)$(?:\n {2}(\d+) pending$)?(?:\n {2}(\d+) failing$)?/gm;

export function readMocha(text: string): Tally | undefined {
  const runs = [...text.matchAll(TOTALS)];
  if (runs.length === 0) return /^Error: No test files found/m.test(text) ? tally({}) : undefined;
  let from = 0;
  return sumOf(
    runs.map((run, at) => {
      const [passed = 0, skipped = 0, failed = 0] = run.slice(1).map((count) => Number(count ?? 0));
      const details = detailsIn(text.slice(run.index, runs[at + 1]?.index), failed);
      const listing = text.slice(from, run.index);
      from = run.index + details.length;
      return { ...readRun(listing, details.paths, passed, failed), skipped };
    }),
  );
}

function readRun(listing: string, paths: string[][], passed: number, failed: number): Tally {
  const passes = all(listing, /^ +[✔✓√] (.*?)(?: \(\d+ms\)|: \d+ms)?$/gm);
  // Where the listing has the failures, it spells them as it does the passes.
  const listed = ifComplete(all(listing, /^ +\d+\) (.*)/gm), failed);
  const titles =
    listed ??
    ifComplete(
      paths.map((path) => path.at(-1) ?? ""),
      failed,
    );
  if (!titles) return tally({ passed, failed });

  // One test can fail twice, or fail after it has passed, as when it calls `done` again.
  const once = new Map(titles.map((title, at) => [paths[at]?.join("\n") ?? at, title]));
  const failing = [...once.values()].filter((title) => !MOCHA_NON_TEST.test(title));
  const late = new Set(all(listing, /^ +[✔✓√] (.*?)(?: \(\d+ms\))?\n +\d+\) \1$/gm));
  const others = failing.filter((title) => !late.has(title));
  const names = ifComplete(passes, passed)?.concat(others);
  const found = tally({ passed, failed: failing.length, ran: passed + others.length, names, failing });
  return withOtherFailures(found, once.size - failing.length);
}

/** The suites and the title of each failure that is described after the totals, and how far those descriptions reach. */
function detailsIn(text: string, failed: number): { paths: string[][]; length: number } {
  const paths: string[][] = [];
  let length = 0;
  // Titles are indented by 7, 9 and so on, and the error by 5.
  for (const match of text.matchAll(/^ {2}(\d+)\) (.*(?:\n {7,}\S.*)*)/gm)) {
    if (paths.length === failed || Number(match[1]) !== paths.length + 1) continue;
    paths.push(all((match[2] ?? "").replace(/:$/, ""), /\S.*/g));
    length = match.index + match[0].length;
  }
  return { paths, length };
}
