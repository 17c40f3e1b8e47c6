import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PackageSet } from "@pi2/ai";

/** Imports run from this file, so that they are resolved in its folder. */
export const LOADER = "load.mjs";

export function holdsSet(folder: string, { packages }: PackageSet): boolean {
  const paths = [LOADER, ...Object.keys(packages).map((name) => join("node_modules", name))];
  return paths.every((path) => existsSync(join(folder, path)));
}
