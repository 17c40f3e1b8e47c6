import type { Span } from "./matches.ts";

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? "";
const solid = (line: string) => line.replace(/[ \t\r]+/g, "");

/** Rewrites `replacement`, which is indented like `wanted`, in the indentation that `file` has at `span`. */
export function reindent(file: string, span: Span, wanted: string, replacement: string): string {
  const lineStart = span.start === 0 ? 0 : file.lastIndexOf("\n", span.start - 1) + 1;
  const pairs = pairLines(wanted, file.slice(span.start, span.end), indentOf(file.slice(lineStart, span.end)));
  const byLine = new Map(pairs.map(({ given, actual }) => [given, actual]));
  const byIndent = new Map(pairs.map(({ given, actual }) => [indentOf(given), actual]));
  const levels = [...byIndent].sort(([a], [b]) => a.length - b.length);

  const lines = replacement.split("\n");
  const fileStep = indentStep(file.split("\n"));
  // A quote often leaves out the indentation of its first line, which would look like a step.
  const givenStep = indentStep(lines.slice(1)) ?? indentStep(lines) ?? fileStep ?? "    ";

  /** Maps an indentation that the quote lacks: the nearest one that it has, plus as many of the file's indent steps. */
  const translate = (indent: string) => {
    const [given = "", actual = ""] = levels.findLast(([level]) => level.length <= indent.length) ?? levels[0] ?? [];
    const step = fileStep ?? givenStep;
    const extra = indent.length - given.length;
    const steps = Math.trunc(extra / givenStep.length);
    if (extra < 0) return actual.slice(0, Math.max(0, actual.length + steps * step.length));
    return actual + step.repeat(steps) + " ".repeat(extra % givenStep.length);
  };

  const indented = lines.map((line, index) => {
    if (index === 0 && span.start > lineStart) return line;
    const indent = indentOf(line);
    if (indent === line) return "";
    return (byLine.get(line) ?? byIndent.get(indent) ?? translate(indent)) + line.slice(indent.length);
  });
  return indented.join("\n");
}

/** Gives each line of the quote the indentation of the file's line that starts at the same word, where one does. */
function pairLines(wanted: string, found: string, firstIndent: string): { given: string; actual: string }[] {
  const actual = byOffset(found.split("\n").map((line, index) => (index === 0 ? firstIndent + solid(line) : line)));
  return [...byOffset(wanted.split("\n"))].flatMap(([offset, given]) => {
    const line = actual.get(offset);
    return line === undefined ? [] : { given, actual: indentOf(line) };
  });
}

/** Lines that are not blank, by how many characters other than whitespace come before them. */
function byOffset(lines: string[]): Map<number, string> {
  const found = new Map<number, string>();
  let offset = 0;
  for (const line of lines) {
    const { length } = solid(line);
    if (length > 0) found.set(offset, line);
    offset += length;
  }
  return found;
}

/** What most often is added to, or taken from, the indentation between one line and the next. */
function indentStep(lines: string[]): string | undefined {
  const indents = lines.filter((line) => indentOf(line) !== line).map(indentOf);
  const votes = new Map<string, number>();
  for (const [index, indent] of indents.entries()) {
    const previous = indents[index - 1] ?? indent;
    const step = indent.slice(previous.length) || previous.slice(indent.length);
    // One space is alignment, as in a block comment.
    if (step !== "" && step !== " ") votes.set(step, (votes.get(step) ?? 0) + 1);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}
