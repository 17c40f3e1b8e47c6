// Unmerged work is a commit on a branch. A checksum in its message is the only record of it, so that any later run can
// tell the branches that are ours to replace or delete from those which the user has made, or has added to.
import { createHash } from "node:crypto";
import { TASK_BRANCH } from "../checkout/branch-checkout.ts";
import { subjectOf } from "../commit-message.ts";
import type { Repository } from "../git/repository.ts";
import { unlessRefused } from "../git/run-git.ts";
import type { Task } from "../plan/task.ts";

export interface KeptBranch {
  id: string;
  branch: string;
}

/** An id as part of the name of a folder or a branch. */
export const slug = (id: string) => id.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 40);

export function commitMessage({ id, text, verify }: Task): string {
  const subject = subjectOf(text || `Do the task ${id}`);
  const body = text.length > subject.length + 1 || subject.endsWith("…") ? `${text}\n\n` : "";
  return `${subject}\n\n${body}Task: ${id}${verify ? `\nVerify: ${verify}` : ""}`;
}

export function commitWork(repository: Repository, task: Task, tree: string, base: string): Promise<string> {
  return repository.commitTree(tree, base, `${commitMessage(task)}\nUnmerged: ${task.id} ${checksum(task, tree)}`);
}

/** Takes the place of the task's earlier attempt, which stays in the branch's reflog. */
export async function keepWork(repository: Repository, task: Task, commit: string): Promise<void> {
  const branch = (await branchOf(repository, task)) ?? (await repository.freeBranchName(TASK_BRANCH + slug(task.id)));
  await repository.git(["update-ref", "--create-reflog", `refs/heads/${branch}`, commit]);
}

/** Resolves to the branch, if one was deleted. */
export async function dropWork(repository: Repository, task: Task): Promise<string | undefined> {
  const branch = await branchOf(repository, task);
  // Git refuses if the user has it checked out.
  return branch && unlessRefused(repository.git(["branch", "--quiet", "-D", branch]).then(() => branch));
}

export async function keptWork(repository: Repository): Promise<KeptBranch[]> {
  return (await ownBranches(repository)).map(({ id, branch }) => ({ id, branch }));
}

async function branchOf(repository: Repository, task: Task): Promise<string | undefined> {
  return (await ownBranches(repository)).find(({ tree, found }) => found === checksum(task, tree))?.branch;
}

async function ownBranches(repository: Repository) {
  const format = "--format=%(refname:lstrip=2) %(tree) %(trailers:key=Unmerged,valueonly)";
  const lines = await repository.git(["for-each-ref", format, `refs/heads/${TASK_BRANCH}*`]);
  const matches = lines.matchAll(/^(\S+) (\S+) (\S+) (\S+)$/gm);
  return Array.from(matches, ([, branch = "", tree = "", id = "", found]) => ({ branch, tree, id, found }));
}

function checksum({ id, text }: Task, tree: string): string {
  return createHash("sha256").update(`${id}\n${text}\n${tree}`).digest("hex").slice(0, 12);
}
