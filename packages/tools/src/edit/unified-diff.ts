import type { ToolOutput } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { countNewlines } from "../text/amounts.ts";
import { changedPart } from "../text/changed-part.ts";
import { jsonNote } from "./json-check.ts";

/** A file's text before and after a change. */
export interface Rewrite {
  before: string;
  after: string;
}

const CONTEXT_LINES = 3;
/** Finding the shortest diff costs the square of this. Beyond it, the changed stretch is shown as replaced. */
const MAX_EDIT_LINES = 1000;
const MAX_REPORTED_CHARS = 100_000;

/** A result for the model, with the start of the diff for front ends. */
export async function withDiff(
  toolbox: ToolboxContext,
  path: string,
  report: string,
  { before, after }: Rewrite,
): Promise<ToolOutput> {
  const content = [report, (await jsonNote(path, { before, after })) ?? []].flat().join("\n");
  const diff = await unifiedDiff(toolbox, { before, after });
  const end = diff.length > MAX_REPORTED_CHARS ? diff.lastIndexOf("\n", MAX_REPORTED_CHARS) + 1 : undefined;
  return { content, details: { diff: end === undefined ? diff : `${diff.slice(0, end)}\\ The rest is left out\n` } };
}

/** Its hunks, without the lines that name the file. */
export async function unifiedDiff({ redactor }: ToolboxContext, { before, after }: Rewrite): Promise<string> {
  const part = changedPart(before, after, CONTEXT_LINES);
  const [old, now] = [linesOf(part.before), linesOf(part.after)];
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, now.length);
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  [head, tail] = [Math.max(0, head - CONTEXT_LINES), Math.max(0, tail - CONTEXT_LINES)];
  const [from, to] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];

  const [fromText, toText] = [from, to].map((lines) => lines.map((line) => `${line}\n`).join(""));
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDIT_LINES };
  const shortest =
    fromText && toText ? (await import("diff")).structuredPatch("", "", fromText, toText, "", "", options) : undefined;
  const hunks = shortest?.hunks ?? [
    {
      oldStart: from.length && 1,
      oldLines: from.length,
      newStart: to.length && 1,
      newLines: to.length,
      lines: from.map((line) => `-${line}`).concat(to.map((line) => `+${line}`)),
    },
  ];
  const skipped = countNewlines(before.slice(0, part.at)) + head;
  const text = hunks.map(
    ({ oldStart, oldLines, newStart, newLines, lines }) =>
      `@@ -${oldStart + skipped},${oldLines} +${newStart + skipped},${newLines} @@\n${lines.join("\n")}\n`,
  );
  return before === after ? "" : redactor.redact(text.join(""));
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}
