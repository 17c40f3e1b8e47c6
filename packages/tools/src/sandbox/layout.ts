// Decides what the file system looks like from inside.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { isWithin, orNothing, realPath } from "../paths.ts";
import { secretPlaces } from "../policy/secret-files.ts";
import type { SandboxOptions, Workbench } from "../workbench.ts";
import { buildCaches } from "./build-caches.ts";
import { gitFolders } from "./git-folders.ts";
import { guardGitSettings } from "./git-settings.ts";
import type { Mount } from "./mounts.ts";
import { workspaceMasks } from "./workspace-masks.ts";

interface Layout {
  mounts: Mount[];
  /** Empty folders that were made only to be mounted on, and go with the sandbox. */
  placeholders: string[];
  /** A mount is lost when its file is replaced from outside, so a change in any of these needs a new sandbox. */
  watched: string[];
  /** What must not come to exist, and cannot be mounted on without changing what git does. */
  banned: string[];
}

/** Replaced by empty ones, since the sockets in them lead out. */
const PRIVATE = ["/tmp", "/run"];

/** `state` is a folder of the sandbox's own. */
export function planLayout(bench: Workbench, options: SandboxOptions, state: string): Layout {
  const roots = bench.workspace.map(realPath);
  const repositories = roots.flatMap((root) => {
    const folders = gitFolders(root);
    return folders ? { root, ...folders } : [];
  });
  const writable = existing([...roots, ...buildCaches(bench), ...(options.writable ?? [])]);
  writable.push(...repositories.map(({ common }) => common));
  const isWritable = (path: string) => writable.some((folder) => isWithin(folder, path));

  // What is absent could be created, so it is made now and then mounted on.
  const hooks = repositories.map(({ common }) => join(common, "hooks"));
  const guardedFolders = [...roots.map((root) => join(root, ".pi2")), ...hooks].map(realPath);
  const placeholders = [...guardedFolders, ...(options.hidden ?? []).map(realPath)].filter(
    (path) => isWritable(path) && !existsSync(path) && orNothing(() => mkdirSync(path, { recursive: true })),
  );

  const masks = roots.map((root) => workspaceMasks(bench, root));
  const denied = existing([...bench.denied.trees, ...masks.flatMap(({ denied }) => denied)]);
  const blocked = denied.filter((path) => bench.denied.path("read", path));
  const hidden = existing([
    ...secretPlaces(bench),
    ...(options.hidden ?? []),
    ...masks.flatMap(({ secret }) => secret),
  ]);
  const settings = repositories.map(({ common }) => guardGitSettings(common));
  const pointers = [
    ...repositories.flatMap(({ root, own }) => (own === join(root, ".git") ? [] : join(root, ".git"))),
    ...settings.flatMap(({ files }) => files),
  ];
  const readOnly = existing([...guardedFolders, ...pointers, ...denied]).filter(isWritable);
  const guarded = [...readOnly, ...hidden, ...blocked];

  // Otherwise a folder could be renamed with the mount in it, and a new one made in its place.
  const pinned = guarded.flatMap(ancestors).filter(isWritable);
  const programs = [process.execPath, ...(bench.env.PATH?.split(delimiter) ?? [])].filter(isAbsolute);
  const isCovered = (path: string) => PRIVATE.some((folder) => path !== folder && isWithin(folder, path));
  const wanted = [bench.home, bench.cwd, ...programs, ...(options.network ? [realPath("/etc/resolv.conf")] : [])];
  const restored = wanted.filter((path) => isCovered(path) && existsSync(path) && !isWritable(realPath(path)));
  // One that is a link keeps its own name, since the link is hidden with the folder that holds it.
  const shown = (options.shown ?? []).filter(existsSync).map((path) => join(realPath(dirname(path)), basename(path)));

  const as = (access: Mount["access"], paths: string[]) => paths.map((path): Mount => ({ path, access }));
  const mounts: Mount[] = [
    { path: "/tmp", access: "write", source: join(state, "tmp") },
    ...as("read", [...restored, ...shown, realPath(bench.cacheDir)]),
    ...as("write", [...writable, ...pinned.filter((path) => path !== realPath(bench.cacheDir))]),
    ...as("read", readOnly),
    ...repositories.flatMap(({ root, common }, at) =>
      exclusions(root, common, [...hidden, ...blocked], join(state, `exclude-${at}`)),
    ),
    ...as("hidden", hidden),
    ...as("blocked", blocked),
  ];
  const watched = [
    ...roots.map((root) => join(root, ".git")),
    ...guarded,
    ...bench.denied.trees,
    ...secretPlaces(bench),
    ...(options.hidden ?? []),
  ];
  return { mounts, placeholders, watched, banned: settings.flatMap(({ banned }) => banned) };
}

/** Has git ignore the masks, so that `git add -A` neither commits them nor fails on them. */
function exclusions(root: string, common: string, masks: string[], source: string): Mount[] {
  const names = masks.filter((path) => isWithin(root, path)).map((path) => relative(root, path));
  const path = join(common, "info/exclude");
  if (names.length === 0 || realPath(path) !== path) return [];
  const own = orNothing(() => statSync(path).isFile() && readFileSync(path, "utf8")) || "";
  writeFileSync(source, [own, ...names.map((name) => `/${name.replace(/[\\*?[ ]/g, "\\$&")}`), ""].join("\n"));
  return [{ path, access: "read", source }];
}

const existing = (paths: string[]) => [...new Set(paths.map(realPath))].filter((path) => existsSync(path));

function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestors(parent)];
}
