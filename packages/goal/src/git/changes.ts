// `git add` would do, but that it runs git inside nested repositories, under settings that the model may have written.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import type { Repository, RunOptions } from "./repository.ts";

export interface Change {
  path: string;
  /** The same with a character for each byte, since a name need not be UTF-8. */
  raw: string;
  /** How the file differs from the index. `staged` is for one that does not, where the index differs from HEAD. */
  kind: "new" | "modified" | "deleted" | "staged";
}

const encoding = "latin1";
const KINDS: Record<string, Change["kind"]> = { "?": "new", D: "deleted", " ": "staged" };

/** Ignored files are left out. The files of a new nested repository count as ordinary ones. */
export async function listChanges(repository: Repository, where: RunOptions = {}): Promise<Change[]> {
  const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--ignore-submodules=dirty", "--no-renames"];
  const changes: Change[] = [];
  const add = async (raw: string, kind: Change["kind"]): Promise<void> => {
    const path = Buffer.from(raw, encoding).toString();
    if (!path.endsWith("/")) return void changes.push({ path, raw, kind });
    const cwd = join(where.cwd ?? repository.root, path);
    const variables = { GIT_INDEX_FILE: join(cwd, ".git-no-index") };
    const inside = await repository.git(["ls-files", "-z", "--others", "--exclude-standard"], {
      cwd,
      variables,
      encoding,
    });
    for (const name of entries(inside)) await add(raw + name, kind);
  };
  for (const entry of entries(await repository.git(status, { ...where, encoding }))) {
    await add(entry.slice(3), KINDS[entry.charAt(1)] ?? "modified");
  }
  return changes;
}

/** Puts the changes into the index, and resolves to its tree. */
export async function writeTree(repository: Repository, changes: Change[], where: RunOptions = {}): Promise<string> {
  const update = async (options: string[], kinds: Change["kind"][]) => {
    const chosen = changes.filter(({ kind }) => kinds.includes(kind));
    await runOn(repository, ["update-index", ...options], chosen, where);
  };
  await update(["--force-remove"], ["deleted"]);
  await update(["--add", "--remove", "--replace"], ["new", "modified"]);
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
