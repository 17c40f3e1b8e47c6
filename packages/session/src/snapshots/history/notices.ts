// Notices about git changes that undo leaves alone, each with the command that reverts it.
import { dirname } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import type { RepositoryCase } from "./plan.ts";
import { BRANCH } from "./refs.ts";

const short = (commit: string) => commit.slice(0, 12);
export const nameOf = (ref: string) => ref.replace(/^refs\/(heads|tags)\//, "");

/** How the user runs git in one checkout. `checkout` is the start of the names of its files, as `SavedRepository` has it. */
function gitIn({ before, place, placeOf }: RepositoryCase, checkout = ""): string {
  const folder = checkout ? placeOf(dirname(before.text(`${checkout}gitdir`).trim())) : place;
  return folder ? `git -C ${quote(folder)}` : "git";
}

/** The command that moves a branch, which differs if it is checked out. */
export function moveBranch(facts: RepositoryCase, ref: string, commit: string): string {
  const { now } = facts;
  // A bare repository has a HEAD, but nothing checked out.
  const isBare = /^\s*bare = true$/m.test(now.text("config"));
  const checkout = now.checkouts.find((one) => now.headOf(one) === ref && (one !== "" || !isBare));
  if (checkout !== undefined) return `${gitIn(facts, checkout)} reset ${short(commit)}`;
  return `${gitIn(facts)} branch -f ${quote(nameOf(ref))} ${short(commit)}`;
}

/** `restored` are the files that undo writes. */
export function noticesOfKeptChanges(facts: RepositoryCase, restored: ReadonlyMap<string, unknown>): string[] {
  const { before, after, now } = facts;
  const notices: string[] = [];
  for (const checkout of before.checkouts) {
    const [old, left] = [before.headOf(checkout), after.headOf(checkout)];
    if (old === left || now.headOf(checkout) !== left || restored.has(`${checkout}HEAD`)) continue;
    const git = gitIn(facts, checkout);
    const back = old.startsWith("refs/")
      ? `symbolic-ref HEAD ${quote(old)}`
      : `update-ref --no-deref HEAD ${short(old)}`;
    const [from, to] = [old, left].map((head) => (head.startsWith("refs/") ? nameOf(head) : short(head)));
    notices.push(`The turn moved HEAD from ${from} to ${to}. To move it back: ${git} ${back} && ${git} reset -q`);
  }
  const git = gitIn(facts);
  for (const ref of after.refs.keys()) {
    if (!ref.startsWith(BRANCH) || before.refs.has(ref) || !now.refs.has(ref)) continue;
    const name = nameOf(ref);
    notices.push(
      ref === before.headOf("")
        ? `The turn made the first commits of ${name}, which stay. To drop them: ${git} update-ref -d HEAD`
        : `The turn made the branch ${name}, which stays. To drop it: ${git} branch -D ${quote(name)}`,
    );
  }
  if ([...after.stash.keys()].some((commit) => !before.stash.has(commit) && now.stash.has(commit)))
    notices.push(`What the turn stashed stays: see ${git} stash list`);
  return notices;
}
