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
import { type SwapRecord, undoSwap } from "./undo-swap.ts";

/** What stands at `path` for a while: a copy of the file `from`, a file with `text`, or with neither, nothing. */
export interface Swap {
  path: string;
  from?: string;
  text?: string;
}

type SwapOptions = Pick<Guard, "root" | "folder" | "userBranch" | "env">;

/** Runs when its input closes, however pi2 ends. */
const WATCHDOG = `process.stdin.on("close", () => (${undoSwap})(process.argv[1], process.argv[2])).resume()`;

/** Runs `action` with the swaps in place. The real files wait in `folder`, and come back afterwards, also if pi2 is killed. */
export async function whileSwapped<Result>(
  { root, folder, userBranch: branch, env }: SwapOptions,
  wanted: readonly Swap[],
  action: () => Promise<Result>,
): Promise<Result> {
  const swaps = inOrder(root, wanted);
  const watchdog = startWatchdog(process.execPath, ["-e", WATCHDOG, root, folder], {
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
