import { distance } from "fastest-levenshtein";
import { abbreviate } from "../text/clip.ts";
import { showControls } from "../text/control-pictures.ts";

const COMPARED_CHARS = 200;
const LINES_AROUND = 3;

/** What a model may have copied from read_file that is not in the file. */
const HINTS: [RegExp, string][] = [
  [/\[REDACTED:/, "A [REDACTED:…] mask is not in the file: quote the text beside it."],
  [/\ufffd/, "A \ufffd stands for bytes that cannot be shown: quote the text beside it."],
  [/^\d+\t/, "Leave out the line numbers."],
];

/** Shows where `wanted` was probably meant to match. It is only ever shown: similar words may mean something else. */
export function nearestLines(text: string, wanted: string): string {
  if (text === "") return "The file is empty: use write_file.";
  const lines = text.replace(/\n$/, "").split("\n");
  const trimmed = lines.map((line) => line.trim());
  const present = new Set(trimmed);
  const quoted = wanted.split("\n").flatMap((line) => line.trim() || []);
  // The first line that the file lacks is where the quote went wrong.
  const probe = (quoted.find((line) => !present.has(line)) ?? quoted[0] ?? "").slice(0, COMPARED_CHARS);

  let nearest = 0;
  let lowest = Number.POSITIVE_INFINITY;
  for (const [index, whole] of trimmed.entries()) {
    const line = whole.slice(0, COMPARED_CHARS);
    // The quote may be only a part of its line, so extra length counts for little.
    const cost = distance(probe, line) - 0.75 * Math.max(0, line.length - probe.length);
    if (cost < lowest) [nearest, lowest] = [index, cost];
  }

  const first = Math.max(0, nearest - LINES_AROUND);
  const excerpt = lines
    .slice(first, nearest + LINES_AROUND + 1)
    .map((line, index) => `${first + index + 1}\t${showControls(abbreviate(line, COMPARED_CHARS))}`);
  const hint = HINTS.find(([sign]) => sign.test(wanted))?.[1] ?? "Copy it exactly.";
  return [`${hint} The nearest lines:`, ...excerpt].join("\n");
}
