// Vitest's in-source tests, which stand in a block under `if (import.meta.vitest)`.
import { withLineEndingsOf } from "../line-endings.ts";

/** Not `if (!import.meta.vitest)`, nor a condition inside a function: those hold source. */
const OPENING = /^if *\((.*&& *)?import\.meta\.vitest *(&&.*)?\).*[{;]/;
const STRING_OR_COMMENT = /\\.|"[^"]*"|'[^']*'|(^|\s)\/\/.*/g;

const countOf = (text: string, mark: string) => text.split(mark).length - 1;

/**
 * The text in pieces, of which those at odd places are the blocks. A block ends at the next brace that begins a line,
 * since only a full parser can tell braces from those in regular expressions and JSX.
 */
function piecesOf(text: string): string[] {
  const pieces = [""];
  let inTemplate = false;
  for (const line of text.split(/(?<=\n)/)) {
    const opens = pieces.length % 2 === 1 && OPENING.test(line.slice(0, 1000));
    if (opens) pieces.push("");
    pieces[pieces.length - 1] += line;
    if (pieces.length % 2 === 1) continue;
    const code = line.replace(STRING_OR_COMMENT, "").trimEnd();
    const closes = opens
      ? countOf(code, "{") === countOf(code, "}")
      : !inTemplate && code.startsWith("}") && !code.endsWith("{");
    if (closes) pieces.push("");
    else if (countOf(code, "`") % 2 === 1) inTemplate = !inTemplate;
  }
  return pieces;
}

export const vitestBlocksIn = (text: string): string[] =>
  text.includes("import.meta.vitest") ? piecesOf(text).filter((_, at) => at % 2 === 1) : [];

/** `source` with the blocks of `tests` in place of its own. Those for which it has no place go at its end. */
export function withVitestBlocksOf(source: string, tests: string): string {
  const wanted = vitestBlocksIn(withLineEndingsOf(source, tests));
  const pieces = piecesOf(source).map((piece, at) => (at % 2 === 1 ? (wanted.shift() ?? "") : piece));
  const ended = (piece: string) => (piece.endsWith("\n") ? piece : piece + withLineEndingsOf(source, "\n"));
  const all = [...pieces, ...wanted].filter(Boolean);
  return [...all.slice(0, -1).map(ended), ...all.slice(-1)].join("");
}
