import { rmSync } from "node:fs";
import { join } from "node:path";
import { shortList } from "@pi2/ai/text";
import type { Repository } from "../git/repository.ts";
import { GitError, unlessRefused } from "../git/run-git.ts";
import { tickTask } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import { readStored, writeStored } from "../stored.ts";
import { commitMessage, dropWork } from "./kept-work.ts";

/** The commit that adds a task's `work` to `head`. It moves no branch. `index` is a path that it may use. */
export async function mergeOnto(
  repository: Repository,
  { head, task, work, index }: { head: string; task: Task; work?: string; index: string },
): Promise<{ commit: string } | { conflict: string }> {
  if (!work) return { commit: head };
  const apart = (...args: string[]) => repository.git(args, { variables: { GIT_INDEX_FILE: index } });
  try {
    // By whole files: tasks that run together share none, and lines that merge cleanly were never verified together.
    await apart("read-tree", "-i", "-m", "--aggressive", `${work}^`, head, work);
    const tree = await unlessRefused(apart("write-tree"));
    if (!tree) {
      const paths = (await apart("ls-files", "-z", "--unmerged")).match(/(?<=\t)[^\0]+/g);
      return { conflict: `Its changes conflict with newer commits, in ${shortList([...new Set(paths)])}.` };
    }
    const isNew = tree !== (await repository.treeOf(head));
    return { commit: isNew ? await repository.commitTree(tree, head, commitMessage(task)) : head };
  } finally {
    rmSync(index, { force: true });
  }
}

/** Merges each task exactly once, even across a kill, by recording each merge before it starts. */
export function taskMerger(repository: Repository, planFolder: string, folder: string) {
  const intentFile = join(folder, "merging.json");
  const index = join(folder, "merge-index");

  /** Safe to repeat from any point: going forward to a commit that is there already does nothing. */
  async function land(task: Task, commit: string): Promise<string | undefined> {
    writeStored(intentFile, { task, commit });
    const conflict = await fastForward(commit);
    if (!conflict) {
      tickTask(planFolder, task);
      await dropWork(repository, task);
    }
    rmSync(intentFile, { force: true });
    return conflict;
  }

  async function fastForward(commit: string): Promise<string | undefined> {
    const plainly = ["--quiet", "--no-squash", "--no-autostash", "--no-verify-signatures", "--no-overwrite-ignore"];
    try {
      await repository.git(["merge", "--ff-only", ...plainly, commit]);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // The git of a run that was killed may have got there first.
      if (!(await repository.contains(commit))) return `Its changes could not be applied. ${error.message}`;
    }
    return undefined;
  }

  return {
    /** Completes the merge in which a run was killed. Resolves to its task, if it went in. */
    async recover(): Promise<string | undefined> {
      for (const stale of [index, `${index}.lock`]) rmSync(stale, { force: true });
      const intent = readStored<{ task: Task; commit: string }>(intentFile, "task", "commit");
      return intent && (await land(intent.task, intent.commit)) === undefined ? intent.task.id : undefined;
    },

    /** Adds one commit to the current branch and ticks the task, or resolves to the conflict. */
    async merge(task: Task, work: string | undefined): Promise<string | undefined> {
      const head = await repository.head();
      const merged = await mergeOnto(repository, { head, task, work, index: index });
      return "conflict" in merged ? merged.conflict : land(task, merged.commit);
    },
  };
}
