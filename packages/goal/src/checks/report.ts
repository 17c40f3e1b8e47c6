import { stripVTControlCharacters } from "node:util";
import { all } from "../matches.ts";
import { FAILURE_LINE, LOAD_ERROR, RUNNER_NAMES, RUNNERS, type RunnerName, STOPPED_EARLY } from "./runners.ts";
import { sumOf, type Tally } from "./tally.ts";

/** What the output of a check says. Plain data. */
export interface Report {
  /** The test runners that gave their closing report. */
  tests: Partial<Record<RunnerName, Tally>>;
  /** Test runners that began a run and did not report on it. */
  unfinished: RunnerName[];
  /** The errors of compilers and linters. */
  errors: Partial<Record<RunnerName, number>>;
  failureLines: number;
  /** Something could not be loaded or compiled. */
  loadTrouble: boolean;
  stoppedEarly: boolean;
}

/** How turbo and `pnpm -r` announce a prefix. Only announced ones are taken off, so that no other line is mangled. */
const ANNOUNCEMENT = /^(\S+:\S+): cache (?:miss|hit|bypass)|^(\S+ \S+)\$ /;

export const plain = (output: string) => stripVTControlCharacters(output).replaceAll("\r\n", "\n");

/** Sorts the interleaved output of a monorepo's tasks into one text for each. */
function streamsOf(text: string): string[] {
  const rest: string[] = [];
  const streams = new Map<string, string[]>();
  for (const line of text.split("\n")) {
    const announced = ANNOUNCEMENT.exec(line);
    const name = announced?.[1] ?? announced?.[2];
    if (name && !streams.has(name)) streams.set(name, []);
    const prefix = /^(.+?):(?: |$)/.exec(line);
    const stream = prefix?.[1] ? streams.get(prefix[1]) : undefined;
    // No report has long lines, and patterns are slow on them.
    (stream ?? rest).push(line.slice(stream ? prefix?.[0].length : 0).slice(0, 1000));
  }
  return [rest, ...streams.values()].map((lines) => lines.join("\n"));
}

/** `askedForNames` lists the runners whose prelude is known to have taken effect. */
export function readReport(output: string, askedForNames: readonly RunnerName[] = []): Report {
  const streams = streamsOf(plain(output));
  const text = streams.join("\n");
  const failureLines = text.split("\n").filter((line) => FAILURE_LINE.test(line)).length;
  const report: Report = {
    tests: {},
    unfinished: [],
    errors: {},
    failureLines,
    loadTrouble: LOAD_ERROR.test(text),
    stoppedEarly: STOPPED_EARLY.test(text),
  };
  const unquoted = streams.map((stream) =>
    RUNNER_NAMES.reduce((rest, name) => RUNNERS[name].outside?.(rest) ?? rest, stream),
  );
  for (const name of RUNNER_NAMES) {
    const { read, outside, brackets, errors } = RUNNERS[name];
    const tallies = (outside ? streams : unquoted).flatMap(
      (stream) => read?.(stream, askedForNames.includes(name)) ?? [],
    );
    if (tallies.length > 0) report.tests[name] = sumOf(tallies);
    if (brackets && all(text, brackets[0]).length > all(text, brackets[1]).length) report.unfinished.push(name);
    const count = errors ? all(text, errors).length : 0;
    if (count > 0) report.errors[name] = count;
  }
  return report;
}

export const totalOf = (report: Report): Tally => sumOf(Object.values(report.tests));

export const errorCount = ({ errors }: Report) => Object.values(errors).reduce((total, count) => total + count, 0);

/** A runner got to its report, and had no test to run. */
export function foundNoTests(report: Report): boolean {
  const { ran, skipped, unloaded, silent } = totalOf(report);
  const hasTrouble = report.loadTrouble || Object.keys(report.errors).length > 0;
  return Object.keys(report.tests).length > 0 && ran + skipped + unloaded + silent.length === 0 && !hasTrouble;
}
