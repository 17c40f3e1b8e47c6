import { changedPart } from "../text/changed-part.ts";
import { showControls } from "../text/control-pictures.ts";
import { MASKS, type Redactor } from "../text/redactor.ts";

/** If fewer lines are removed, a comment that looks like a placeholder is accepted as a real comment. */
const MANY_LINES = 3;
const MAX_PLACEHOLDER_CHARS = 160;

/** A bare ellipsis counts too, unless it is a spread such as `...rest`. */
const COMMENT = /^(\/\/|\{?\/\*|\(\*|\*|#|<!--|--|;|%|[[(]?(\.{3} |…))/;
const PLACEHOLDERS = [
  /(\.{3}|…)[\s([]*(the )?(rest|remaining|remainder|existing|previous|original|other|same|unchanged|omitted)\b/i,
  /\b(rest of|remaining|existing|previous|original|unchanged|omitted|as before)\b[\w\s]*(\.{3}|…)/i,
  /\b(rest|remaining|remainder|everything else|(existing|other) \w+)\b.*\b(unchanged|same|as before|omitted)\W*$/i,
  /^\W*(the )?rest of (the )?(file|code|class|function|method|implementation)( goes)?( here)?\W*$/i,
  /\bomitted for brevity\b/i,
];

/** Throws if the new text has a placeholder in place of real content. */
export function refuseLossyWrite(before: string, after: string, redactor: Redactor): void {
  const mask = [...new Set(after.match(MASKS))].find((mask) => redactor.isMask(mask) && !before.includes(mask));
  if (mask) {
    throw new Error(
      `Nothing was written: ${mask} only hides a key from you, and would be saved in the key's place. ` +
        "Use edit_file on the text around it, or refer to the key by its variable.",
    );
  }

  if (!before || !linesOf(changedPart(before, after).after).some(isPlaceholder)) return;
  const oldLines = linesOf(before);
  const newLines = linesOf(after);
  const known = new Set(oldLines);
  const placeholder = newLines.find((line) => isPlaceholder(line) && !known.has(line));
  if (!placeholder) return;
  const lost = countMissing(oldLines, newLines);
  if (lost < MANY_LINES) return;
  throw new Error(
    `Nothing was written: "${showControls(placeholder)}" would be saved as it is, and ${lost} lines would be lost. ` +
      "Write them out in full, or use edit_file on only the lines that change.",
  );
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

function isPlaceholder(line: string): boolean {
  return line.length <= MAX_PLACEHOLDER_CHARS && COMMENT.test(line) && PLACEHOLDERS.some((form) => form.test(line));
}

function countMissing(oldLines: string[], newLines: string[]): number {
  const spare = new Map<string, number>();
  for (const line of oldLines) spare.set(line, (spare.get(line) ?? 0) + 1);
  for (const line of newLines) spare.set(line, (spare.get(line) ?? 0) - 1);
  return [...spare.values()].reduce((sum, copies) => sum + Math.max(copies, 0), 0);
}
