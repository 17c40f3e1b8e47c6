// Gives a fresh checkout what the checks need and git does not carry.
import { appendFileSync, mkdirSync, statfsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { traceCheck } from "../checks/trace.ts";
import { foldersOf, realPath, statOf } from "../disk.ts";
import type { Env } from "../git/run-git.ts";
import { Copier, codeOf, type LeftOut, type Size } from "./copy.ts";
import { cargoVariables, pythonVariables, relocatedVariables } from "./environment.ts";
import { type Listing, listSource } from "./listing.ts";
import { isWithin, namesIn, ownText, Roots } from "./paths.ts";
import { cmakeCommands, nodeCommands } from "./rebuild.ts";
import { isCargoTarget, isDependency, isInDependency, isUseless, wantedIn } from "./selection.ts";

export interface Provision {
  /** Variables to override for every command run in the checkout. */
  env: Record<string, string>;
  /** Files and folders that were put there, from the root, outermost only. They belong in no commit. */
  paths: string[];
  /** What the original has and the checkout lacks, each with why. Caches and logs are not listed. */
  leftOut: LeftOut[];
  /** To run from the checkout's root, in its sandbox, before the baseline. */
  prepare?: string[];
}

export const NO_PROVISION: Provision = { env: {}, paths: [], leftOut: [] };

interface ProvisionOptions {
  /** The root of a work tree. */
  source: string;
  /** A fresh clone of it, with the files checked out. */
  target: string;
  /** As for a command in `source`: if that is a checkout itself, with its own provision's variables. */
  env: Env;
  /** The checks, which run in `subfolder`. */
  commands: readonly string[];
  subfolder: string;
  /** Copies no folders, since `--setup` makes them. */
  filesOnly?: boolean;
  signal?: AbortSignal;
  limits?: Record<"dependencies" | "other", Size>;
}

export const GIB = 1024 ** 3;

/** For each checkout. An environment with PyTorch and CUDA has about 7 GiB. */
export const LIMITS = {
  dependencies: { bytes: 16 * GIB, files: 1_000_000 },
  other: { bytes: 2 * GIB, files: 200_000 },
};

export async function provision(options: ProvisionOptions): Promise<Provision> {
  const { commands, subfolder, signal } = options;
  signal?.throwIfAborted();
  const roots = new Roots(options.source, options.target);
  const listing = await listSource(roots, options.env);
  const { paths, leftOut, cmakeCaches } = await copyAll(roots, listing, options);

  const cwd = join(roots.target, subfolder);
  const programs = commands.flatMap((command) => traceCheck(command, cwd).programs);
  const prepare = [...cmakeCommands(roots, cmakeCaches, programs), ...nodeCommands(roots, paths, listing.uncommitted)];
  const env = relocatedVariables(roots, options.env);
  if (listing.tracked.some((path) => path.endsWith(".py"))) {
    Object.assign(env, pythonVariables(roots, subfolder, programs, { ...options.env, ...env }));
  }
  if (listing.tracked.some((path) => basename(path) === "Cargo.toml")) {
    const output = statOf(join(roots.target, "target")) ? ".cargo-target" : "target";
    const cargo = cargoVariables(roots, cwd, join(roots.target, output), { ...options.env, ...env });
    Object.assign(env, cargo);
    if (Object.keys(cargo).length > 0) paths.push(output);
  }
  keepIgnored(roots, paths);
  return { env, paths, leftOut, ...(prepare.length > 0 && { prepare }) };
}

async function copyAll(roots: Roots, listing: Listing, { filesOnly, signal, limits = LIMITS }: ProvisionOptions) {
  const { source, target } = roots;
  const copier = new Copier(roots, signal);
  const { leftOut } = copier;
  const paths: string[] = [];
  const cmakeCaches: string[] = [];
  const room = structuredClone(limits);
  const disk = statfsSync(target);
  // The rest is for builds, and for the checkouts of other tasks.
  let spareBytes = (disk.bavail * disk.bsize) / 2;

  for (const { path, kind, isFolder } of candidatesIn(roots, listing)) {
    const from = join(source, path);
    // Cargo builds what it lacks.
    const leave = (reason: string) => isCargoTarget(from) || leftOut.push({ path, reason });
    if (filesOnly && (isFolder || basename(path) === "CMakeCache.txt")) {
      if (wantedIn(source, path, namesIn(from))) leave("it is left to --setup");
      continue;
    }
    const found = await copier.survey(path, room[kind]);
    if (!found) leave(`it would take the copies past ${limits[kind].bytes / GIB} GiB or ${limits[kind].files} files`);
    else if (found.bytes > spareBytes) leave("the disk has too little free space");
    else if (found.files > 0) {
      try {
        mkdirSync(dirname(join(target, path)), { recursive: true });
        await copier.copy(found.entries);
      } catch (error) {
        if (!/^(ENOSPC|EDQUOT)$/.test(codeOf(error) ?? "")) throw error;
        await rm(join(target, path), { recursive: true, force: true });
        // Git would take a submodule without its folder for deleted.
        if (listing.submodules.includes(path)) mkdirSync(join(target, path));
        leave("the disk has too little free space");
        continue;
      }
      room[kind].bytes -= found.bytes;
      room[kind].files -= found.files;
      spareBytes -= found.bytes;
      if (statOf(join(target, path))) paths.push(path);
      cmakeCaches.push(
        ...found.entries
          .map((entry) => entry.path)
          .filter((file) => basename(file) === "CMakeCache.txt" && !isInDependency(file)),
      );
    }
  }
  return { paths, leftOut, cmakeCaches };
}

/** Dependencies first, then loose files, then other folders. */
function candidatesIn({ source, target }: Roots, { ignored, submodules }: Listing) {
  const countIn = (root: string, path: string) =>
    statOf(join(root, path))?.isDirectory() ? namesIn(join(root, path)).length : -1;
  const hasWay = (path: string) =>
    realPath(dirname(join(source, path))) === dirname(join(source, path)) &&
    foldersOf(path).every((folder) => statOf(join(target, folder))?.isDirectory() ?? true);
  return [
    ...submodules.filter((path) => countIn(target, path) === 0 && countIn(source, path) > 0),
    ...ignored.filter((path) => !isUseless(path) && !statOf(join(target, path))),
  ]
    .filter((path) => hasWay(path) && !isWithin(join(source, path), target))
    .map((path) => {
      const from = join(source, path);
      const kind = submodules.includes(path) || isDependency(from) ? ("dependencies" as const) : ("other" as const);
      // Through a link, --setup would install into a folder that the original uses.
      const isFolder = statOf(realPath(from))?.isDirectory() ?? false;
      return { path, kind, isFolder, rank: (kind === "other" ? 2 : 0) + Number(isFolder) };
    })
    .sort((a, b) => a.rank - b.rank);
}

/** A clone lacks the source's own rules, and any that are not committed yet. */
function keepIgnored({ source, target }: Roots, paths: string[]): void {
  const rules = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}`);
  mkdirSync(join(target, ".git/info"), { recursive: true });
  const inherited = ownText(join(source, ".git/info/exclude"));
  appendFileSync(join(target, ".git/info/exclude"), ["", inherited, ...rules, ""].join("\n"));
}
