// Undoes what a turn did to git's index: what the user had staged comes back, and the files that undo takes back are
// staged as they were. Other entries stay, since the user may have staged them meanwhile.
import { copyFileSync, existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Copies } from "../copies.ts";
import { foldersAbove, identityOf, statOf } from "../disk.ts";
import { within } from "../manifest.ts";
import { putFile, refuseLinkedParent } from "../put-file.ts";
import type { Repair, RepositoryCase } from "./plan.ts";
import type { SavedRepository } from "./refs.ts";

interface StagingCase extends Pick<RepositoryCase, "before" | "after" | "now" | "commits" | "isAfterKill"> {
  /** The repository's folder, and the one with this checkout's index, which differs in a linked worktree. */
  folder: string;
  gitFolder: string;
  workTree: string;
  repair: Repair;
  /** The files that undo takes back. */
  files: readonly string[];
}

/** What `git add --intent-to-add` stages, with SHA-1 and with SHA-256. */
const EMPTY =
  / (e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813) /;

/** Undefined if there is nothing to do, or the index is one that git cannot read apart from its repository. */
export function planStaging(facts: StagingCase, copies: Copies, scratch: string) {
  return plan(facts, copies, scratch).catch(() => undefined);
}

async function plan(facts: StagingCase, copies: Copies, scratch: string) {
  const { before, after, now, folder, gitFolder, workTree, repair, commits } = facts;
  const checkout = gitFolder === folder ? "" : `${within(folder, gitFolder)}/`;
  const name = `${checkout}index`;
  const [old, left] = [before.files[name], after.files[name]];
  if (!old || !left || old.object === left.object || repair.writes.has(name) || facts.isAfterKill(name))
    return undefined;
  // An index means something else on another commit.
  const head = before.headOf(checkout);
  const tipIn = ({ refs }: SavedRepository) => (head.startsWith("refs/") ? refs.get(head) : head);
  const tip = tipIn(before);
  if (now.headOf(checkout) !== head || (repair.writes.get(head)?.trim() ?? tipIn(now)) !== tip) return undefined;

  const index = join(folder, name);
  const found = statOf(index);
  if (!found?.isFile()) return undefined;
  const draft = join(scratch, "index");
  copyFileSync(index, draft);
  // Git distrusts the entries that are as new as the index itself.
  utimesSync(draft, found.atime, found.mtime);
  const git = commits.git.with({ workTree: scratch, index: draft });
  const rows = async (args: string[], file = draft) =>
    new Map((await git.list(args, { index: file })).map((row) => [row.slice(row.indexOf("\t") + 1), row]));
  const entriesIn = (file: string) => rows(["ls-files", "-z", "--stage"], file);
  const [was, became, is] = await Promise.all([
    entriesIn(copies.pathOf(old.object)),
    entriesIn(copies.pathOf(left.object)),
    entriesIn(draft),
  ]);
  const isUnmerged = (entries: Map<string, string>) => [...entries.values()].some((row) => !/^\d+ \w+ 0\t/.test(row));
  if ([was, became, is].some(isUnmerged)) return undefined;
  const changed = [...new Set([...was.keys(), ...became.keys()])].filter(
    (path) => was.get(path) !== became.get(path) && is.get(path) === became.get(path),
  );
  if (changed.length === 0) return undefined;

  const committed = tip ? await rows(["ls-tree", "-rz", tip]) : new Map<string, string>();
  const asEntry = (path: string) => committed.get(path)?.replace(/^(\d+) \w+ (\w+)/, "$1 $2 0");
  const isIntended = (path: string) => !committed.has(path) && EMPTY.test(was.get(path) ?? "");
  const restaged = changed.filter((path) => was.get(path) !== asEntry(path) && !isIntended(path));
  const files = facts.files.flatMap((path) => within(workTree, path) ?? []);
  // A submodule's entry is its folder.
  const wanted = new Set([...restaged, ...files, ...files.flatMap((path) => [...foldersAbove(path)])]);
  const paths = changed.filter((path) => wanted.has(path));
  if (paths.length === 0) return undefined;
  const rowOf = (path: string) => (isIntended(path) ? undefined : was.get(path));
  const removals = paths.flatMap((path) => (rowOf(path) ? [] : (is.get(path)?.replace(/^\d+/, "0") ?? [])));
  await git.update(["--index-info"], [...removals, ...paths.flatMap((path) => rowOf(path) ?? [])]);

  return {
    index,
    restaged,
    carryOut(): void {
      refuseLinkedParent(gitFolder);
      if (existsSync(`${index}.lock`) || identityOf(statOf(index)) !== identityOf(found))
        throw new Error("git is using it, so what was staged did not come back");
      putFile(index, draft, found.mode & 0o7777);
    },
  };
}
