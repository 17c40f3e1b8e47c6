// Finds the user's own files inside a cache, by their location and modification time.
import { basename, dirname } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { LARGE_BYTES } from "./copies.ts";
import { entriesOf, statOf } from "./disk.ts";

/** Folders of installed packages, in which all files of one package are written at once. */
const PACKAGES = /^(node_modules|bower_components|site-packages)$/;
/** In these, the packages lie deeper. */
const PYTHON_LIB = /\/lib(\/python[\d.]+)?$/;
const PNPM_STORE = /\/\.pnpm(\/[^/]+)?$/;
const INSTALL_MS = 10_000;
/** More late files than this in one package are the work of its build script. */
const MAX_PATCHED = 20;

/** `path` is a cache, or lies in one. For a file, the result is that file. */
export async function userFilesAt(path: string): Promise<string[]> {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const name = basename(path);
  const entries = entriesOf(path) ?? [];
  const files = entries
    .filter(({ name, isFolder }) => !isFolder && !name.startsWith("."))
    .map(({ name }) => `${path}/${name}`);
  if (name === "__pycache__") return files.filter((file) => !/\.py[co]$/.test(file));

  const holdsPackages = PACKAGES.test(name) || name.startsWith("@");
  const leadsThere = isInPackages(path) ? PNPM_STORE.test(path) : PYTHON_LIB.test(path);
  if (!holdsPackages && !leadsThere) return isInPackages(path) ? patchedIn(path) : [];
  // Python installs modules of one file, pnpm links its packages here, and a package may ship such a folder.
  const loose = files.filter(
    (file) => statOf(file)?.isFile() && !/\.(py|pth|so|egg-link|virtualenv)$|README\.txt$/.test(file),
  );
  const found = [holdsPackages && !isInPackages(dirname(path)) ? loose : []];
  for (const { name, isFolder } of entries) {
    if (!isFolder || (name.startsWith(".") && name !== ".pnpm")) continue;
    await letOthersRun();
    found.push(await userFilesAt(`${path}/${name}`));
  }
  return found.flat();
}

const isInPackages = (path: string) => path.split("/").some((name) => PACKAGES.test(name));

/** The files of a package that were written well after it was installed. */
async function patchedIn(folder: string): Promise<string[]> {
  const files: { path: string; time: number; size: number }[] = [];
  const nested: string[] = [];
  const visit = (inner: string) => {
    for (const { name, isFolder } of entriesOf(inner) ?? []) {
      const path = `${inner}/${name}`;
      const stats = isFolder ? undefined : statOf(path);
      if (stats?.isFile()) files.push({ path, time: stats.mtimeMs, size: stats.size });
      else if (isFolder && PACKAGES.test(name)) nested.push(path);
      else if (isFolder && name !== "__pycache__" && name !== ".git") visit(path);
    }
  };
  visit(folder);
  // Some installers keep the times of the archive, and some make a folder long before they fill it.
  const median = files.map(({ time }) => time).sort((a, b) => a - b)[(files.length - 1) >> 1] ?? 0;
  const installed = Math.max(median, statOf(folder)?.birthtimeMs ?? 0);
  const late = files.filter(({ time, size }) => time > installed + INSTALL_MS && size < LARGE_BYTES);
  const found = [late.length > MAX_PATCHED ? [] : late.map(({ path }) => path)];
  for (const path of nested) found.push(await userFilesAt(path));
  return found.flat();
}
