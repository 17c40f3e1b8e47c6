import type { FileChange } from "@pi2/agent-core";
import { hasSecretName } from "@pi2/agent-core/internal";
import { belongsToTests } from "@pi2/goal/internal";
import type { BranchDiff } from "@pi2/session/internal";
import { sectionsOf } from "./diff.ts";
import type { ReviewFile } from "./types.ts";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Git finds no renames here, so its first line has the same name twice. It quotes an unusual one as C would. */
function pathIn(section: string): string {
  const names = /^diff --git ([^\n]*)/.exec(section)?.[1] ?? "";
  const name = names.slice(0, (names.length - 1) / 2);
  if (!name.startsWith('"')) return name.slice(2);
  const bytes = Buffer.from(name.slice(3, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

/** Each file with its patch, those of `changedTests` first. `others` are changes that the diff may lack. */
export function reviewFiles(
  diff: BranchDiff | undefined,
  others: readonly FileChange[],
  changedTests?: readonly string[],
): ReviewFile[] {
  const patches = new Map<string, string>();
  let last = "";
  for (const section of sectionsOf(diff?.patch ?? "")) {
    last = pathIn(section);
    patches.set(last, (patches.get(last) ?? "") + section);
  }
  const all = new Map([...others, ...(diff?.files ?? [])].map((file) => [file.path, file]));
  const edited = new Set(changedTests);
  const files = Array.from(all.values(), (file): ReviewFile => {
    const { path, change } = file;
    const patch = patches.get(path) ?? "";
    const lines = patch
      .split(/^diff --git .*/m)
      .flatMap((part) => part.split("\n@@").slice(1).join("\n@@").split("\n"));
    const count = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
    const isSecret = "secret" in file || hasSecretName(path);
    const isCut = diff?.truncated && (!patch || path === last);
    return {
      path,
      change: change === "unsaved" ? "changed" : change,
      test: edited.has(path) || belongsToTests(path),
      added: count("+"),
      removed: count("-"),
      patch,
      not_shown: isSecret ? "secret" : isCut ? "too_large" : patch ? null : "no_copy",
    };
  });
  const rank = ({ path, test, change }: ReviewFile) => (edited.has(path) ? 0 : !test ? 3 : change === "added" ? 2 : 1);
  return files.sort((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1));
}

/** Where no guard has told which tests changed. */
export const changedTestsAmong = (files: readonly ReviewFile[]) =>
  files.flatMap(({ path, test, change }) => (test && change !== "added" ? path : []));
