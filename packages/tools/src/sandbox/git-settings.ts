// The files that tell git which programs to run, or where to find such files. They act later, outside the sandbox.
import { existsSync, readdirSync, readFileSync, statSync, unlinkSync, watch, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

/** Of a repository, its worktrees and its submodules: the `files` to make read-only, and those to keep from appearing. */
export function guardGitSettings(common: string): { folders: string[]; files: string[]; banned: string[] } {
  const repositories = withSubmodules(common);
  const folders = repositories.flatMap((folder) => {
    const checkouts = checkoutsOf(folder);
    // Git reads this file wherever it appears, once the extension is on. An empty one changes nothing.
    if (/^\s*worktreeconfig\b/im.test(orNothing(() => readFileSync(join(folder, "config"), "utf8")) ?? "")) {
      for (const checkout of checkouts)
        orNothing(() => writeFileSync(join(checkout, "config.worktree"), "", { flag: "wx" }));
    }
    return checkouts;
  });
  const names = ["config", "config.worktree", "commondir", "hooks"];
  return {
    folders,
    files: folders.flatMap((folder) => names.map((name) => join(folder, name))),
    // Git makes one only for a linked worktree. Anywhere else it would swap the config and hooks for others.
    banned: repositories.map((folder) => join(folder, "commondir")).filter((path) => !existsSync(path)),
  };
}

/** Removes each of `paths` as soon as it appears, and whenever `sweep` is called. */
export function keepAbsent(paths: string[]): { sweep(): void; stop(): void } {
  const remove = (path: string) => orNothing(() => unlinkSync(path));
  const watchers = paths.map((path) => {
    const onChange = (_: string, name: string | null) => name === basename(path) && remove(path);
    // The system may be out of inotify watches; then only `sweep` removes them.
    return orNothing(() => watch(dirname(path), { persistent: false }, onChange).on("error", () => {}));
  });
  return {
    sweep: () => paths.forEach(remove),
    stop() {
      for (const watcher of watchers) watcher?.close();
    },
  };
}

const checkoutsOf = (repository: string) => [repository, ...foldersIn(join(repository, "worktrees"))];

function withSubmodules(folder: string): string[] {
  // The submodule `libs/a` is in `modules/libs/a`, where `libs` is only a folder.
  const under = (path: string): string[] =>
    orNothing(() => statSync(join(path, "config")))?.isFile() ? withSubmodules(path) : foldersIn(path).flatMap(under);
  return [folder, ...checkoutsOf(folder).flatMap((checkout) => foldersIn(join(checkout, "modules")).flatMap(under))];
}

function foldersIn(folder: string): string[] {
  const entries = orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}
