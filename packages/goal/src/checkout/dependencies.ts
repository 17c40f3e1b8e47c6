// Tells from a check's output that the project's dependencies are not installed, and which command installs them.
import { basename, dirname, join, relative, resolve } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { parse } from "smol-toml";
import { invocationsIn } from "../checks/invocations.ts";
import { statOf } from "../disk.ts";
import { inFolder, isWithin, ownText, upFrom } from "./paths.ts";

/** By the file that a project has; the first that it has decides. */
const INSTALLERS = {
  node: [
    ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
    ["pnpm-workspace.yaml", "pnpm install"],
    ["yarn.lock", "yarn install"],
    ["bun.lock", "bun install"],
    ["bun.lockb", "bun install"],
    ["package-lock.json", "npm ci"],
    ["package.json", "npm install"],
  ],
  python: [
    ["uv.lock", "uv sync"],
    ["poetry.lock", "POETRY_VIRTUALENVS_IN_PROJECT=1 poetry install"],
    ["requirements-dev.txt", "python3 -m venv .venv && .venv/bin/pip install -r requirements-dev.txt"],
    ["requirements.txt", "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt"],
    ["pyproject.toml", "python3 -m venv .venv && .venv/bin/pip install -e ."],
    ["setup.py", "python3 -m venv .venv && .venv/bin/pip install -e ."],
  ],
} as const;

const NO_PROGRAM = /([^\s:]+): (?:command )?not found|(\S+\/bin\/[^\s:]+): No such file/g;
const NO_PACKAGE = /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)/g;
const NO_MODULE = /No module named '?(\w+)(?![\w.])/g;

/** The checkout, and the check that failed in it. */
export interface FailedCheck {
  target: string;
  cwd: string;
  tracked: string[];
  command: string;
  output: string;
}

const captures = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? "");

const foldersUp = (target: string, folder: string) => upFrom(folder).filter((one) => isWithin(target, one));

/** The `--setup` that installs for the project in `folder`, as a sentence. It runs in `cwd`. */
export function setupAdvice(language: keyof typeof INSTALLERS, target: string, cwd: string, folder = cwd): string {
  const choices = INSTALLERS[language].flatMap(([file, command]) =>
    foldersUp(target, folder).flatMap((at) => (statOf(join(at, file)) ? { at, command } : [])),
  );
  const { at, command } = choices[0] ?? { at: cwd, command: undefined };
  if (!command) return "Give a --setup that installs them.";
  const extras = Object.keys(Object(pyprojectIn(at).project?.["optional-dependencies"]));
  const extra = extras.find((name) => /^(tests?|testing|dev)$/.test(name));
  const full = inFolder(relative(cwd, at), extra ? command.replace(/-e \.$/, `-e '.[${extra}]'`) : command);
  return `Give --setup "${full}"${command.includes(".venv/bin") ? ", and run the check from .venv/bin" : ""}.`;
}

export function missingNodePackages({ target, cwd, tracked, command, output }: FailedCheck): string | undefined {
  const [packages, programs] = [captures(output, NO_PACKAGE), captures(output, NO_PROGRAM)];
  if (packages.length + programs.length === 0) return undefined;
  for (const path of tracked.filter((file) => basename(file) === "package.json")) {
    const folder = dirname(join(target, path));
    const isInstalled = (at: string) => statOf(join(at, "node_modules")) || statOf(join(at, ".pnp.cjs"));
    if (foldersUp(target, folder).some(isInstalled)) continue;
    const manifest = orNothing(() => JSON.parse(ownText(join(target, path))));
    const declared = Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies });
    const scripts = declared.length > 0 ? Object.values<unknown>({ ...manifest.scripts }).join(" ") : "";
    const words = `${scripts} ${command.match(/\S*node_modules\/\S+/g)?.join(" ") ?? ""}`.split(/[\s;&|]+/);
    const isPackageProgram = (name: string) => words.includes(name) && /^[^/]+$|node_modules/.test(name);
    const name = packages.find((one) => declared.includes(one)) ?? programs.find(isPackageProgram);
    if (name)
      return `The checkout has no node_modules, so ${name} is missing. ${setupAdvice("node", target, cwd, folder)}`;
  }
  return undefined;
}

export function missingPythonPackages({ target, cwd, tracked, output }: FailedCheck): string | undefined {
  const declared = foldersUp(target, cwd).flatMap(requirementsIn);
  const isOwn = (name: string) => tracked.some((path) => `/${path}`.replace(/\.py$/, "/").includes(`/${name}/`));
  const isNeeded = (name: string) =>
    (name === "pytest" || [name, `py${name}`, `python_${name}`].some((one) => declared.includes(one))) && !isOwn(name);
  const name = [...captures(output, NO_MODULE), ...captures(output, NO_PROGRAM)].find(
    (one) => isNeeded(one.toLowerCase()) || /venv\/bin\/(python|pytest|activate)/.test(one),
  );
  return name && `${name} is not installed for the checkout. ${setupAdvice("python", target, cwd)}`;
}

export function missingCmakeBuild({ cwd, command, output }: FailedCheck): string | undefined {
  if (!/is not a directory|could not load cache|not a CMake build directory|Failed to change working/.test(output))
    return;
  const calls = invocationsIn(command).filter(({ line }) => /^(cmake|ctest)\b/.test(line));
  // A check that configures the build itself has failed at that.
  if (calls.some(({ line }) => /^cmake (?!--build|-E)/.test(line))) return undefined;
  const folder = calls.flatMap(({ words }) =>
    words.filter((_, at) => /^--(build|test-dir)$/.test(words[at - 1] ?? "")),
  )[0];
  if (!folder || folder.startsWith("-") || statOf(resolve(cwd, folder, "CMakeCache.txt"))) return undefined;
  return `The checkout has no CMake build in ${folder}. Give --setup "cmake -S . -B ${quote(folder)}".`;
}

type Table = Record<string, Record<string, unknown> | undefined>;

const pyprojectIn = (folder: string) =>
  (orNothing(() => parse(ownText(join(folder, "pyproject.toml")))) ?? {}) as Table;

/** The names of the packages that a project depends on, spelled as modules. */
function requirementsIn(folder: string): string[] {
  const { project, tool, "dependency-groups": groups } = pyprojectIn(folder);
  const poetry = tool?.poetry as Table | undefined;
  const poetryTables = [poetry, ...Object.values(poetry?.group ?? {})] as (Table | undefined)[];
  const lines = [
    project?.dependencies,
    Object.values({ ...Object(project?.["optional-dependencies"]), ...groups }),
    poetryTables.map((table) => Object.keys(table?.dependencies ?? {})),
    ["requirements.txt", "requirements-dev.txt"].map((name) => ownText(join(folder, name)).split("\n")),
  ].flat(3);
  const own = `${project?.name}`;
  const names = lines.flatMap((line) => (typeof line === "string" && /^\w[\w.-]*/.exec(line)?.[0]) || []);
  return names.filter((name) => name !== own).map((name) => name.toLowerCase().replace(/[.-]/g, "_"));
}
