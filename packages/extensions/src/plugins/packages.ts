// The installed packages that a plugin imports. Those in the workspace are as open to the model as any file there.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { IMPORT, isLocal, type PluginSources } from "./sources.ts";

const NEVER_RUN = /\.(md|map|d\.[cm]?ts)$/i;

/** A hash of those that `isOpen` picks, with all that they depend on. Empty if there are none. */
export function packagesHash(
  { files }: PluginSources,
  provided: string[],
  isOpen: (folder: string) => boolean,
): string {
  const folders = new Set<string>();
  const add = (name: string, from: string) => {
    const folder = findPackage(name, from);
    if (folder && isOpen(folder)) folders.add(folder);
  };
  for (const [path, { code }] of files)
    for (const [, , specifier = ""] of code.matchAll(IMPORT))
      if (!isLocal(specifier) && !isBuiltin(specifier) && !provided.includes(specifier))
        add(specifier.replace(/^((?:@[^/]+\/)?[^/]+).*/, "$1"), dirname(path));

  const hash = createHash("sha256");
  for (const folder of folders) {
    for (const path of filesIn(folder)) hash.update(`\0${relative(folder, path)}\0`).update(readFileSync(path));
    const manifest = orNothing(() => JSON.parse(readFileSync(join(folder, "package.json"), "utf8")));
    const { dependencies, optionalDependencies, peerDependencies } = manifest ?? {};
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }))
      add(name, folder);
  }
  return folders.size > 0 ? hash.digest("hex") : "";
}

function findPackage(name: string, from: string): string | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return realpathSync(folder);
  return dirname(from) === from ? undefined : findPackage(name, dirname(from));
}

function filesIn(folder: string): string[] {
  const entries = orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .filter(({ name }) => name !== "node_modules" && name !== ".git" && !NEVER_RUN.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesIn(path);
      return orNothing(() => statSync(path).isFile()) ? path : [];
    });
}
