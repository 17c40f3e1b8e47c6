import { type Row, THEME } from "../style.ts";
import { hangingIndent, wrap } from "../text/rows.ts";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
/** What git puts under its own heading, and which tells a reader nothing more. */
const REPEATED = /^(index|---|\+\+\+) /;
const STYLES = { "+": THEME.good, "-": THEME.bad, " ": undefined };

/** A unified diff with line numbers, the old one for a removed line. Its signs say all that its colours do. */
export function diffRows(diff: string, width: number): Row[] {
  const lines = diff.replace(/\n$/, "").split("\n");
  const last = lines.reduce((most, line) => {
    const [, from = 0, removed = 1, to = 0, added = 1] = HUNK.exec(line) ?? [];
    return Math.max(most, Number(from) + Number(removed), Number(to) + Number(added));
  }, 0);
  const digits = String(last).length;
  let [old, now, oldLeft, nowLeft, hunks] = [0, 0, 0, 0, 0];
  let named = false;

  return lines.flatMap((line): Row[] => {
    const hunk = HUNK.exec(line);
    if (hunk) {
      [old = 0, oldLeft = 0, now = 0, nowLeft = 0] = hunk.slice(1).map((number) => Number(number ?? 1));
      return hunks++ > 0 ? [[["⋮".padStart(digits), THEME.quiet]]] : [];
    }
    const sign = line[0];
    if (oldLeft + nowLeft <= 0 || (sign !== "+" && sign !== "-" && sign !== " ")) {
      if (sign !== "\\") hunks = 0;
      named ||= line.startsWith("diff --git ");
      if (named && REPEATED.test(line)) return [];
      return wrap([[line, line.startsWith("diff ") ? THEME.strong : THEME.quiet]], width);
    }
    const number = String(sign === "-" ? old : now).padStart(digits);
    if (sign !== "+") [old, oldLeft] = [old + 1, oldLeft - 1];
    if (sign !== "-") [now, nowLeft] = [now + 1, nowLeft - 1];
    const text = wrap([[line.slice(1), STYLES[sign]]], width - digits - 3, { exact: true });
    return hangingIndent(text, [
      [number, THEME.quiet],
      [` ${sign} `, STYLES[sign]],
    ]);
  });
}
