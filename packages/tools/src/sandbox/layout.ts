// Plans the sandbox's view of the file system.

import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { SandboxLimits, SandboxOptions, ToolboxContext } from "../context.ts";
import { gitFolders, namedGitFolders } from "../git-folders.ts";
import { existing, foldersAbove, isWithin, realPath } from "../paths.ts";
import { guardedGaps, isWholeRoot } from "../policy/unsaved.ts";
import { secretLocations } from "../secrets/secret-files.ts";
import type { Backend, PathRule } from "./backend.ts";
import { planCaches } from "./caches.ts";
import type { SandboxKind } from "./confinement.ts";
import { guardGitSettings } from "./git-settings.ts";
import { originalOf } from "./original.ts";
import { npmrcOf } from "./package-settings.ts";
import { claimPlaceholders, type Placeholder } from "./placeholders.ts";
import { secretMasks } from "./secret-masks.ts";
import { socketFinder } from "./sockets.ts";
import { maskedEarlier, rememberMasked, workspaceMasks } from "./workspace-masks.ts";

export interface SandboxSetup {
  kind: SandboxKind;
  /** Whether it has the machine's network. */
  online: boolean;
  backend: Backend;
  canLayer(): boolean;
  /** Holds the folders of all sandboxes, of which none may see another's. */
  parent: string;
  /** This sandbox's own. */
  state: string;
  /** The part of `state` that commands can see. */
  shared: string;
  tmp: string;
  kept: string;
  /** The file that is mounted over each secret file. */
  standIn: string;
}

export interface Layout {
  paths: PathRule[];
  limits: SandboxLimits;
  variables(online: boolean): Record<string, string>;
  /** To be released when the sandbox ends. */
  placeholders: Placeholder[];
  /** A mount is lost when its file is replaced from outside, so a change in any of these needs a new sandbox. */
  watched: string[];
  /** Like `watched`, but a change restarts the sandbox only once no job runs in it. */
  watchedWhileIdle: string[];
  /** The socket files that must be masked now. */
  sockets(): string[];
  /** What must not come to exist, and cannot be mounted on without changing what git does. */
  banned: string[];
  /** The git folders whose settings are read-only. */
  guardedRepositories: string[];
}

/** Replaced by empty ones, since the sockets in them lead out. */
const PRIVATE = ["/tmp", "/run"];

export function planLayout(toolbox: ToolboxContext, options: SandboxOptions, setup: SandboxSetup): Layout {
  const { kind, backend, state } = setup;
  // Only programs that we know run in the kind `files`, and git there must be able to write its own settings.
  const isolated = kind !== "files";
  const roots = toolbox.workspace.map(realPath);
  const writable = existing([...roots, ...(options.writable ?? [])]);
  const repositories = roots.flatMap((root) => {
    const folders = isolated ? gitFolders(toolbox, root, writable) : namedGitFolders(join(root, ".git"));
    return folders ? { root, ...folders } : [];
  });
  writable.push(...repositories.map(({ common }) => common));
  const isWritable = (path: string) => writable.some((folder) => isWithin(folder, path));

  // What is absent could be created, so it is made now and then mounted on.
  const ownSettings = isolated ? roots.map((root) => realPath(join(root, ".pi2"))) : [];
  const hooks = isolated ? repositories.map(({ common }) => realPath(join(common, "hooks"))) : [];
  const hiddenFolders = (options.hidden ?? []).map(realPath);
  const outermost = hiddenFolders.filter((path) => !hiddenFolders.some((outer) => isBelow(outer, path)));
  const placeholders = claimPlaceholders(toolbox, state, [...ownSettings, ...hooks, ...outermost].filter(isWritable));
  // If one of these came into being later, it would take a new sandbox to hide it.
  for (const path of outermost) orNothing(() => mkdirSync(path, { recursive: true, mode: 0o700 }));

  const earlier = maskedEarlier(setup.kept);
  const masks = roots.map((root) => workspaceMasks(toolbox, root, earlier));
  const denied = existing([...toolbox.denied.trees, ...masks.flatMap(({ denied }) => denied)]);
  const templates = masks.flatMap(({ templates }) => templates);
  const inGit = new Set(masks.flatMap(({ deniedInGit }) => deniedInGit));
  const blocked = denied.filter((path) => toolbox.denied.path("read", path) && !templates.includes(path));
  const secrets = secretMasks(
    toolbox,
    options,
    masks.flatMap(({ secret }) => secret),
  );
  rememberMasked(setup.kept, roots, existing(masks.flatMap(({ secret }) => secret)));
  const original = options.original === undefined ? undefined : originalOf(toolbox, options.original);
  const emptied = existing([...hiddenFolders, setup.parent, ...(original ? [original.root] : [])]);
  // One that is a link keeps its own name, since the link is hidden with the folder that holds it.
  const shown = (options.shown ?? []).filter(existsSync).map((path) => join(realPath(dirname(path)), basename(path)));
  if (original) shown.push(...existing([original.objects, process.execPath]));
  // A checkout borrows the project's git objects, which the sandbox's own /tmp would cover.
  const { root: project } = options.project ?? {};
  if (!original && project && project !== roots[0] && PRIVATE.some((folder) => isBelow(folder, project)))
    shown.push(...existing([originalOf(toolbox, project)?.objects ?? []].flat()));
  const cacheDir = realPath(toolbox.cacheDir);
  const showing = [...writable, ...shown, cacheDir];
  /** What lies in a hidden folder needs no mask of its own, and may come and go. */
  const isInSight = (path: string) =>
    !emptied.some(
      (folder) => isBelow(folder, path) && !showing.some((inner) => isBelow(folder, inner) && isWithin(inner, path)),
    );
  const workspaceSecrets = secrets.inWorkspace.filter(isInSight);
  const hidden = [...secrets.own, ...secrets.inHome, ...emptied].filter(isInSight);
  const gitSettings = isolated ? repositories.map(({ common }) => guardGitSettings(common)) : [];
  const pointers = [
    ...repositories.flatMap(({ root, own }) =>
      !isolated || own === realPath(join(root, ".git")) ? [] : join(root, ".git"),
    ),
    ...gitSettings.flatMap(({ files }) => files),
  ];
  const unsaved = unsavedPaths(toolbox).filter(isInSight);
  const readOnly = [
    ...unsaved,
    ...existing([...(kind === "git" ? [] : ownSettings), ...hooks, ...pointers, ...denied]).filter(isWritable),
  ];
  const readable = secrets.readable.filter(isInSight);

  // Otherwise a folder could be renamed with the mount in it, and a new one made in its place. A secret file needs no
  // such guard: its mask moves with it, and a mount on its folder would stop every move across that folder.
  const pinned = [...readOnly, ...hidden, ...blocked].flatMap(foldersAbove).filter(isWritable);
  const searched = [toolbox.env.PATH, toolbox.envOverrides?.PATH].flatMap((path) => path?.split(delimiter) ?? []);
  const programs = [process.execPath, ...searched].filter(isAbsolute).filter(isInSight);
  const isReplaced = isolated && backend.substitutes;
  const isCovered = (path: string) => isReplaced && PRIVATE.some((folder) => isBelow(folder, path));
  const wanted = [toolbox.home, toolbox.cwd, ...programs, ...(setup.online ? [realPath("/etc/resolv.conf")] : [])];
  const restored = wanted.filter((path) => isCovered(path) && existsSync(path) && !isWritable(realPath(path)));

  const isReachable = (path: string) =>
    isInSight(path) &&
    !secrets.inHome.some((place) => isWithin(place, path)) &&
    !(options.writable ?? []).some((listed) => isWithin(realPath(listed), path)) &&
    (!isCovered(path) || [...restored, ...showing].some((folder) => isWithin(folder, path)));
  const sockets = isReplaced ? socketFinder(toolbox.env, isReachable) : () => [];
  const foundSockets = isReplaced ? masks.flatMap(({ sockets }) => sockets).filter(isReachable) : [];

  const indexed = new Map(masks.flatMap(({ indexed }) => [...indexed]));
  const standIns = [
    // Programs take these for absent, and a comment for a syntax error or a token.
    ...secrets.changing
      .filter((path) => hidden.includes(path) && statSync(path).isFile())
      .map((path) => ({ path, text: path.endsWith(".json") ? "{}\n" : "" })),
    ...secrets.settings.filter(({ path }) => isInSight(path)),
    ...workspaceSecrets.flatMap((path) => (indexed.has(path) ? { path, text: indexed.get(path) ?? "" } : [])),
    ...repositories.flatMap(({ root, common }) =>
      backend.substitutes
        ? exclusions(root, common, [...hidden, ...blocked, ...readable, ...ownSettings], workspaceSecrets)
        : [],
    ),
  ].map(({ path, text }, at): PathRule => {
    const source = join(backend.substitutes ? state : setup.shared, `stand-in-${at}`);
    writeFileSync(source, text, { mode: orNothing(() => statSync(path).mode) });
    return { path, source, access: backend.substitutes ? "read" : "hidden" };
  });
  const npmrc = standIns.find(({ path, access }) => access === "hidden" && path === realPath(npmrcOf(toolbox)))?.source;

  const caches =
    isolated && kind !== "git"
      ? planCaches(toolbox, {
          folder: setup.kept,
          state,
          writable,
          canLayer: setup.canLayer,
          substitutes: backend.substitutes,
        })
      : undefined;
  const tmp = isReplaced ? "/tmp" : setup.tmp;
  const temporary = isolated
    ? [{ path: tmp, access: "write", source: setup.tmp } as const]
    : as("write", existing(["/tmp", toolbox.env.TMPDIR || "/tmp"]));
  const paths: PathRule[] = [
    ...temporary,
    ...as("read", [...restored, ...shown, cacheDir, setup.shared]),
    ...(caches?.rules.filter(({ access }) => access === "write") ?? []),
    ...(caches?.rules.filter(({ path, access }) => access === "read" && !isWritable(path)) ?? []),
    ...as("write", [
      ...writable,
      ...pinned.filter((path) => path !== cacheDir),
      ...(kind === "git" ? existing(ownSettings).filter(isWritable) : []),
    ]),
    ...as("read", [...readOnly, ...readable]),
    ...[...hidden, ...workspaceSecrets].map((path): PathRule => ({ path, access: "hidden", source: setup.standIn })),
    ...standIns,
    ...blocked.map((path): PathRule => ({ path, access: "blocked", isTracked: inGit.has(path) })),
    ...as("blocked", [...sockets(), ...foundSockets]),
  ];
  const watched = [
    ...roots.flatMap((root) => [root, join(root, ".git")]),
    ...[readOnly, readable, hidden, workspaceSecrets, blocked].flat(),
    ...secrets.settings.map(({ path }) => path),
    ...toolbox.denied.trees,
    ...secretLocations(toolbox),
    ...(options.hidden ?? []),
  ].filter((path) => isInSight(realPath(path)) && !secrets.changing.includes(path));
  return {
    paths,
    limits: {
      network: setup.online,
      writable,
      workspaceSecrets,
      homeSecrets: secrets.inHome,
      denied: blocked,
      unsaved,
      original: original?.root,
    },
    variables: (online) => ({
      ...caches?.variables(online),
      ...(isolated && { TMPDIR: tmp }),
      ...(npmrc && { npm_config_userconfig: npmrc }),
    }),
    placeholders,
    watched: [...new Set(watched)],
    watchedWhileIdle: secrets.changing,
    sockets,
    banned: gitSettings.flatMap(({ banned }) => banned),
    guardedRepositories: gitSettings.flatMap(({ folders }) => folders),
  };
}

/** What undo has no copy of, and no rule lets be written. */
export function unsavedPaths(toolbox: ToolboxContext): string[] {
  if (!toolbox.coverage?.gaps().length) return [];
  const gaps = guardedGaps({ ...toolbox, allow: toolbox.allowed }).filter((gap) => !isWholeRoot(gap, toolbox));
  return existing(gaps.map(({ path }) => path)).sort();
}

/** Has git ignore what is mounted on, so that `git add -A` and `git stash -u` neither take a mask nor fail on it. */
function exclusions(root: string, common: string, fixed: string[], movable: string[]) {
  const inRoot = (paths: string[]) => paths.filter((path) => isBelow(root, path));
  const names = [
    ...inRoot(fixed).map((path) => `/${relative(root, path)}`),
    ...inRoot(movable).map((path) => `**/${basename(path)}`),
  ];
  const path = join(common, "info/exclude");
  if (names.length === 0 || realPath(path) !== path) return [];
  const own = orNothing(() => statSync(path).isFile() && readFileSync(path, "utf8")) || "";
  const patterns = names.map((name) => name.replace(/(?<!^\*?)\*|[\\?[ ]/g, "\\$&"));
  return { path, text: [own, ...new Set(patterns), ""].join("\n") };
}

const as = (access: PathRule["access"], paths: string[]) => paths.map((path): PathRule => ({ path, access }));
const isBelow = (folder: string, path: string) => path !== folder && isWithin(folder, path);
