// The user's repository: a clone at the task's parent, set up and tested once as a developer would have done.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git, shell } from "./commands.ts";
import { copyExactly, restore } from "./restore.ts";
import { EXECUTABLE, type FileChange, SYMLINK, type Task } from "./task.ts";

export interface Project {
  repo: string;
  check: string;
  setup?: string;
}

/** A premise that does not hold. */
export interface Unmet {
  reason: string;
  /** Whether the other ways can still be replayed. */
  onlySource?: boolean;
  /** The end of the failing command's output. */
  output?: string;
}

export interface Clone {
  path: string;
  unmet?: Unmet;
  /** Puts back the state after set-up, and returns the paths that differed from it. */
  reset(): Promise<string[]>;
}

/** Python tells whether bytecode is fresh by the source's size and its time in whole seconds. */
const BYTECODE_CLOCK_MS = 1000;

/** Reuses a clone that was prepared in `store` before, unless a command failed in it, which may not last. */
export async function prepareClone(project: Project, task: Task, store: string): Promise<Clone> {
  const commands = createHash("sha256").update(`${project.setup}\0${project.check}`).digest("hex");
  const folder = join(store, `${task.commit.slice(0, 10)}-${commands.slice(0, 6)}`);
  // Environments and build folders hold absolute paths, so every run uses the path that was set up.
  const path = join(folder, "project");
  const saved = join(folder, "saved");
  const record = join(folder, "premises.json");
  const reset = () => restore(saved, path);

  if (!existsSync(record)) {
    await rm(folder, { recursive: true, force: true });
    await checkOut(project.repo, task.parent, path);
    const setup = await shell(path, project.setup ?? ":");
    if (!setup.ok) return { path, reset, unmet: failure("the set-up fails", setup) };
    const parent = await shell(path, project.check);
    if (!parent.ok) return { path, reset, unmet: failure("the parent fails", parent) };
    await Promise.all([copyExactly(path, saved), sleep(BYTECODE_CLOCK_MS)]);

    const checkWith = async (changes: FileChange[]) => {
      await reset();
      await apply(path, changes);
      return shell(path, project.check);
    };
    const commit = await checkWith(task.whole);
    if (!commit.ok) return { path, reset, unmet: failure("the commit fails", commit) };
    const testsFail = task.tests.length > 0 && !(await checkWith(task.tests)).ok;
    await writeFile(record, JSON.stringify({ testsFail }));
  }
  await reset();
  const { testsFail }: { testsFail: boolean } = JSON.parse(await readFile(record, "utf8"));
  const unmet = testsFail ? undefined : { reason: "its tests do not fail on the parent", onlySource: true };
  return { path, reset, unmet };
}

const failure = (reason: string, { output }: { output: string }): Unmet => ({ reason, output: output.slice(-1000) });

export async function initRepository(path: string): Promise<void> {
  await mkdir(path, { recursive: true });
  await git(path, "init", "-q");
  await git(path, "symbolic-ref", "HEAD", "refs/heads/main");
  await git(path, "config", "user.name", "Replay");
  await git(path, "config", "user.email", "replay@example.com");
  await git(path, "config", "commit.gpgSign", "false");
}

/** Fetches nothing later than `commit`, so that a model cannot find the answer in the history. */
export async function checkOut(repo: string, commit: string, path: string): Promise<void> {
  await initRepository(path);
  await git(path, "-c", "protocol.version=2", "fetch", "-q", "--update-shallow", "--no-write-fetch-head", repo, commit);
  await git(path, "reset", "-q", "--hard", commit);
}

export async function apply(root: string, changes: FileChange[]): Promise<void> {
  // Removals come first, since a file may take the name of a folder.
  for (const { path, before } of changes) if (before) await rm(join(root, path), { force: true });
  for (const { path, after } of changes) {
    if (!after) continue;
    const file = join(root, path);
    await mkdir(dirname(file), { recursive: true });
    await rm(file, { recursive: true, force: true });
    if (after.mode === SYMLINK) await symlink(after.content, file);
    else await writeFile(file, after.content, { mode: after.mode === EXECUTABLE ? 0o755 : 0o644 });
  }
}

export async function commitTests({ path }: Pick<Clone, "path">, { tests }: Task): Promise<void> {
  await apply(path, tests);
  await git(path, "update-index", "--add", "--remove", "--replace", "--", ...tests.map((change) => change.path));
  await git(path, "commit", "-q", "--no-verify", "-m", "Add tests");
}
