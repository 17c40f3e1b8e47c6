// Where skills, prompts, agents and rules are looked for.
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "@pi2/ai/text";
import type { Folder } from "@pi2/extensions/internal/skills";
import { expandHome, foldersDownTo } from "../config/places.ts";
import type { ExtensionHost } from "../runtime/extension.ts";

/** Other agents' folders. With `shared`, a project's folder that has only the kind's name counts too. */
const KINDS = {
  skills: {
    home: [".codex/skills", ".claude/skills", ".agents/skills"],
    project: [".claude/skills", ".agents/skills"],
    shared: true,
  },
  prompts: {
    home: [".codex/prompts", ".config/opencode/command", ".config/opencode/commands", ".claude/commands"],
    project: [".opencode/command", ".opencode/commands", ".claude/commands"],
    shared: true,
  },
  agents: { home: [".claude/agents"], project: [".claude/agents"], shared: false },
  rules: { home: [".claude/rules"], project: [".claude/rules"], shared: false },
};

/** The folders that exist, from the most general to the most specific. */
export function usualFolders(kind: keyof typeof KINDS, { setup: { places } }: ExtensionHost): Folder[] {
  const { home, project, shared } = KINDS[kind];
  const all: Folder[] = [
    ...home.map((name) => ({ path: join(places.home, name) })),
    { path: join(places.config, kind) },
    ...foldersDownTo(places.root, places.cwd).flatMap((base) => [
      ...(shared ? [{ path: join(base, kind), shared }] : []),
      ...[...project, `.pi2/${kind}`].map((name) => ({ path: join(base, name) })),
    ]),
  ];
  // The home folder may be the project.
  return all.filter(({ path }, at) => isFolder(path) && all.findLastIndex((each) => each.path === path) === at);
}

/** The skill folders of the config, then those of the session. */
export function namedFolders({ setup: { config, places }, options, notify }: ExtensionHost): Folder[] {
  const configured = config.skills ?? [];
  const given = (options.skills ?? []).map((path) => resolve(places.cwd, expandHome(path, places.home)));
  for (const path of given) if (!isFolder(path)) throw new UsageError(`--skills: there is no folder ${path}.`);
  // A config may be shared among machines, not all of which have the folder.
  for (const path of configured) if (!isFolder(path)) notify(`skills in the config: there is no folder ${path}.`);
  return [...configured, ...given].filter(isFolder).map((path) => ({ path }));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}
