// Which of the files that git ignores are worth having in a checkout.
import { basename, join } from "node:path";
import { statOf } from "../disk.ts";
import { ownText } from "./paths.ts";

/** Only for what git itself lists: inside a dependency these are ordinary names. */
const USELESS = [
  /^\.(idea|vscode|vs|fleet|zed|history|direnv|DS_Store)$/,
  /^\.(\w+_cache|cache|eslintcache|parcel-cache|turbo|next|nx|gradle|hypothesis|pnpm-store)$/,
  /^(coverage|htmlcov|\.nyc_output|\.coverage(\..+)?)$/,
  /^(logs?|nohup\.out)$|\.(log|pid|py[co]|sw[op])$|~$/,
  /^plan\.md$/i,
];

/** At any depth. What CMake generates names the original throughout, and it generates it again. */
const NEVER =
  /(^|\/)(\.git|\.pi2|__pycache__|node_modules\/\.(cache|vite)|CMakeFiles|CTestTestfile\.cmake|cmake_install\.cmake)$/;

/** What is kept of a CMake build folder: the options, and what was downloaded. */
const CMAKE_INPUT = /^(CMakeCache\.txt|\.gitignore|_deps|cmake|generators|vcpkg_installed|.+\.cmake)$/;

const DEPENDENCY = /^(node_modules|vendor|\.yarn|\.pnp\..+|.+[.-]lock(\.json|\.yaml|b)?|.+\.egg-info)$/;

const holds = (folder: string, name: string) => statOf(join(folder, name)) !== undefined;

export const isPythonEnvironment = (folder: string) => holds(folder, "pyvenv.cfg") || holds(folder, "conda-meta");

export const isDependency = (path: string) =>
  DEPENDENCY.test(basename(path)) || basename(join(path, "..")) === ".yarn" || isPythonEnvironment(path);

export const isUseless = (path: string) => NEVER.test(path) || USELESS.some((pattern) => pattern.test(basename(path)));

/** Whether it belongs to an installed or compiled dependency, whose own build folders are needed as they are. */
export const isInDependency = (path: string) => /(^|\/)(node_modules|site-packages|target\/[^/]+\/build)\//.test(path);

export const isCargoTarget = (folder: string) => basename(folder) === "target" && holds(folder, ".rustc_info.json");

/** Those of the `names` in the folder `path` that are copied, or undefined if the folder itself is not. */
export function wantedIn(root: string, path: string, names: string[]): string[] | undefined {
  const folder = join(root, path);
  const has = (name: string) => names.includes(name);
  const wanted = names.filter((name) => !NEVER.test(`${path}/${name}`));
  if (isInDependency(path)) return wanted;
  // Cargo keeps the compiled dependencies, and compiles the project again since its files are newer.
  if (isCargoTarget(folder)) return wanted.filter((name) => holds(folder, `${name}/.fingerprint`) || /\./.test(name));
  if (has(".fingerprint")) return wanted.filter((name) => /^(\.fingerprint|build|deps)$/.test(name));
  const isWorktree = has(".git") && /^gitdir: .*\/worktrees\/[^/]+$/.test(ownText(join(folder, ".git")));
  // uv and tox tag their environments as caches.
  const isCache = has("CACHEDIR.TAG") && !has("pyvenv.cfg") && !/^\.[tn]ox$/.test(basename(path));
  // Meson keeps the original's path in binary files.
  if (isWorktree || isCache || has("meson-private")) return undefined;
  if (has("CMakeCache.txt") && !has("CMakeLists.txt")) return wanted.filter((name) => CMAKE_INPUT.test(name));
  return basename(path) === "_deps" ? wanted.filter((name) => !/-(sub)?build$/.test(name)) : wanted;
}
