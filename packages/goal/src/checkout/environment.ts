// The variables that would lead a command in the checkout to the original, or to something that the two would share.
import { basename, delimiter, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { parse } from "smol-toml";
import type { CheckTrace } from "../checks/trace.ts";
import { realPath, statOf, textOf } from "../disk.ts";
import type { Env } from "../git/run-git.ts";
import { isWithin, type Roots, upFrom } from "./paths.ts";
import { poetryEnvironment, strayInstalls } from "./python.ts";
import { isPythonEnvironment } from "./selection.ts";

type Variables = Record<string, string>;

const HOLDS_PATHS = /^(?!GIT_|PI2?_|XDG_)(\w*PATH|\w+_(DIR|ROOT|PREFIX)|VIRTUAL_ENV|UV_PROJECT(_ENVIRONMENT)?)$/;

/** Each setting under `[build]`, with the variables that override it, strongest first. */
const CARGO_FOLDERS = {
  "target-dir": ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"],
  "build-dir": ["CARGO_BUILD_BUILD_DIR"],
} as const;

export function relocatedVariables(roots: Roots, env: Env): Variables {
  const moved = Object.entries(env).flatMap(([name, value = ""]) => {
    if (!HOLDS_PATHS.test(name)) return [];
    const relocated = value.split(delimiter).map((path) => roots.counterpart(path) ?? path);
    return relocated.join(delimiter) === value ? [] : [[name, relocated.join(delimiter)]];
  });
  return Object.fromEntries(moved);
}

export function pythonVariables(
  roots: Roots,
  subfolder: string,
  programs: CheckTrace["programs"],
  env: Env,
): Variables {
  const variables: Variables = {};
  const cwd = join(roots.target, subfolder);
  const folders = upFrom(cwd).filter((folder) => isWithin(roots.target, folder));
  const hasOwn = folders.some((folder) => isPythonEnvironment(join(folder, ".venv")));
  const usesPoetry = programs.some(({ program }) => basename(program) === "poetry");
  const poetry = usesPoetry && !hasOwn && !env.VIRTUAL_ENV && poetryEnvironment(join(roots.source, subfolder), env);
  if (poetry) variables.VIRTUAL_ENV = poetry;
  // `uv run` would install the project again: with the network, and in a shared environment over the original's.
  const usesUv = folders.some((folder) => statOf(join(folder, "uv.lock")));
  if (usesUv && (hasOwn || env.UV_PROJECT_ENVIRONMENT?.startsWith("/"))) variables.UV_NO_SYNC = "1";
  const wanted = strayInstalls(roots, programs, { ...env, ...variables }).flatMap(({ importFrom }) => importFrom ?? []);
  const present = env.PYTHONPATH ? env.PYTHONPATH.split(delimiter) : [];
  if (wanted.length > 0) variables.PYTHONPATH = [...new Set([...present, ...wanted])].join(delimiter);
  return variables;
}

/** Sends to `output` what Cargo would build in a folder outside the checkout. */
export function cargoVariables({ target }: Roots, cwd: string, output: string, env: Env): Variables {
  const homes = [...upFrom(cwd).map((folder) => join(folder, ".cargo")), env.CARGO_HOME || `${env.HOME}/.cargo`];
  const variables: Variables = {};
  for (const [key, names] of Object.entries(CARGO_FOLDERS)) {
    const configured = homes.flatMap((home) => {
      const text = textOf(join(home, "config")) || textOf(join(home, "config.toml"));
      const value = orNothing(() => (parse(text).build as Record<string, unknown>)[key]);
      return typeof value === "string" ? resolve(home, "..", value) : [];
    });
    const folder = names.map((name) => env[name]).find(Boolean) ?? configured[0];
    if (folder && !isWithin(target, realPath(resolve(cwd, folder)))) variables[names[0]] = output;
  }
  return variables;
}
