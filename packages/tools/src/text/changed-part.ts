/**
 * The whole lines in which two texts differ, with `margin` more on each side, and where they start. A small change to
 * a large file can then be looked at without splitting the file into millions of lines.
 */
export function changedPart(before: string, after: string, margin = 0): { before: string; after: string; at: number } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;

  const startOfLine = (at: number) => (at > 0 ? before.lastIndexOf("\n", at - 1) + 1 : 0);
  let at = startOfLine(head);
  for (let line = 0; line < margin; line++) at = startOfLine(at - 1);
  let end = before.length - tail;
  for (let line = 0; line <= margin; line++) end = before.indexOf("\n", end) + 1 || before.length;
  return { before: before.slice(at, end), after: after.slice(at, after.length - (before.length - end)), at };
}
