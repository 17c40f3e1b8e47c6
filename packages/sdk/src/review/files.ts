import type { FileChange } from "@pi2/agent-core";
import { hasSecretName } from "@pi2/agent-core/internal";
import { pathOfPatch } from "@pi2/ai/text";
import { belongsToTests } from "@pi2/goal/internal";
import type { BranchDiff } from "@pi2/session/internal";
import { sectionsOf } from "./diff.ts";
import type { ReviewFile } from "./types.ts";

/** Each file with its patch, those of `changedTests` first. `others` are changes that the diff may lack. */
export function reviewFiles(
  diff: BranchDiff | undefined,
  others: readonly FileChange[],
  changedTests?: readonly string[],
): ReviewFile[] {
  const patches = new Map<string, string>();
  let last = "";
  for (const section of sectionsOf(diff?.patch ?? "")) {
    last = pathOfPatch(section);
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
