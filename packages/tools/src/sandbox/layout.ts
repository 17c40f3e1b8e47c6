// Decides what the file system looks like from inside.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { existing, isWithin, orNothing, realPath } from "../paths.ts";
import { AllowRules } from "../policy/allow-rules.ts";
import { secretPlaces } from "../policy/secret-files.ts";
import { guardedGaps, isWholeRoot } from "../policy/unsaved.ts";
import type { SandboxLimits, SandboxOptions, Workbench } from "../workbench.ts";
import { buildCaches } from "./build-caches.ts";
import { gitFolders } from "./git-folders.ts";
import { guardGitSettings } from "./git-settings.ts";
import type { Mount } from "./mounts.ts";
import { originalOf } from "./original.ts";
import { claimPlaceholders } from "./placeholders.ts";
import { secretMasks } from "./secret-masks.ts";
import { workspaceMasks } from "./workspace-masks.ts";

interface Layout {
  mounts: Mount[];
  limits: SandboxLimits;
  /** To be released when the sandbox ends. */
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
  const hiddenFolders = (options.hidden ?? []).map(realPath);
  const outermost = hiddenFolders.filter((path) => !hiddenFolders.some((outer) => isBelow(outer, path)));
  const placeholders = claimPlaceholders([...guardedFolders, ...outermost].filter(isWritable));
  // If one of these came into being later, it would take a new sandbox to hide it.
  for (const path of outermost) orNothing(() => mkdirSync(path, { recursive: true, mode: 0o700 }));

  const masks = roots.map((root) => workspaceMasks(bench, root));
  const denied = existing([...bench.denied.trees, ...masks.flatMap(({ denied }) => denied)]);
  const blocked = denied.filter((path) => bench.denied.path("read", path));
  const secrets = secretMasks(
    bench,
    options,
    masks.flatMap(({ secret }) => secret),
  );
  const original = options.original === undefined ? undefined : originalOf(bench, options.original);
  const emptied = existing([...hiddenFolders, ...(original ? [original.root] : [])]);
  // One that is a link keeps its own name, since the link is hidden with the folder that holds it.
  const shown = (options.shown ?? []).filter(existsSync).map((path) => join(realPath(dirname(path)), basename(path)));
  if (original) shown.push(...existing([original.objects, process.execPath]));
  const showing = [...writable, ...shown, realPath(bench.cacheDir)];
  /** What lies in a hidden folder needs no mask of its own, and may come and go. */
  const isInSight = (path: string) =>
    !emptied.some(
      (folder) => isBelow(folder, path) && !showing.some((inner) => isBelow(folder, inner) && isWithin(inner, path)),
    );
  const hidden = [...secrets.own, ...secrets.inHome, ...secrets.inWorkspace, ...emptied].filter(isInSight);
  const settings = repositories.map(({ common }) => guardGitSettings(common));
  const pointers = [
    ...repositories.flatMap(({ root, own }) => (own === join(root, ".git") ? [] : join(root, ".git"))),
    ...settings.flatMap(({ files }) => files),
  ];
  const unsaved = unsavedPlaces(bench).filter(isInSight);
  const readOnly = [
    ...unsaved,
    ...existing([...guardedFolders, ...pointers, ...denied]).filter(isWritable),
    ...secrets.readable.filter(isInSight),
  ];
  const guarded = [...readOnly, ...hidden, ...blocked];

  // Otherwise a folder could be renamed with the mount in it, and a new one made in its place.
  const pinned = guarded.flatMap(ancestors).filter(isWritable);
  const searched = [bench.env.PATH, bench.envOverrides?.PATH].flatMap((path) => path?.split(delimiter) ?? []);
  const programs = [process.execPath, ...searched].filter(isAbsolute).filter(isInSight);
  const isCovered = (path: string) => PRIVATE.some((folder) => isBelow(folder, path));
  const wanted = [
    bench.home,
    bench.cwd,
    ...programs,
    ...(options.network === true ? [realPath("/etc/resolv.conf")] : []),
  ];
  const restored = wanted.filter((path) => isCovered(path) && existsSync(path) && !isWritable(realPath(path)));

  const as = (access: Mount["access"], paths: string[]) => paths.map((path): Mount => ({ path, access }));
  const mounts: Mount[] = [
    { path: "/tmp", access: "write", source: join(state, "tmp") },
    ...as("read", [...restored, ...shown, realPath(bench.cacheDir)]),
    ...as("write", [...writable, ...pinned.filter((path) => path !== realPath(bench.cacheDir))]),
    ...as("read", readOnly),
    ...repositories.flatMap(({ root, common }, at) =>
      exclusions(root, common, [...hidden, ...blocked, ...secrets.readable], join(state, `exclude-${at}`)),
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
  ].filter((path) => isInSight(realPath(path)));
  const limits = {
    network: options.network === true,
    writable,
    workspaceSecrets: secrets.inWorkspace.filter(isInSight),
    homeSecrets: secrets.inHome,
    denied: blocked,
    unsaved,
    original: original?.root,
  };
  return { mounts, limits, placeholders, watched, banned: settings.flatMap(({ banned }) => banned) };
}

/** What undo has no copy of, and no rule lets be written. */
export function unsavedPlaces(bench: Workbench): string[] {
  if (!bench.coverage?.gaps().length) return [];
  const allow = new AllowRules(bench.allow, bench.workspace[0] ?? bench.cwd, bench.home);
  const gaps = guardedGaps({ ...bench, allow }).filter((gap) => !isWholeRoot(gap, bench));
  return existing(gaps.map(({ path }) => path)).sort();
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

const isBelow = (folder: string, path: string) => path !== folder && isWithin(folder, path);

function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestors(parent)];
}
