// Brings an attempt's changes into files that the user may have edited meanwhile. It can be repeated after a kill.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { Roots } from "../checkout/paths.ts";
import { areSame, copy, foldersOf, statOf } from "../disk.ts";
import { type Env, runGit, unlessRefused } from "../git/run-git.ts";
import { pacer } from "../pacer.ts";
import type { PlannedWrite } from "../ports.ts";
import { relocateText } from "./attempt.ts";

export interface CarryOver {
  /** From the two roots. */
  paths: readonly string[];
  checkout: string;
  root: string;
  /** Has each file as it was at the start. Without it, the files in `root` are nobody else's, and are replaced. */
  base?: string;
  /** Gets the attempt's versions, and keeps those that conflict. */
  staging: string;
  env: Env;
}

/** Nothing behind a link, and no folder. */
function fileAt(root: string, path: string): string | undefined {
  const isReached = foldersOf(path).every((folder) => statOf(join(root, folder))?.isDirectory());
  const stats = isReached ? statOf(join(root, path)) : undefined;
  return stats?.isFile() || stats?.isSymbolicLink() ? join(root, path) : undefined;
}

const areAlike = (one?: string, other?: string) => (one && other ? areSame(one, other) : one === other);

/** Changes nothing in `root` until `apply`, which returns the paths where the two sides' changes cannot both be kept. */
export async function planCarryOver(job: CarryOver): Promise<{ writes: PlannedWrite[]; apply(): string[] }> {
  const { root, base, staging } = job;
  await stage(job);
  const conflicts: string[] = [];
  const steps: { path: string; from?: string; stamp?: number }[] = [];
  const stampOf = (path: string) => statOf(fileAt(root, path) ?? "")?.ctimeMs;
  for (const path of job.paths) {
    const stamp = stampOf(path);
    const [own, theirs] = [fileAt(root, path), fileAt(staging, path)];
    const start = base === undefined ? own : fileAt(base, path);
    if (areAlike(own, theirs) || areAlike(start, theirs)) continue;
    const merged = !areAlike(own, start) && (await merge({ own, start, theirs }, job.env));
    if (merged === undefined) conflicts.push(path);
    else steps.push({ path, from: merged || theirs, stamp });
  }
  // Removals first: a file may stand where a folder must.
  steps.sort((a, b) => Number(Boolean(a.from)) - Number(Boolean(b.from)));
  return {
    writes: steps.flatMap(({ path, from }) =>
      [path, ...(from ? [draftOf(path)] : [])].map((one) => ({ path: join(root, one), from })),
    ),
    // All at once, so that a kill is unlikely to leave half of it.
    apply() {
      for (const { path, from, stamp } of steps) {
        const isDone = stampOf(path) === stamp && (from ? put(from, root, path) : remove(root, path));
        if (!isDone) conflicts.push(path);
      }
      return conflicts;
    },
  };
}

/** Always the same name, so that a repeat clears up after a kill. */
const draftOf = (path: string) =>
  join(dirname(path), `.pi2-${createHash("sha256").update(basename(path)).digest("hex").slice(0, 8)}`);

/** Copies what is to be carried over, and makes it name the real files wherever it names the checkout. */
async function stage({ paths, checkout, root, base, staging }: CarryOver): Promise<void> {
  const roots = new Roots(checkout, root);
  const pause = pacer();
  fs.rmSync(staging, { recursive: true, force: true });
  for (const path of paths) {
    await pause();
    const [from, to] = [fileAt(checkout, path), join(staging, path)];
    if (base !== undefined && fileAt(base, path)) relocateText(join(base, path), roots);
    if (!from) continue;
    fs.mkdirSync(dirname(to), { recursive: true });
    const destination = statOf(from)?.isSymbolicLink() && roots.counterpart(fs.readlinkSync(from));
    if (destination) fs.symlinkSync(relative(dirname(join(roots.target, path)), destination) || ".", to);
    else copy(from, to);
    relocateText(to, roots);
  }
}

/** Resolves to a file with both sides' changes, if they are to different lines. */
async function merge({ own, start, theirs }: Partial<Record<"own" | "start" | "theirs", string>>, env: Env) {
  if (!own || !start || !theirs || ![own, start, theirs].every((file) => statOf(file)?.isFile())) return undefined;
  const merged = `${start}.pi2-merged`;
  fs.writeFileSync(merged, fs.readFileSync(own));
  const args = ["merge-file", "--quiet", merged, start, theirs];
  if ((await unlessRefused(runGit(args, { cwd: dirname(start), env }))) === undefined) return undefined;
  const [ownMode = 0, startMode = 0, theirMode = 0] = [own, start, theirs].map((file) => statOf(file)?.mode);
  fs.chmodSync(merged, (startMode ^ theirMode) & 0o100 ? theirMode : ownMode);
  return merged;
}

/** Whole or not at all. Returns false if something else is in the way. */
function put(from: string, root: string, path: string): boolean {
  const target = join(root, path);
  if (foldersOf(path).some((folder) => statOf(join(root, folder))?.isDirectory() === false)) return false;
  if (statOf(target)?.isDirectory() && !orNothing(() => fs.rmdirSync(target) ?? true)) return false;
  fs.mkdirSync(dirname(target), { recursive: true });
  const draft = draftOf(target);
  const old = statOf(target);
  try {
    fs.rmSync(draft, { force: true });
    copy(from, draft);
    // Matters when root works on someone else's files.
    const owner = old ?? statOf(dirname(target));
    if (owner && process.getuid?.() === 0) orNothing(() => fs.lchownSync(draft, owner.uid, owner.gid));
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  return true;
}

/** With the folders that this leaves empty. */
function remove(root: string, path: string): boolean {
  fs.unlinkSync(join(root, path));
  for (const folder of foldersOf(path).reverse()) if (!orNothing(() => fs.rmdirSync(join(root, folder)) ?? true)) break;
  return true;
}
