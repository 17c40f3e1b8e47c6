import { hasSecretName } from "@pi2/agent-core/internal";
import type { StoredGoal } from "@pi2/goal";
import { Repository } from "@pi2/goal/internal";
import type { BranchDiff } from "@pi2/session/internal";
import type { Runtime } from "../runtime/runtime.ts";
import { commandEnvironment } from "../setup/secrets.ts";

/** A goal may commit generated files of any size, and this goes on one line of the log. */
const MAX_PATCH_CHARS = 1_000_000;
const CHANGES: Record<string, BranchDiff["files"][number]["change"]> = { A: "added", D: "deleted" };

/** What a goal has committed to its branch. No checkpoint has that, so it is logged, and outlasts the branch. */
export async function branchDiff(
  { setup, toolbox }: Runtime,
  { state }: StoredGoal,
  branch?: string,
): Promise<BranchDiff | undefined> {
  const start = state.origin.commit;
  if (!branch || !start) return undefined;
  const repository = new Repository(setup.places.root, commandEnvironment(setup));
  const tip = await repository.tipOf(branch);
  if (!tip) return undefined;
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
  const patch = toolbox.redactor.redact(await compare(["--patch"], excluded));
  if (patch.length > MAX_PATCH_CHARS) return { files, patch: `${patch.slice(0, MAX_PATCH_CHARS)}\n`, truncated: true };
  return { files, patch: patch && `${patch}\n` };
}
