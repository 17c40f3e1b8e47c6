// What undo does to a repository: it brings back what the turn destroyed, and leaves what the turn made.

import { dirname } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { shortList } from "@pi2/ai/text";
import type { Commits } from "./commits.ts";
import { isObjectFile } from "./files.ts";
import { BRANCH, type SavedRepository } from "./refs.ts";

export interface Repair {
  /** In order: the new text of each file, or null for the one from before the turn. */
  writes: Map<string, string | null>;
  notices: string[];
}

export interface RepositoryCase {
  before: SavedRepository;
  after: SavedRepository;
  now: SavedRepository;
  commits: Commits;
  /** The object files that are gone or were overwritten. */
  lostObjects: string[];
  /** Where the repository is, for the user. Empty for the project's own. */
  place: string;
  /** The same for any folder. */
  placeOf(folder: string): string;
  /** Whether a file of the git folder was written after the turn was killed, and so by somebody else. */
  isAfterKill(name: string): boolean;
}

/** Files that git does not remove by itself, as it does MERGE_HEAD. */
const LASTING =
  /^(HEAD|config|index|packed-refs|shallow|objects\/info\/alternates|(hooks|info|lfs|annex|reftable)\/.+)$/;
const OF_WORKTREE = /^worktrees\/[^/]+\/(HEAD|index|gitdir|commondir|config\.worktree|logs\/HEAD)$/;
/** The state of a merge, rebase, cherry-pick or revert that is under way. */
const OPERATION = /^((rebase-merge|rebase-apply|sequencer)\/.+|MERGE_(HEAD|MODE|AUTOSTASH)|(CHERRY_PICK|REVERT)_HEAD)$/;

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export async function planRepair(facts: RepositoryCase): Promise<Repair> {
  const { before, after, now, commits, lostObjects, place } = facts;
  const repair: Repair = { writes: new Map(), notices: [] };
  const tips = [...new Set(before.refs.values())];
  const present = lostObjects.length > 0 ? await commits.present(tips) : new Set(tips);
  const isLost = (name: string) =>
    now.files[name]?.object !== before.files[name]?.object && !after.isSound(name) && !now.isSound(name);
  const wasDestroyed = (tips.length > 0 && present.size === 0) || isLost("HEAD");
  const isLostObject = new Set(lostObjects);
  commits.add(Object.fromEntries(Object.entries(before.files).filter(([name]) => isLostObject.has(name))));

  const stashes = repairStash(facts, repair);
  const revived = await repairRefs(facts, repair, wasDestroyed);
  if (!wasDestroyed) repairOperation(facts, repair);
  const logs = new Set(revived.map((ref) => `logs/${ref}`));
  const files = Object.keys(before.files).filter((name) => !isObjectFile(name) && !repair.writes.has(name));
  const lost = files.filter((name) => {
    if (!wasDestroyed) return (LASTING.test(name) || OF_WORKTREE.test(name) || logs.has(name)) && isLost(name);
    if (name.startsWith("refs/")) return name !== "refs/stash" && isLost(name);
    // This also replaces what `git init` has written since.
    const present = now.files[name]?.object;
    return present !== before.files[name]?.object && (!present || present === after.files[name]?.object);
  });
  // HEAD and the objects tell the next attempt how bad the damage was, so they come last.
  for (const name of [...lost.sort((a, b) => Number(a === "HEAD") - Number(b === "HEAD")), ...lostObjects])
    repair.writes.set(name, null);

  const where = place && ` in ${place}`;
  const restored = [
    ...(stashes > 0 ? [`${stashes} ${stashes === 1 ? "entry" : "entries"} of the stash`] : []),
    ...revived.filter((ref) => /^refs\/(heads|tags)\//.test(ref)).map(nameOf),
  ];
  if (wasDestroyed) repair.notices.unshift(`The git repository${where} comes back, with its branches and its stash.`);
  else if (restored.length > 0) repair.notices.unshift(`Back in git${where}: ${shortList(restored)}.`);
  if (!wasDestroyed) repair.notices.push(...noticesOfKeptChanges(facts, repair.writes));
  return repair;
}

/** Returns how many entries come back. */
function repairStash({ before, after, now }: RepositoryCase, { writes }: Repair): number {
  const [old, left, current] = [before.stash, after.stash, now.stash];
  const lost = [...old.keys()].filter((commit) => !left.has(commit) && !current.has(commit));
  const all = new Map([...[...old].filter(([commit]) => current.has(commit) || lost.includes(commit)), ...current]);
  const top = [...all.keys()].at(-1);
  const hasRef = now.isSound("refs/stash") || now.text("packed-refs").includes(" refs/stash\n");
  if (!top || (lost.length === 0 && hasRef)) return 0;
  writes.set("refs/stash", `${top}\n`);
  writes.set("logs/refs/stash", `${[...all.values()].join("\n")}\n`);
  return lost.length;
}

/** Resolves to the refs that are put back. */
async function repairRefs(facts: RepositoryCase, { writes, notices }: Repair, wasDestroyed: boolean) {
  const { before, after, now, commits } = facts;
  const revived: string[] = [];
  const keepAs = (ref: string, tip: string) => {
    const name = `${BRANCH}pi2-kept-${nameOf(ref).replaceAll("/", "-")}-${tip.slice(0, 7)}`;
    writes.set(name, `${tip}\n`);
    return nameOf(name);
  };
  const revive = (ref: string, tip: string) => {
    writes.set(ref, `${tip}\n`);
    revived.push(ref);
  };

  for (const [ref, old] of before.refs) {
    const [left, current] = [after.refs.get(ref), now.refs.get(ref)];
    if (left === old || current === old) continue;
    // A fetch prunes and moves these.
    if (ref.startsWith("refs/remotes/") && !wasDestroyed) continue;
    if (!current) {
      if (!left) revive(ref, old);
      continue;
    }
    const isLater = !wasDestroyed && facts.isAfterKill(ref);
    if (ref.startsWith("refs/tags/") && current === left && !isLater) revive(ref, old);
    if (!ref.startsWith(BRANCH)) continue;
    const name = nameOf(ref);
    const [dropped, made] = await commits.apart(old, left ?? current);
    const isUntouched = current === left;
    const reset = moveBranch(facts, ref, old);
    if (isLater) {
      if (dropped > 0)
        notices.push(`${name} has moved since the turn, and stays. Its old tip is on the branch ${keepAs(ref, old)}.`);
    } else if (dropped === 0) {
      const [stay, them] = made === 1 ? ["stays", "it"] : ["stay", "them"];
      // The user may have committed meanwhile, and nothing tells their commit from the model's.
      const advice = isUntouched ? ` Unless you made ${them}, drop ${them} with: ${reset}` : "";
      notices.push(`During the turn, ${name} gained ${count(made, "commit")}, which ${stay}.${advice}`);
    } else if (isUntouched && (made === 0 || wasDestroyed)) {
      if (made > 0) notices.push(`What the turn committed is on the branch ${keepAs(ref, current)}.`);
      revive(ref, old);
    } else {
      const advice = isUntouched ? ` To go back to it: ${reset}` : "";
      notices.push(`The turn rewrote ${name}, which stays. Its old tip is on the branch ${keepAs(ref, old)}.${advice}`);
    }
  }
  return revived;
}

/** A merge or rebase that the turn gave up. One that it finished has moved a branch, and stays. */
function repairOperation({ before, after, now }: RepositoryCase, { writes, notices }: Repair): void {
  const branches = [...before.refs].filter(([ref]) => ref.startsWith(BRANCH));
  if (branches.some(([ref, tip]) => after.refs.get(ref) !== tip || now.refs.get(ref) !== tip)) return;
  for (const checkout of before.checkouts) {
    const stateIn = ({ files }: SavedRepository) =>
      Object.keys(files).filter((name) => name.startsWith(checkout) && OPERATION.test(name.slice(checkout.length)));
    const state = stateIn(before);
    const isUntouched = [after, before].some((one) => one.headOf(checkout) === now.headOf(checkout));
    const hasOther = stateIn(now).some((name) => !state.includes(name));
    if (state.length === 0 || stateIn(after).length > 0 || hasOther || !isUntouched) continue;
    for (const name of [...state, `${checkout}index`, `${checkout}HEAD`])
      if (before.files[name]) writes.set(name, null);
    notices.push("The merge or rebase that the turn gave up is under way again: see git status");
  }
}

// Notices about git changes that undo leaves alone, each with the command that reverts it.

const short = (commit: string) => commit.slice(0, 12);
const nameOf = (ref: string) => ref.replace(/^refs\/(heads|tags)\//, "");

/** How the user runs git in one checkout. `checkout` is the start of the names of its files, as `SavedRepository` has it. */
function gitIn({ before, place, placeOf }: RepositoryCase, checkout = ""): string {
  const folder = checkout ? placeOf(dirname(before.text(`${checkout}gitdir`).trim())) : place;
  return folder ? `git -C ${quote(folder)}` : "git";
}

/** The command that moves a branch, which differs if it is checked out. */
function moveBranch(facts: RepositoryCase, ref: string, commit: string): string {
  const { now } = facts;
  // A bare repository has a HEAD, but nothing checked out.
  const isBare = /^\s*bare = true$/m.test(now.text("config"));
  const checkout = now.checkouts.find((one) => now.headOf(one) === ref && (one !== "" || !isBare));
  if (checkout !== undefined) return `${gitIn(facts, checkout)} reset ${short(commit)}`;
  return `${gitIn(facts)} branch -f ${quote(nameOf(ref))} ${short(commit)}`;
}

/** `restored` are the files that undo writes. */
function noticesOfKeptChanges(facts: RepositoryCase, restored: ReadonlyMap<string, unknown>): string[] {
  const { before, after, now } = facts;
  const notices: string[] = [];
  for (const checkout of before.checkouts) {
    const [old, left] = [before.headOf(checkout), after.headOf(checkout)];
    if (old === left || now.headOf(checkout) !== left || restored.has(`${checkout}HEAD`)) continue;
    if (facts.isAfterKill(`${checkout}HEAD`)) continue;
    const git = gitIn(facts, checkout);
    const back = old.startsWith("refs/")
      ? `symbolic-ref HEAD ${quote(old)}`
      : `update-ref --no-deref HEAD ${short(old)}`;
    const [from, to] = [old, left].map((head) => (head.startsWith("refs/") ? nameOf(head) : short(head)));
    notices.push(`The turn moved HEAD from ${from} to ${to}. To move it back: ${git} ${back} && ${git} reset -q`);
  }
  const git = gitIn(facts);
  for (const ref of after.refs.keys()) {
    if (!ref.startsWith(BRANCH) || before.refs.has(ref) || !now.refs.has(ref) || facts.isAfterKill(ref)) continue;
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
