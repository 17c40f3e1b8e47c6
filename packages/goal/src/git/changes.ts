// `git add` would do, but that it runs git inside nested repositories, under settings that the model may have written.
import { join } from "node:path";
import type { Repository, RunOptions } from "./repository.ts";
import { nulSeparated } from "./run-git.ts";

export interface Change {
  path: string;
  /** How the file differs from the index. `staged` is for one that does not, where the index differs from HEAD. */
  kind: "new" | "modified" | "deleted" | "staged";
}

const KINDS: Record<string, Change["kind"]> = { "?": "new", D: "deleted", " ": "staged" };

/** Ignored files are left out. The files of a new nested repository count as ordinary ones. */
export async function listChanges(repository: Repository, where: RunOptions = {}): Promise<Change[]> {
  const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--ignore-submodules=dirty", "--no-renames"];
  const changes: Change[] = [];
  const add = async (path: string, kind: Change["kind"]): Promise<void> => {
    if (!path.endsWith("/")) return void changes.push({ path, kind });
    const cwd = join(where.cwd ?? repository.root, path);
    const variables = { GIT_INDEX_FILE: join(cwd, ".git-no-index") };
    const inside = await repository.git(["ls-files", "-z", "--others", "--exclude-standard"], { cwd, variables });
    for (const name of entries(inside)) await add(path + name, kind);
  };
  for (const entry of entries(await repository.git(status, where))) {
    await add(entry.slice(3), KINDS[entry.charAt(1)] ?? "modified");
  }
  return changes;
}

/** Puts the changes into the index, and resolves to its tree. */
export async function writeTree(repository: Repository, changes: Change[], where: RunOptions = {}): Promise<string> {
  const update = async (options: string[], kinds: Change["kind"][]) => {
    const input = nulSeparated(changes.filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path));
    if (input) await repository.git(["update-index", ...options, "-z", "--stdin"], { ...where, input });
  };
  await update(["--force-remove"], ["deleted"]);
  await update(["--add", "--remove", "--replace"], ["new", "modified"]);
  return repository.git(["write-tree"], where);
}

const entries = (output: string) => output.split("\0").filter(Boolean);
