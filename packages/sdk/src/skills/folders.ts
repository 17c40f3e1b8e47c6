// Where skills and prompt files are looked for, and what of it may be read.
import { realpathSync, statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { readText } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import type { Folder, LoadOptions } from "@pi2/extensions/internal/skills";
import { createPolicy } from "@pi2/tools";
import { readGrants } from "../config/grants.ts";
import { expandHome, foldersDownTo } from "../config/places.ts";
import type { ExtensionHost } from "../runtime/extension.ts";

const MAX_NOTICES = 5;
/** Other agents' folders, which count in the home folder as in a project. */
const FOREIGN = { skills: [".claude/skills", ".agents/skills"], prompts: [".claude/commands"] };

/** The folders that exist, from the most general to the most specific. */
export function usualFolders(kind: "skills" | "prompts", { setup: { places } }: ExtensionHost): Folder[] {
  const foreign = (base: string) => FOREIGN[kind].map((name) => ({ path: join(base, name) }));
  return [
    ...foreign(places.home),
    { path: join(places.config, kind) },
    ...foldersDownTo(places.root, places.cwd).flatMap((base) => [
      { path: join(base, kind), shared: true },
      ...foreign(base),
      { path: join(base, ".pi2", kind) },
    ]),
  ].filter(({ path }) => isFolder(path));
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

/** Runs `load`, and tells the user what it left out. */
export async function readFolders<Item>(
  host: ExtensionHost,
  folders: Folder[],
  load: (folders: Folder[], options: LoadOptions) => Promise<Item[]>,
): Promise<Item[]> {
  const problems = new Set<string>();
  const items = await load(folders, { readText, report: (problem) => problems.add(problem), refuse: refusals(host) });
  const lines = [...problems].map((problem) => problem.replaceAll(`${host.setup.places.cwd}/`, ""));
  for (const line of lines.slice(0, MAX_NOTICES)) host.notify(line);
  if (lines.length > MAX_NOTICES) host.notify(`${lines.length - MAX_NOTICES} more files were not loaded either.`);
  return items;
}

/** These files go to the model with nobody asked, so a cloned repository must not be able to point one at a secret. */
function refusals({ setup: { places, config }, options }: ExtensionHost): LoadOptions["refuse"] {
  const remembered = readGrants(places, () => {}).flatMap(({ deny }) => deny ?? []);
  const deny = [...(options.deny ?? []), ...(config.permissions?.deny ?? []), ...remembered];
  const policy = createPolicy({ ...places, secretPaths: [config.file], deny, mode: () => "read-only" });
  const { signal } = new AbortController();
  return async (path) => {
    const real = realpathSync(path);
    if (extname(real).toLowerCase() !== extname(path).toLowerCase())
      return `it links to ${real}, which is another kind of file`;
    const verdict = await policy.check({ id: "", name: "", input: {}, effects: [{ kind: "read", path }] }, signal);
    return verdict.allowed ? undefined : "it is a secret file, or a deny rule forbids reading it";
  };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}
