// The work of a goal as a diff for a model to read.
import { join } from "node:path";
import { estimateTokens } from "@pi2/agent-core/internal";
import { structuredPatch } from "diff";
import type { ChangedFile } from "./guard/changed-files.ts";
import type { GoalAgent } from "./ports.ts";

const DIFF_TIMEOUT_MS = 2000;
const MAX_LISTED = 100;

/** Lock files, data, docs and generated files. They come after code, where there is no room for both. */
const NOT_CODE = /\.(lock|sum|json|jsonl|ya?ml|xml|csv|tsv|txt|md|rst|svg|snap|map|min\.\w+)$/i;

export const isSource = ({ path, withheld }: ChangedFile) => !withheld && !NOT_CODE.test(path);

/** Whatever a model could take for the end of a line, or a terminal for a command. */
const BREAKS = /[^\P{Cc}\t]|[\p{Zl}\p{Zp}]/gu;
const escaped = (text: string) => text.replace(BREAKS, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);

const heading = ({ path, change }: ChangedFile) => `${change === "unsaved" ? "changed" : change}: ${escaped(path)}`;

/** Each line of a file stands behind its number and a sign, so none can pass for a line of the prompt. */
function patchOf(file: ChangedFile): string | undefined {
  const [before, after] = [file.before, file.after].map((text) => text.replaceAll("\r\n", "\n")) as [string, string];
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return undefined;
  const hunks = patch.hunks.map(({ newStart, lines }) => {
    let number = newStart;
    const margin = (line: string) =>
      `${line.startsWith("-") ? "" : number++}`.padStart(`${newStart + lines.length}`.length);
    return lines
      .filter((line) => !line.startsWith("\\"))
      .map((line) => `${margin(line)} ${line[0]} ${escaped(line.slice(1))}`)
      .join("\n");
  });
  return `== ${heading(file)}\n${hunks.join("\n  ...\n")}`;
}

/** As many whole files as fit in `tokens`, code and small files first. The rest are named. */
export function workDiff(files: readonly ChangedFile[], tokens: number): { text: string; leftOut: ChangedFile[] } {
  const sizeOf = ({ before, after }: ChangedFile) => before.length + after.length;
  const byNeed = files.toSorted((a, b) => Number(isSource(b)) - Number(isSource(a)) || sizeOf(a) - sizeOf(b));
  const patches = new Map<ChangedFile, string>();
  let left = tokens;
  for (const file of byNeed) {
    // Where the lengths alone differ by more than there is room for, working out the diff would only cost time.
    const mayFit = !file.withheld && Math.abs(file.after.length - file.before.length) / 4 < left;
    const patch = mayFit ? patchOf(file) : undefined;
    if (patch === undefined || estimateTokens(patch) > left) continue;
    patches.set(file, patch);
    left -= estimateTokens(patch);
  }
  const leftOut = byNeed.filter((file) => !patches.has(file));
  const lines = [
    ...files.flatMap((file) => patches.get(file) ?? []),
    ...leftOut.slice(0, MAX_LISTED).map((file) => `== ${heading(file)} (not shown: ${file.withheld ?? "no room"})`),
    ...(leftOut.length > MAX_LISTED ? [`== ${leftOut.length - MAX_LISTED} more files are not shown`] : []),
  ];
  return { text: `<diff>\n${lines.join("\n")}\n</diff>`.toWellFormed(), leftOut };
}

/** Without the text of the files that the user keeps from models. */
export async function readable(files: readonly ChangedFile[], root: string, agent: GoalAgent, signal: AbortSignal) {
  const allowed: ChangedFile[] = [];
  for (const file of files) {
    const mayRead = file.withheld || ((await agent.mayRead?.(join(root, file.path), signal)) ?? true);
    allowed.push(mayRead ? file : { ...file, before: "", after: "", withheld: "secret" });
  }
  return allowed;
}
