// Tells what a package manager wrote from what was written by hand, by the traces that each manager leaves.
import { readdirSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { foldersOf, statOf } from "../../disk.ts";
import { contentOf, digestOf, type InstalledFile } from "./files.ts";

/** What npm, pnpm and Yarn write into node_modules at the end of an install. Between them, they name each package. */
const MARKERS = [".package-lock.json", ".modules.yaml", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"];
/** Yarn updates a package in its folder. The others make the folder anew. */
const IN_PLACE = /^\.yarn/;
/** A package is unpacked with no pause as long as this, and its programs are linked this soon after the marker. */
const PAUSE_MS = 3000;

const NODE_PACKAGE = /(?:^|\/)node_modules\/((?:@[^/]+\/)?[^/.@][^/]*)$/;
const SCRIPTS = ["preinstall", "install", "postinstall"];
/** What a virtual environment starts with, which is in no RECORD. */
const SCAFFOLD = /\/(bin\/((de)?activate[^/]*|python[\d.]*|pydoc\.bat)|site-packages\/_virtualenv\.(py|pth))$/i;
const LEGACY_EDITABLE = /site-packages\/(easy-install\.pth|[^/]+\.egg-link)$/;
const GEM = /^(.*vendor\/bundle\/[^/]+\/[^/]+)\/gems\/([^/]+)\//;

interface NodeInstall {
  ended: number;
  listing: string;
  inPlace: boolean;
}

interface Recorded {
  digest: string;
  size: string;
  /** When the install ended. */
  at: number;
}

/** Knows of the installs under `root` that were made after the time `since`. */
export function installersSince(root: string, since: number) {
  const stat = (path: string) => statOf(join(root, path));
  const text = (path: string) => contentOf(join(root, path))?.toString() ?? "";
  const entries = (path: string) => orNothing(() => readdirSync(join(root, path), { withFileTypes: true })) ?? [];

  /** Where a file system keeps no time of birth, the last change has to do. */
  const isNew = (stats?: Stats) => stats !== undefined && (stats.birthtimeMs || stats.ctimeMs) > since;

  const installIn = memoized((folder): NodeInstall | undefined => {
    const markers = MARKERS.flatMap((name) => {
      const path = join(folder, "node_modules", name);
      const stats = stat(path);
      return stats ? { name, path, written: stats.mtimeMs } : [];
    });
    const ended = Math.max(...markers.map(({ written }) => written));
    if (ended <= since) return undefined;
    const listing = markers.map(({ path }) => text(path)).join("\n");
    return { ended, listing, inPlace: markers.some(({ name }) => IN_PLACE.test(name)) };
  });

  /** When an installer last wrote to the package in `folder`. Earlier than any file if no installer did. */
  const unpackedUntil = memoized((folder): number => {
    const name = NODE_PACKAGE.exec(folder)?.[1];
    const manifest = name && stat(`${folder}/package.json`);
    if (!manifest || manifest.ctimeMs <= since) return -Infinity;
    const named = new RegExp(`[\\s"'/]${name.replace(/\W/g, "\\$&")}["'@:]`);
    const isInstalled = [".", ...foldersOf(folder)]
      .map(installIn)
      .some((install) => install && (install.inPlace || isNew(stat(folder))) && named.test(install.listing));
    if (!isInstalled) return -Infinity;

    const scripts = orNothing(() => JSON.parse(text(`${folder}/package.json`)).scripts);
    if (SCRIPTS.some((script) => scripts?.[script]) || stat(`${folder}/binding.gyp`)) return Infinity;
    // A later install renews the marker, and must not cover a patch that was made between the two.
    const times = timesIn(folder).sort((a, b) => a - b);
    return times.reduce((until, time) => (time <= until + PAUSE_MS ? Math.max(until, time) : until), manifest.ctimeMs);
  });

  /** The prefix, such as a virtual environment, if `folder` is its site-packages or its bin. */
  const environmentAt = memoized((folder): string | undefined => {
    if (basename(folder) === "site-packages") return join(folder, "../../..");
    return basename(folder) === "bin" && stat(join(folder, "../pyvenv.cfg")) ? dirname(folder) : undefined;
  });

  const madeAt = memoized((environment) => stat(join(environment, "pyvenv.cfg"))?.mtimeMs ?? 0);

  /** The files that the environment's newly installed packages list. An old RECORD that has changed was edited. */
  const recordedIn = memoized((environment) => {
    const inner = (folder: string) =>
      entries(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
    const sites = inner(environment)
      .filter((path) => /^lib(64)?$/.test(basename(path)))
      .flatMap(inner);
    const files = new Map<string, Recorded>();
    for (const folder of sites.flatMap((path) => inner(`${path}/site-packages`))) {
      if (!folder.endsWith(".dist-info") || !isNew(stat(folder))) continue;
      // virtualenv copies pip in with its RECORD, in any order.
      const at = Math.max(stat(`${folder}/RECORD`)?.mtimeMs ?? 0, madeAt(environment));
      for (const line of text(`${folder}/RECORD`).split(/\r?\n/)) {
        const [, name, digest = "", size = ""] = /^"?(.+?)"?,([^,]*),(\d*)$/.exec(line) ?? [];
        if (name) files.set(join(folder, "..", name), { digest, size, at });
      }
    }
    return files;
  });

  function byBundler({ mtime }: InstalledFile, specification: string): boolean {
    const written = stat(specification)?.mtimeMs ?? 0;
    return written > since && mtime <= written;
  }

  function byNode({ path, mtime, isLink }: InstalledFile, folders: string[]): boolean {
    // In a workspace the markers are at the top.
    const installs = [".", ...folders].flatMap((folder) => installIn(folder) ?? []);
    const ended = Math.max(...installs.map((install) => install.ended));
    if (basename(dirname(path)) === ".bin") return mtime <= ended + PAUSE_MS;
    return mtime <= ended && (isLink || folders.some((folder) => mtime <= unpackedUntil(folder)));
  }

  function timesIn(folder: string): number[] {
    return entries(folder).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? timesIn(path) : (stat(path)?.mtimeMs ?? []);
    });
  }

  function byPython({ path, size, mtime }: InstalledFile, environment: string): boolean {
    if (LEGACY_EDITABLE.test(path)) return true;
    if (SCAFFOLD.test(`/${path}`)) return madeAt(environment) > since;
    const recorded = recordedIn(environment).get(path);
    if (!recorded) return false;
    // The RECORD is written last, so most files need not be read. It has no digest of itself.
    if (mtime <= recorded.at && (!recorded.size || Number(recorded.size) === size)) return true;
    return recorded.digest === `sha256=${digestOf(join(root, path))}`;
  }

  return function wrote(file: InstalledFile): boolean {
    const [, gems, gem] = GEM.exec(file.path) ?? [];
    if (gem) return byBundler(file, `${gems}/specifications/${gem}.gemspec`);
    const folders = foldersOf(file.path);
    const environment = folders.map(environmentAt).find(Boolean);
    return environment ? byPython(file, environment) : byNode(file, folders);
  };
}

function memoized<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
