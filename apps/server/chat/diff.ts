import { h, visible } from "./dom.ts";

const MAX_LINES = 2000;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

interface Row {
  kind: "file" | "hunk" | "added" | "removed" | "same";
  text: string;
  number?: number;
}

/** A hunk's counts tell a removed `-- comment` from the next file's heading. */
function rowsOf(diff: string): Row[] {
  let [before, after, left] = [0, 0, 0];
  return diff
    .replace(/\n$/, "")
    .split(/\r?\n/)
    .map((text): Row => {
      const hunk = HUNK.exec(text);
      if (hunk) {
        [before, after, left] = [Number(hunk[1]), Number(hunk[3]), Number(hunk[2] ?? 1) + Number(hunk[4] ?? 1)];
        return { kind: "hunk", text };
      }
      if (text.startsWith("\\")) return { kind: "hunk", text };
      if (left <= 0 && /^(--- |\+\+\+ |diff |index |(new|deleted) file |===)/.test(text)) return { kind: "file", text };
      const kind = text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "same";
      const number = left > 0 ? (kind === "removed" ? before : after) : undefined;
      if (kind !== "added") before++;
      if (kind !== "removed") after++;
      left -= kind === "same" ? 2 : 1;
      return { kind, text, number };
    });
}

export function diffView(diff: string): HTMLElement {
  const rows = rowsOf(diff);
  const shown = rows.slice(0, MAX_LINES).map(({ kind, text, number }) => {
    const row = h("div", kind, visible(text));
    row.dataset.line = String(number ?? "");
    return row;
  });
  const more = rows.length - shown.length;
  return h("div", "diff", ...shown, more > 0 && h("div", "hunk", `… and ${more} more lines`));
}
