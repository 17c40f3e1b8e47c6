// The checks run on other versions of files in the work tree itself: a copy elsewhere would lack the build outputs,
// and whatever names the tree by its path.
import { lutimesSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { startWatchdog } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { copy, foldersOf, move, realPath, statOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { pacer } from "../pacer.ts";
import { readStored, writeStored } from "../stored.ts";
import type { Guard } from "./options.ts";

/** What stands at `path` for a while: a copy of the file `from`, a file with `text`, or with neither, nothing. */
export interface Swap {
  path: string;
  from?: string;
  text?: string;
}

type SwapOptions = Pick<Guard, "root" | "folder" | "userBranch" | "env">;

/** Runs when its input closes, however pi2 ends. A shell does the waiting, since Node is seldom needed and slow to start. */
const WATCHDOG = [
  ...["-c", 'read -r line; exec "$0" "$@"', process.execPath],
  ...["-e", `(${undoSwap})(process.argv[1], process.argv[2])`],
];

/** Runs `action` with the swaps in place. The real files wait in `folder`, and come back afterwards, also if pi2 is killed. */
export async function whileSwapped<Result>(
  { root, folder, userBranch: branch, env }: SwapOptions,
  wanted: readonly Swap[],
  action: () => Promise<Result>,
): Promise<Result> {
  const swaps = inOrder(root, wanted);
  const watchdog = startWatchdog("/bin/sh", [...WATCHDOG, root, folder], {
    PATH: env?.PATH,
    HOME: env?.HOME,
  });
  const aside = join(folder, "aside");
  const now = new Date();
  const pause = pacer();
  try {
    const files = swaps.map(({ path }) => ({ path, absent: !isThere(root, path) || undefined }));
    writeStored(join(aside, "list.json"), { files, stamp: now.getTime(), branch } satisfies SwapRecord);
    for (const [index, { path, from, text }] of swaps.entries()) {
      await pause();
      const [target, kept] = [join(root, path), join(aside, String(index))];
      if (!files[index]?.absent) move(target, kept);
      if (from === undefined && text === undefined) continue;
      mkdirSync(dirname(target), { recursive: true });
      if (from) copy(from, target);
      else writeFileSync(target, text ?? "", { flag: "wx", mode: statOf(kept)?.isFile() ? statOf(kept)?.mode : 0o666 });
      lutimesSync(target, now, now);
    }
    return await action();
  } finally {
    watchdog.kill("SIGKILL");
    finishSwap(root, folder);
  }
}

/** Brings back the real files, if a swap was cut short. */
export function finishSwap(root: string, folder: string): void {
  const record = readStored<SwapRecord>(join(folder, "aside", "list.json"), "files");
  if (!record || undoSwap(root, folder)) return;
  throw new GoalError(
    `The branch ${record.branch} was left while the checks ran. Part of the goal's work is kept in ${join(folder, "aside")}, and comes back when you switch to that branch and resume.`,
  );
}

/** Not through a link. */
const isThere = (root: string, path: string) =>
  foldersOf(path).every((folder) => statOf(join(root, folder))?.isDirectory()) &&
  statOf(join(root, path)) !== undefined;

/** Removals first, with whatever else is in the way: a file where a folder must be, or bytecode that would be run. */
function inOrder(root: string, swaps: readonly Swap[]): Swap[] {
  const standIns = swaps.filter(({ from, text }) => from !== undefined || text !== undefined);
  const obstacles = standIns.flatMap(({ path }) => [
    ...foldersOf(path).filter((folder) => statOf(join(root, folder))?.isDirectory() === false),
    ...bytecodeOf(root, path),
  ]);
  const placed = new Map(standIns.map((swap) => [swap.path, swap]));
  const removals = [...new Set([...swaps.map(({ path }) => path), ...obstacles])].filter(
    (path) => !placed.has(path) && isThere(root, path),
  );
  return [...removals.map((path) => ({ path })), ...placed.values()];
}

/** Python tells whether this is stale by size and whole seconds, so it can miss a change. */
export function bytecodeOf(root: string, path: string): string[] {
  const cache = join(dirname(path), "__pycache__");
  if (!path.endsWith(".py") || realPath(join(root, cache)) !== join(root, cache)) return [];
  const names = orNothing(() => readdirSync(join(root, cache))) ?? [];
  return names.filter((name) => name.startsWith(`${basename(path, ".py")}.`)).map((name) => join(cache, name));
}

/** What `whileSwapped` writes down before it moves a file. The file that stood at `files[n]` is kept as `n`. */
export interface SwapRecord {
  /** `absent`: no file stood there. */
  files: { path: string; absent?: boolean }[];
  /** The mtime given to every swapped-in file, which shows whether it has been edited since. */
  stamp?: number;
  /** The files belong on this branch only. */
  branch?: string;
}

/**
 * Brings back the files that are kept in `folder`/aside. Whatever has been written in their place goes to
 * `folder`/replaced. Returns false, and does nothing, if another branch is checked out. It may be repeated after a kill.
 *
 * Another process runs its source text if pi2 dies, so it may use nothing from outside its body.
 */
function undoSwap(root: string, folder: string): boolean {
  const fs = process.getBuiltinModule("node:fs");
  const { dirname, join } = process.getBuiltinModule("node:path");
  const aside = join(folder, "aside");
  if (!fs.existsSync(join(aside, "list.json"))) return true;
  const { files, stamp, branch }: SwapRecord = JSON.parse(fs.readFileSync(join(aside, "list.json"), "utf8"));
  if (branch) {
    const git = process.getBuiltinModule("node:child_process").spawnSync("git", ["-C", root, "symbolic-ref", "HEAD"]);
    if (String(git.stdout).trim() !== `refs/heads/${branch}`) return false;
  }

  const statOf = (path: string) => fs.lstatSync(path, { throwIfNoEntry: false });
  const move = (from: string, to: string) => {
    try {
      fs.renameSync(from, to);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
      fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
      fs.rmSync(from, { recursive: true });
    }
  };
  const save = (path: string) => {
    fs.mkdirSync(join(folder, "replaced"), { recursive: true });
    const to = join(fs.mkdtempSync(join(folder, "replaced", "v")), path);
    fs.mkdirSync(dirname(to), { recursive: true });
    move(join(root, path), to);
  };

  for (const [index, { path, absent }] of [...files.entries()].reverse()) {
    const [kept, target] = [join(aside, String(index)), join(root, path)];
    if (!absent && !statOf(kept)) continue;
    const parents = path.split("/").map((_, depth, names) => names.slice(0, depth).join("/"));
    // The checks run the model's code, which may have put a link in the way.
    const obstacle = parents.find((parent) => !statOf(join(root, parent))?.isDirectory());
    if (obstacle !== undefined && absent) continue;
    if (obstacle !== undefined && statOf(join(root, obstacle))) save(obstacle);
    const standIn = obstacle === undefined && statOf(target);
    if (standIn && !standIn.isDirectory() && Math.round(standIn.mtimeMs) === stamp) fs.unlinkSync(target);
    else if (standIn) save(path);

    if (absent) {
      for (const parent of parents.slice(1).reverse())
        if (fs.readdirSync(join(root, parent)).length === 0) fs.rmdirSync(join(root, parent));
    } else {
      fs.mkdirSync(dirname(target), { recursive: true });
      // Build tools must not treat output built from the swapped-in file as up to date.
      fs.lutimesSync(kept, new Date(), new Date());
      move(kept, target);
    }
  }
  fs.rmSync(join(aside, "list.json"));
  fs.rmSync(aside, { recursive: true });
  return true;
}
