import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UsageError } from "@pi2/ai/text";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The folders that a session works with, all absolute. */
export interface Places {
  cwd: string;
  /** The git root above `cwd`, else `cwd` itself. A repository of the home folder, or above it, does not count. */
  root: string;
  /** Such a repository's root, which release 0.1 took for the project and kept its sessions under. */
  formerRoot?: string;
  /** @internal The project, if `root` is a session's own checkout of it. */
  original?: string;
  /** The root and each added folder. */
  workspace: string[];
  home: string;
  config: string;
  data: string;
  cache: string;
  /** @internal The cache home, if `cache` is in a private folder. */
  sharedCache?: string;
}

export function findPlaces(folder: string, addDirs: readonly string[], env: Environment): Places {
  const home = env.HOME || homedir();
  const cwd = realFolder(resolve(expandHome(folder, home)));
  const repository = gitRoot(cwd) ?? cwd;
  const holdsHome =
    repository !== cwd && foldersDownTo(repository, existsSync(home) ? realpathSync(home) : home).length > 0;
  const root = holdsHome ? cwd : repository;
  const ours = (name: string, usual: string) => {
    const own = env[`PI_${name}_HOME`];
    const xdg = env[`XDG_${name}_HOME`];
    return own ? resolve(expandHome(own, home)) : join(xdg && isAbsolute(xdg) ? xdg : join(home, usual), "pi2");
  };
  return {
    cwd,
    root,
    ...(holdsHome && { formerRoot: repository }),
    workspace: [root, ...addDirs.map((dir) => realFolder(resolve(cwd, expandHome(dir, home))))],
    home,
    config: ours("CONFIG", ".config"),
    data: ours("DATA", ".local/share"),
    cache: ours("CACHE", ".cache"),
  };
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? join(home, path.slice(1)) : path;
}

/** `root` and each folder below it, down to `folder`. Empty if `folder` is not inside `root`. */
export function foldersDownTo(root: string, folder: string): string[] {
  const path = relative(root, folder);
  const steps = path.split(sep).filter(Boolean);
  if (steps[0] === ".." || isAbsolute(path)) return [];
  return [root, ...steps.map((_, depth) => join(root, ...steps.slice(0, depth + 1)))];
}

export interface SettingsFile {
  file: string;
  /** The folder that it belongs to, unless it is the user's own. */
  project?: string;
}

/** The project's own, also for a session in a checkout, where the model could change or remove what guards it. */
export function projectPlaces(places: Places): Places {
  const { original, root, cwd, workspace } = places;
  if (original === undefined) return places;
  const moved = {
    root: original,
    cwd: join(original, relative(root, cwd)),
    workspace: [original, ...workspace.slice(1)],
  };
  return { ...places, ...moved, original: undefined };
}

/** Those of Claude Code's settings files that exist, the user's own first. */
export function claudeSettingsFiles({ root, cwd, home }: Places): SettingsFile[] {
  const own = join(home, ".claude/settings.json");
  const projects = foldersDownTo(root, cwd).flatMap((project) =>
    ["settings.json", "settings.local.json"].map((name) => ({ file: join(project, ".claude", name), project })),
  );
  return [{ file: own }, ...projects.filter(({ file }) => file !== own)].filter(({ file }) => existsSync(file));
}

function realFolder(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync(path);
  throw new UsageError(`There is no folder ${path}.`);
}

function gitRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : gitRoot(dirname(folder));
}

/** Where `pi2 serve` listens by default. */
export const SERVER_PORT = 8082;

/** The folders of a session with these options, before it has opened. */
export const placesOf = ({ cwd = process.cwd(), env = process.env }: { cwd?: string; env?: Environment }) =>
  findPlaces(cwd, [], env);
