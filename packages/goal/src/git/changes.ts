// `git add` would do, but that it runs git inside nested repositories, under settings that the model may have written.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { hasSecretName } from "@pi2/agent-core/internal";
import type { Repository, RunOptions } from "./repository.ts";

export interface Change {
  path: string;
  /** The same with a character for each byte, since a name need not be UTF-8. */
  raw: string;
  /** How the file differs from the index. `staged` is for one that does not, where the index differs from HEAD. */
  kind: "new" | "modified" | "deleted" | "staged";
  /** HEAD lacks it. */
  isAddition: boolean;
}

const encoding = "latin1";
const KINDS: Record<string, Change["kind"]> = { "?": "new", D: "deleted", " ": "staged" };

/** A secret file that the repository does not have yet. No commit of ours takes one, even if it was staged. */
const isNewSecret = ({ path, isAddition }: Change) => isAddition && hasSecretName(path);

/** Ignored files are left out. The files of a new nested repository count as ordinary ones. */
export async function listChanges(repository: Repository, where: RunOptions = {}): Promise<Change[]> {
  const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--ignore-submodules=dirty", "--no-renames"];
  const changes: Change[] = [];
  const add = async (raw: string, kind: Change["kind"], isAddition: boolean): Promise<void> => {
    const path = Buffer.from(raw, encoding).toString();
    if (!path.endsWith("/")) return void changes.push({ path, raw, kind, isAddition });
    const cwd = join(where.cwd ?? repository.root, path);
    const variables = { GIT_INDEX_FILE: join(cwd, ".git-no-index") };
    const inside = await repository.git(["ls-files", "-z", "--others", "--exclude-standard"], {
      cwd,
      variables,
      encoding,
    });
    for (const name of entries(inside)) await add(raw + name, kind, isAddition);
  };
  for (const entry of entries(await repository.git(status, { ...where, encoding }))) {
    await add(entry.slice(3), KINDS[entry.charAt(1)] ?? "modified", /^(\?|A|.A)/.test(entry));
  }
  return changes;
}

/** Puts the changes into the index, and resolves to its tree. */
export async function writeTree(repository: Repository, changes: Change[], where: RunOptions = {}): Promise<string> {
  const removed = changes.filter((change) => change.kind === "deleted" || isNewSecret(change));
  const written = changes.filter((change) => ["new", "modified"].includes(change.kind) && !isNewSecret(change));
  await runOn(repository, ["update-index", "--force-remove"], removed, where);
  await runOn(repository, ["update-index", "--add", "--remove", "--replace"], written, where);
  return repository.git(["write-tree"], where);
}

/** Takes the files back to the index, and removes those that are new. */
export async function undoChanges(repository: Repository, changes: Change[], where: RunOptions): Promise<void> {
  const folder = Buffer.from(`${where.cwd ?? repository.root}/`);
  for (const { raw, kind } of changes) {
    if (kind === "new") rmSync(Buffer.concat([folder, Buffer.from(raw, encoding)]), { force: true });
  }
  const tracked = changes.filter(({ kind }) => kind !== "new");
  await runOn(repository, ["checkout-index", "-f"], tracked, where);
}

const CHANGES: Record<string, FileChange["change"]> = { A: "added", D: "deleted" };

export async function changesBetween(repository: Repository, from: string, to: string): Promise<FileChange[]> {
  const output = await repository.git(["diff-tree", "-r", "-z", "--name-status", "--no-renames", from, to]);
  const rows = output.matchAll(/(\w)\0([^\0]+)\0/g);
  return Array.from(rows, ([, letter = "", path = ""]) => ({ path, change: CHANGES[letter] ?? "changed" }));
}

/** Writes a commit's version of each of `paths` under `folder`. */
export async function extractFiles(repository: Repository, commit: string, paths: readonly string[], folder: string) {
  const where = { cwd: folder, variables: { GIT_INDEX_FILE: `${folder}.index` } };
  mkdirSync(folder, { recursive: true });
  await repository.git(["read-tree", commit], where);
  await repository.git(["checkout-index", "-f", "-z", "--stdin"], {
    ...where,
    input: paths.map((path) => `${path}\0`).join(""),
  });
  rmSync(where.variables.GIT_INDEX_FILE);
}

/** The names go through stdin, where their number has no limit. */
async function runOn(repository: Repository, command: string[], changes: Change[], where: RunOptions): Promise<void> {
  const input = changes.map(({ raw }) => `${raw}\0`).join("");
  if (input) await repository.git([...command, "-z", "--stdin"], { ...where, input, encoding });
}

const entries = (output: string) => output.split("\0").filter(Boolean);
