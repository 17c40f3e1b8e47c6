import { join } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { GoalError } from "./errors.ts";
import { Repository } from "./git/repository.ts";
import type { Env } from "./git/run-git.ts";
import { finishSwap } from "./guard/swap.ts";
import type { StoredGoal } from "./stored-goal.ts";

interface DiscardedBranch {
  name: string;
  /** Where it was, by which it can be made again. */
  commit: string;
  /** How many of its commits came after the goal's last. */
  later_commits: number;
}

interface DiscardPorts {
  env: Env;
  /** Takes back what the application keeps, such as the files of a goal in place. Resolves to whether it all went. */
  takeBack(): Promise<boolean>;
}

/** Removes a goal with its branches and checkouts. If `takeBack` fails the goal stays, so that it can be repeated. */
export function discardGoal(goal: StoredGoal, { env, takeBack }: DiscardPorts) {
  const { store } = goal;
  return store.whileLocked(goal, async () => {
    if (goal.state.remote && !goal.outcome)
      throw new GoalError(
        `The goal ${goal.id} is still running on a cluster. To stop it: pi2 resume ${goal.id}, and Ctrl-C`,
      );
    const repository = new Repository(store.root, env);
    const { branches, notices } = await branchesOf(goal, repository);
    const inPlace = () => {
      // A kill may have left the user's files among the goal's records.
      finishSwap(store.root, join(goal.folder, "guard"));
      return takeBack();
    };
    if (!(await (goal.spec.branch === undefined ? store.whileInPlace(inPlace, IN_USE) : takeBack())))
      return { branches: [], notices };
    for (const { name } of branches) await repository.deleteBranch(name);
    await store.remove(goal);
    return { branches, notices };
  });
}

const IN_USE = "Another goal is working in these files. Wait for it, or stop it, and then discard this one.";

async function branchesOf(goal: StoredGoal, repository: Repository) {
  const { spec, kept, tip, origin } = goal.state;
  const namesOf = ({ state }: StoredGoal) => [
    ...(state.tip !== null && state.spec.branch ? [state.spec.branch] : []),
    ...state.kept,
  ];
  // A name that was free again may have gone to a later goal.
  const taken = goal.store.list().flatMap((other) => (other.folder > goal.folder ? namesOf(other) : []));
  const branches: DiscardedBranch[] = [];
  const notices: string[] = [];
  for (const name of new Set(namesOf(goal))) {
    const commit = !taken.includes(name) && (await repository.tipOf(name));
    if (!commit) continue;
    const own = name === spec.branch ? (tip ?? origin.commit) : undefined;
    if (own && !(await repository.contains(own, commit))) {
      notices.push(
        `The branch ${name} no longer has the goal's commits, so it stays. To delete it: git branch -D ${quote(name)}`,
      );
      continue;
    }
    if (await repository.isCheckedOut(name))
      throw new GoalError(`The branch ${name} is checked out. Switch to another, and then discard the goal.`);
    const later = tip && !kept.includes(name) ? await repository.git(["rev-list", "--count", `${tip}..${commit}`]) : 0;
    branches.push({ name, commit, later_commits: Number(later) });
  }
  return { branches, notices };
}
