import { plain } from "./report.ts";
import { FAILURE_LINE } from "./runners.ts";

const MAX_CHARS = 4000;
const TAIL_CHARS = 1000;
const MAX_LINE = 300;
const LINES_BEFORE = 4;

/** Passing tests, progress and the frames of a runner's own code. */
const NOISE =
  /^\s*$|^\s*(?:[✓✔] |ok \d+ - |--- PASS|=== (?:RUN|PAUSE|CONT)|PASSED |# Subtest|duration_ms|(?:---|\.\.\.)$|Compiling |Download|Start +\d+: |\[ +(?:RUN|OK) +\] |\[ *\d+%\] Buil)| Passed +[\d.]+ sec$|^> Task \S+(?: UP-TO-DATE| NO-SOURCE| FROM-CACHE)?$|\.\.\. ok$| PASSED +\[|node:(?:internal|async_hooks)|^\s+at (?:org\.junit|org\.apache\.maven|java\.base)/;

const FAILURES_HEADING = /^=+ (?:FAILURES|ERRORS)|^ {2}\d+ failing$|^Failures:$|\*\*\*(?:Failed|Exception|Timeout)/;

/** Of a long output, keeps what follows the first failure, and the end, where runners sum up. */
export function excerptOf(output: string): string {
  const lines = plain(output)
    .split("\n")
    .map((line) => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE).toWellFormed()}…` : line))
    .filter((line) => !NOISE.test(line));
  if (fitting(lines, MAX_CHARS) === lines.length) return lines.join("\n");
  const tail = lines.length - fitting(lines.toReversed(), TAIL_CHARS);
  const first = lines.findIndex((line) => FAILURE_LINE.test(line) || FAILURES_HEADING.test(line));
  const latest = lines.length - fitting(lines.toReversed(), MAX_CHARS);
  const start = first < 0 ? latest : Math.min(latest, Math.max(0, first - LINES_BEFORE));
  const end = start === latest ? tail : start + fitting(lines.slice(start, tail), MAX_CHARS - TAIL_CHARS);
  const gap = (count: number) => (count > 0 ? [`[${count} lines left out; run the check to see them]`] : []);
  return [...gap(start), ...lines.slice(start, end), ...gap(tail - end), ...lines.slice(tail)].join("\n");
}

/** How many of the first lines fit in `chars`. */
function fitting(lines: readonly string[], chars: number): number {
  let left = chars;
  const over = lines.findIndex((line) => {
    left -= line.length + 1;
    return left < 0;
  });
  return over < 0 ? lines.length : over;
}
