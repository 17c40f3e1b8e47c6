import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "@pi2/ai";

/**
 * A host for which every package set is installed already. Give it `(name) => import(name)` from a file
 * of the provider's own package, whose development dependencies then stand in for the sets.
 */
export function installedHost(load: (specifier: string) => Promise<unknown>): Host {
  return {
    cacheDir: join(tmpdir(), "pi2-testkit"),
    confirmDownload: async () => {},
    progress: () => {},
    isInstalled: () => true,
    importFrom: <Module>(_set: unknown, specifier: string) => load(specifier) as Promise<Module>,
  };
}
