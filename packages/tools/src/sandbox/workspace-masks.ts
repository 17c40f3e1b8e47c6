import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { ENV_TEMPLATE } from "@pi2/agent-core/internal";
import { orNothing, writeAtomically } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { type Visit, walkFolder } from "../folder-walk.ts";
import { askGit } from "../host-programs.ts";
import { isWithin, realPath } from "../paths.ts";
import { folderIndexOf } from "../secrets/folder-index.ts";
import { mayBeSecret, secretTest } from "../secrets/secret-files.ts";

interface WorkspaceMasks {
  secret: string[];
  /** Of those, the ones that are in git's index, with what it has. Git must see that, or it would commit the mask. */
  indexed: Map<string, Buffer>;
  /** What deny rules match. */
  denied: string[];
  /** Of those that may not be read, the files and folders that git tracks. */
  deniedInGit: string[];
  /** Not among those: one such as `.env.example` that is as git has it. It stays readable, or `git add -A` would fail. */
  templates: string[];
  sockets: string[];
}

/** `earlier` has been masked before. A command must not unmask it by moving it, or by adding its name to git's index. */
export function workspaceMasks(toolbox: ToolboxContext, root: string, earlier: string[]): WorkspaceMasks {
  const isSecret = secretTest(toolbox);
  const found = new Set(earlier.filter((path) => isWithin(root, path) && realPath(path) === path && existsSync(path)));
  const known = new Set(found);
  const masks: WorkspaceMasks = {
    secret: [],
    indexed: new Map(),
    denied: [],
    deniedInGit: [],
    templates: [],
    sockets: [],
  };
  const unreadables: { path: string; isFolder: boolean }[] = [];
  const visit: Visit = (path, entry) => {
    const unwritable = toolbox.denied.path("write", path);
    const unreadable = unwritable && toolbox.denied.path("read", path);
    if (unwritable && (unreadable || !toolbox.denied.path("write", dirname(path)))) {
      masks.denied.push(path);
    }
    if (unreadable) {
      unreadables.push({ path, isFolder: entry.isDirectory() });
      return "skip";
    }
    if (entry.isSocket()) masks.sockets.push(path);
    else if (!entry.isDirectory() && mayBeSecret(entry.name) && isSecret(path)) found.add(path);
  };
  // A rule can match a file of any name, and the index keeps only some.
  if (toolbox.denied.firstPathRule) walkFolder(root, visit);
  else folderIndexOf(toolbox).walk(root, visit);

  // A file in a submodule or a nested repository is tracked there, if anywhere.
  const repositoryOf = (folder: string): string =>
    folder === root || existsSync(join(folder, ".git")) ? folder : repositoryOf(dirname(folder));
  const listings = new Map<string, Set<string>>();
  function inGit(path: string) {
    const repository = repositoryOf(dirname(path));
    // All of them, since the names that we are after might not fit on a command line.
    const tracked =
      listings.get(repository) ?? new Set(`${askGit(toolbox, repository, ["ls-files", "-z"])}`.split("\0"));
    listings.set(repository, tracked);
    const name = relative(repository, path);
    return {
      isTracked: tracked.has(name),
      holdsTracked: () => [...tracked].some((each) => each.startsWith(`${name}/`)),
      content: () => askGit(toolbox, repository, ["cat-file", "blob", `:./${name}`]),
    };
  }

  for (const { path, isFolder } of unreadables) {
    const { isTracked, holdsTracked, content } = inGit(path);
    if (!isTracked && !(isFolder && holdsTracked())) continue;
    const isTemplate =
      ENV_TEMPLATE.test(basename(path)) && !toolbox.denied.trees.includes(path) && realPath(path) === path;
    const isUnchanged = isTemplate && orNothing(() => readFileSync(path).equals(content()));
    masks[isUnchanged ? "templates" : "deniedInGit"].push(realPath(path));
  }
  for (const path of found) {
    const { isTracked, content } = inGit(path);
    if (isTracked) {
      // A tracked file can be read from git anyway.
      if (!known.has(realPath(path))) continue;
      const indexed = content();
      if (orNothing(() => readFileSync(path).equals(indexed))) continue;
      masks.indexed.set(realPath(path), indexed);
    }
    masks.secret.push(path);
  }
  return masks;
}

const listIn = (folder: string) => join(folder, "masked.json");

export function maskedEarlier(folder: string): string[] {
  const listed: unknown = orNothing(() => JSON.parse(readFileSync(listIn(folder), "utf8")));
  return Array.isArray(listed) ? listed.filter((path) => typeof path === "string") : [];
}

/** Records `paths` as all that is masked under `roots`. */
export function rememberMasked(folder: string, roots: string[], paths: string[]): void {
  const earlier = maskedEarlier(folder);
  const others = earlier.filter((path) => !roots.some((root) => isWithin(root, path)) && existsSync(path));
  const text = JSON.stringify([...new Set([...others, ...paths])].sort());
  if (text === JSON.stringify(earlier)) return;
  writeAtomically(listIn(folder), text);
}
