// What a goal has changed, as a diff that can be logged: masked, bounded, and without the secret files.
import { relative } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { hasSecretName } from "@pi2/agent-core/internal";
import type { StoredGoal } from "@pi2/goal";
import { Repository } from "@pi2/goal/internal";
import type { Diff, GitSnapshots } from "@pi2/session";
import { type BranchDiff, loadWork } from "@pi2/session/internal";
import type { Redactor } from "@pi2/tools/internal";
import { commandEnvironment } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";

/** A goal may commit generated files of any size, and this goes on one line of the log. */
const MAX_PATCH_CHARS = 1_000_000;
const CHANGES: Record<string, BranchDiff["files"][number]["change"]> = { A: "added", D: "deleted" };

/** Each file's part of a patch. No line of a file's content begins like this, since each has a mark before it. */
export const sectionsOf = (patch: string) => patch.split(/(?<=\n)(?=diff --git |Large files a\/)/).filter(Boolean);

function bounded(files: BranchDiff["files"], patch: string): BranchDiff {
  if (patch.length <= MAX_PATCH_CHARS) return { files, patch };
  // So that one generated file does not crowd out the others.
  const smallestFirst = sectionsOf(patch).sort((a, b) => a.length - b.length);
  return { files, patch: `${smallestFirst.join("").slice(0, MAX_PATCH_CHARS)}\n`, truncated: true };
}

/** What is committed to its branch. No checkpoint has that, so it is logged, and outlasts the branch. */
export async function branchDiff(
  setup: Setup,
  redactor: Redactor,
  { state }: StoredGoal,
): Promise<BranchDiff | undefined> {
  const { origin, spec, kept, outcome } = state;
  if (!spec.branch || !origin.commit || state.tip === null) return undefined;
  const start = origin.commit;
  const repository = new Repository(setup.places.root, commandEnvironment(setup));
  const committed = state.tip ?? (await repository.tipOf(spec.branch));
  if (!committed) return undefined;
  // Of a goal that stopped short, the last work is on a branch of its own.
  const unmerged =
    outcome !== "done" && outcome !== "review" && kept.findLast((name) => name.startsWith(`${spec.branch}-unmerged`));
  const further = unmerged && (await repository.tipOf(unmerged));
  const tip = further && (await repository.contains(committed, further)) ? further : committed;
  return treeDiff(repository, redactor, start, tip);
}

/** Between two commits or trees. */
export async function treeDiff(
  repository: Repository,
  redactor: Redactor,
  start: string,
  tip: string,
): Promise<BranchDiff> {
  const compare = (options: string[], paths: string[] = []) =>
    repository.git(["diff-tree", "-r", ...options, start, tip, "--", ...paths], {
      variables: { GIT_LITERAL_PATHSPECS: "0" },
    });

  // Each is `:MODE MODE OBJECT OBJECT STATUS\0PATH\0`.
  const rows = [...(await compare(["-z"])).matchAll(/:\d+ \d+ (\w+) (\w+) (\w)\0([^\0]+)/g)].map(
    ([, before, after, status = "", path = ""]) => ({ before, after, path, change: CHANGES[status] ?? "changed" }),
  );
  // A secret file stays secret under a new name.
  const secrets = new Set(
    rows.flatMap(({ path, before, change }) => (change !== "added" && hasSecretName(path) ? before : [])),
  );
  const files = rows.map(({ path, change, after }) => ({
    path,
    change,
    ...((hasSecretName(path) || secrets.has(after)) && { secret: true as const }),
  }));
  const excluded = files.flatMap(({ path, secret }) => (secret ? `:(exclude,literal)${path}` : []));
  const patch = redactor.redact(await compare(["--patch"], excluded));
  return bounded(files, patch && `${patch}\n`);
}

/** From the snapshot `before` to `after`, by default to the files as they are now. */
export async function snapshotDiff(
  snapshots: GitSnapshots,
  redactor: Redactor,
  { before, after }: { before?: string; after?: string },
): Promise<BranchDiff | undefined> {
  if (!before) return undefined;
  const diff = await (await loadWork()).diffOfTurns([{ before, written: [], added: [] }], snapshots, after);
  return diff.files.length === 0 && diff.notices.length > 0 ? undefined : loggable(diff, snapshots, redactor);
}

export function loggable(
  { files, notShown, patch }: Diff,
  { root = "/" }: GitSnapshots,
  redactor: Redactor,
): BranchDiff {
  const secrets = new Set(notShown.flatMap(({ path, why }) => (why === "secret" ? path : [])));
  const nameOf = ({ path }: FileChange) => (path.startsWith(`${root}/`) ? relative(root, path) : path);
  return bounded(
    files.map((file) => ({
      path: nameOf(file),
      change: file.change,
      ...(secrets.has(file.path) && { secret: true as const }),
    })),
    redactor.redact(patch),
  );
}
