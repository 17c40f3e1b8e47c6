// Finds, without running Python, where the environments that the checks use have the project installed from.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { orNothing } from "@pi2/ai/internal";
import type { CheckTrace } from "../checks/trace.ts";
import { realPath, textOf } from "../disk.ts";
import type { Env } from "../git/run-git.ts";
import { isWithin, namesIn, type Roots } from "./paths.ts";

/** An install through which Python would import something other than the checkout's source. */
export interface StrayInstall {
  /** The file or folder in site-packages that says so. */
  file: string;
  kind: "editable" | "copy";
  /** The checkout's folder that wins over it when it is on PYTHONPATH, if one does. */
  importFrom?: string;
}

type CheckPrograms = CheckTrace["programs"];

const PYTHON = /^(python|pypy)[\d.]*$/;
const MANAGER = /^(uv|poetry|pdm|hatch|pipenv)$/;
const SOURCE_FOLDERS = ["src", ".", "lib", "python"];

export function strayInstalls(roots: Roots, programs: CheckPrograms, env: Env): StrayInstall[] {
  return sitePackages(programs, env).flatMap((site) =>
    namesIn(site).flatMap((name) => {
      const file = join(site, name);
      if (/\.(pth|egg-link)$/.test(name)) return listedFolders(file, roots);
      if (/editable.*\.py$/.test(name)) return mappedModules(file, roots);
      return name.endsWith(".dist-info") ? installedCopy(file, roots) : [];
    }),
  );
}

/** Poetry names a project's environment after the project's path, so in a checkout it would start an empty one. */
export function poetryEnvironment(project: string, env: Env): string | undefined {
  const home = env.HOME ?? "/";
  const caches = [env.POETRY_CACHE_DIR, join(env.XDG_CACHE_HOME || join(home, ".cache"), "pypoetry")];
  const folders = [...caches, join(home, "Library/Caches/pypoetry")].map(
    (cache) => cache && join(cache, "virtualenvs"),
  );
  const hash = createHash("sha256").update(project).digest("base64url").slice(0, 8);
  return [env.POETRY_VIRTUALENVS_PATH, ...folders]
    .flatMap((folder) => (folder ? childrenOf(folder) : []))
    .findLast((path) => basename(path).includes(`-${hash}-py`));
}

const childrenOf = (folder: string) => namesIn(folder).map((name) => join(folder, name));

function which(program: string, cwd: string, env: Env): string | undefined {
  const folders = program.includes("/") ? ["."] : (env.PATH?.split(delimiter) ?? []);
  return folders.map((folder) => resolve(cwd, folder, program)).find((path) => existsSync(path));
}

/** The interpreter in a script's shebang, or in the line with which pip starts it through sh. */
export function interpreterOf(program: string, cwd: string, env: Env): string | undefined {
  const file = which(program, cwd, env);
  if (!file || PYTHON.test(basename(file)) || basename(dirname(file)) === "shims") return file;
  const [, named] = /^#!(?:\/bin\/sh\n'''exec' ['"]?|\S*env )?(.*?python[\d.]*)\b/.exec(textOf(file)) ?? [];
  return named && which(named, cwd, env);
}

function sitePackages(programs: CheckPrograms, env: Env): string[] {
  const prefixOf = (program: string, cwd: string) => {
    const file = interpreterOf(program, cwd, env);
    if (!file) return [];
    const prefix = dirname(dirname(file));
    // Which of its versions pyenv takes is not known without running it.
    return basename(dirname(file)) === "shims" ? childrenOf(join(prefix, "versions")) : [prefix];
  };
  const named = programs.flatMap(({ program, words, cwd }) => {
    const activate = words.find((word) => word.endsWith("bin/activate"));
    if (activate) return resolve(cwd, activate, "../..");
    if (!MANAGER.test(basename(program))) return [...prefixOf(program, cwd), ...prefixOf(words[0] ?? program, cwd)];
    return resolve(cwd, env.UV_PROJECT_ENVIRONMENT || env.VIRTUAL_ENV || ".venv");
  });
  const prefixes = named.length > 0 ? named : ["python3", "python"].flatMap((name) => prefixOf(name, "/"));
  const isIsolated = (prefix: string) => /system-site-packages = false/.test(textOf(join(prefix, "pyvenv.cfg")));
  const user = prefixes.every(isIsolated) ? [] : [env.PYTHONUSERBASE || join(env.HOME ?? "/", ".local")];
  return [...new Set([...prefixes, ...user])]
    .flatMap((prefix) => [...childrenOf(join(prefix, "lib")), ...childrenOf(join(prefix, "local/lib"))])
    .filter((folder) => PYTHON.test(basename(folder)))
    .flatMap((folder) => [join(folder, "site-packages"), join(folder, "dist-packages")]);
}

function listedFolders(file: string, roots: Roots): StrayInstall[] {
  return textOf(file)
    .split(/\r?\n/)
    .flatMap((line): StrayInstall | [] => {
      if (line.startsWith("import ")) return roots.namesSource(line) ? { file, kind: "editable" } : [];
      const importFrom = /^[^#.]|^\.\./.test(line) && roots.counterpart(resolve(realPath(dirname(file)), line));
      return importFrom ? { file, kind: "editable", importFrom } : [];
    });
}

/** The import hooks of setuptools and hatch come after PYTHONPATH. Those of other build tools come before it. */
function mappedModules(file: string, roots: Roots): StrayInstall[] {
  const text = textOf(file);
  if (/meta_path\.insert/.test(text)) return roots.namesSource(text) ? [{ file, kind: "editable" }] : [];
  return [...text.matchAll(/'([\w.]+)'[:,] '(\/[^']+)'/g)].flatMap(([, module = "", path = ""]): StrayInstall | [] => {
    const own = roots.counterpart(path)?.replace(/(\/__init__)?\.py$/, "");
    if (!own) return [];
    const ending = `/${module.replaceAll(".", "/")}`;
    const folder = own.slice(0, -ending.length);
    const isUsable = own.endsWith(ending) && isWithin(roots.target, folder);
    return { file, kind: "editable", importFrom: isUsable ? folder : undefined };
  });
}

/** What `pip install .` leaves. */
function installedCopy(file: string, roots: Roots): StrayInstall[] {
  const origin = orNothing(() => {
    const { url, dir_info } = JSON.parse(textOf(join(file, "direct_url.json")));
    return dir_info && !dir_info.editable ? fileURLToPath(url) : undefined;
  });
  const project = origin && (isWithin(roots.target, origin) ? origin : roots.counterpart(origin));
  if (!project) return [];
  const record = textOf(join(file, "RECORD"));
  // The source folder lacks the compiled modules.
  if (/\.(so|pyd),/.test(record)) return [{ file, kind: "copy" }];
  const modules = record.match(/^\w[^,\n]*\.py(?=,)/gm) ?? [];
  const folders = SOURCE_FOLDERS.map((name) => join(project, name));
  const importFrom = folders.find((folder) => modules.some((module) => existsSync(join(folder, module))));
  return modules.length > 0 ? [{ file, kind: "copy", importFrom }] : [];
}
