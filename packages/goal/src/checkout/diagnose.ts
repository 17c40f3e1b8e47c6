// Says when a check in a checkout is not about the checkout's code. Each answer gives the cause and the remedy.
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { type CheckTrace, traceCheck } from "../checks/trace.ts";
import { foldersOf, realPath, statOf, textOf } from "../disk.ts";
import type { Env } from "../git/run-git.ts";
import type { LeftOut } from "./copy.ts";
import {
  type FailedCheck,
  missingCmakeBuild,
  missingNodePackages,
  missingPythonPackages,
  setupAdvice,
} from "./dependencies.ts";
import { listExtras, listSource } from "./listing.ts";
import { isWithin, namesIn, ownText, Roots } from "./paths.ts";
import type { Provision } from "./provision.ts";
import { interpreterOf, strayInstalls } from "./python.ts";
import { isPythonEnvironment } from "./selection.ts";

interface CheckoutOptions {
  source: string;
  target: string;
  provision: Provision;
  env: Env;
  /** Where the checks and `--setup` run. */
  subfolder: string;
}

const IN_PLACE = "or run the goal without --branch, --parallel and --attempts";

/** For a check that fails at the baseline. Undefined if the code may be the cause. */
export async function whyCheckoutFails(
  options: CheckoutOptions & { command: string; output: string },
): Promise<string | undefined> {
  const { command, provision, env, subfolder } = options;
  const roots = new Roots(options.source, options.target);
  const { source, target } = roots;
  const { tracked, uncommitted } = await listSource(roots, env);
  const output = stripVTControlCharacters(options.output);
  const cwd = join(target, subfolder);
  const check = { target, cwd, tracked, command, output };
  const names = missingNames(output);

  const unsaved = findNamed(names, uncommitted, roots);
  if (unsaved) return `The check needs ${unsaved}, and a checkout has only what is committed. Commit ${unsaved}.`;
  const outside = findOutside(names, roots, check);
  if (outside) {
    const remedy = `Name it by its absolute path, ${join(source, outside)}, ${IN_PLACE}.`;
    return `The check needs ${outside}, which lies outside the repository and so is not beside the checkout. ${remedy}`;
  }
  const uninstalled = missingNodePackages(check) ?? missingPythonPackages(check) ?? missingCmakeBuild(check);
  const lacking = findLeftOut(names, provision.leftOut, roots, cwd);
  if (uninstalled || !lacking) return uninstalled;
  const { path, reason } = lacking;
  const [from, to] = [join(source, path), join(target, path)];
  const language = basename(path) === "node_modules" ? "node" : isPythonEnvironment(from) && "python";
  const remedy = language
    ? setupAdvice(language, target, cwd, dirname(to))
    : `Give a --setup that makes it, such as --setup "cp -R ${quote(from)} ${quote(relative(cwd, dirname(to)) || ".")}".`;
  return `The check needs ${path}, which was not copied to the checkout because ${reason}. ${remedy}`;
}

/** Looks, without running anything, for a way by which the checks would reach the original. Call it after `--setup`. */
export async function whyNotOwnCode(
  options: CheckoutOptions & { commands: readonly string[] },
): Promise<string | undefined> {
  const { commands, provision, subfolder } = options;
  const roots = new Roots(options.source, options.target);
  const env = { ...options.env, ...provision.env };
  const cwd = join(roots.target, subfolder);
  const { tracked, links } = await listSource(roots, options.env);
  const traces = commands.map((command) => ({ command, trace: traceCheck(command, cwd) }));
  const programs = traces.flatMap(({ trace }) => trace.programs);
  return (
    traces.map(({ command, trace }) => strayCommand(roots, command, trace, cwd, env)).find(Boolean) ??
    strayLink(roots, [...links, ...(await listExtras(roots, options.env))], tracked, cwd) ??
    strayCargoPath(roots, tracked) ??
    strayCmakeBuild(roots, programs) ??
    (tracked.some((path) => path.endsWith(".py")) ? strayPython(roots, programs, cwd, env) : undefined)
  );
}

function strayCommand(roots: Roots, command: string, trace: CheckTrace, cwd: string, env: Env): string | undefined {
  const scripts = orNothing(() => JSON.parse(ownText(join(cwd, "package.json"))).scripts);
  const texts = [command, ...trace.scripts.map((name) => `${scripts?.[name]}`)];
  const expand = (word: string) => word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, env.HOME ?? "~");
  const words = [
    ...texts.flatMap((text) => text.split(/[\s=:;"']+/)),
    ...trace.programs.flatMap(({ program, words, cwd }) => [cwd, ...words, interpreterOf(program, cwd, env) ?? ""]),
  ];
  const path = words.map(expand).find((word) => roots.counterpart(word));
  if (!path && !texts.some((text) => roots.namesSource(text))) return undefined;
  const cause = `The check \`${command}\` uses ${path ?? roots.source}, which is in the original and not in the checkout.`;
  return `${cause} Use a relative path, ${IN_PLACE}.`;
}

/**
 * A link to data in the original is the user's choice. A link to tracked files would make the checks test the original.
 */
function strayLink(roots: Roots, paths: string[], tracked: string[], cwd: string): string | undefined {
  const { target } = roots;
  const inside = (path: string) => namesIn(join(target, path)).map((name) => `${path}/${name}`);
  const packages = paths
    .filter((path) => basename(path) === "node_modules")
    .flatMap(inside)
    .flatMap((path) => (basename(path).startsWith("@") ? inside(path) : path));
  const code = new Set(["", ...tracked, ...tracked.flatMap(foldersOf)]);
  const link = [...paths, ...packages].find((path) => {
    const own = roots.counterpart(realPath(join(target, path)));
    return own !== undefined && code.has(relative(target, own));
  });
  if (!link) return undefined;
  const remedy = packages.includes(link) ? setupAdvice("node", target, cwd) : `Make it a relative link, ${IN_PLACE}.`;
  return `In the checkout, ${link} leads to ${realPath(join(target, link))}, which is the original's code. ${remedy}`;
}

function strayCargoPath(roots: Roots, tracked: string[]): string | undefined {
  const manifest = tracked
    .filter((path) => basename(path) === "Cargo.toml")
    .find((path) => {
      const paths = ownText(join(roots.target, path)).match(/(?<=^[^#\n]*\bpath ?= ?["'])\/[^"'\n]+/gm);
      return paths?.some((one) => roots.counterpart(one));
    });
  return manifest && `${manifest} names the original by an absolute path. Make that path relative, and commit it.`;
}

function strayCmakeBuild(roots: Roots, programs: CheckTrace["programs"]): string | undefined {
  const folder = programs
    .filter(({ line }) => /^(cmake|ctest|make|ninja)\b/.test(line))
    .flatMap(({ words, cwd }) => [cwd, ...words.slice(1).map((word) => resolve(cwd, word))])
    .find((path) => {
      const home = /^CMAKE_HOME_DIRECTORY:INTERNAL=(.+)$/m.exec(textOf(join(path, "CMakeCache.txt")))?.[1];
      return home && roots.counterpart(home);
    });
  const remedy = 'Give --setup "cmake -S . -B build", and have the check use that folder.';
  return folder && `The CMake build in ${realPath(folder)} compiles the original and not the checkout. ${remedy}`;
}

function strayPython(roots: Roots, programs: CheckTrace["programs"], cwd: string, env: Env): string | undefined {
  const onPath = env.PYTHONPATH?.split(delimiter) ?? [];
  const reinstalls = programs.some(({ line }) => /^(uv )?pip[\d.]* install |^(tox|nox)\b/.test(line));
  const stray = strayInstalls(roots, programs, env).find(
    ({ kind, importFrom }) => !(importFrom && onPath.includes(importFrom)) && !(kind === "copy" && reinstalls),
  );
  if (!stray) return undefined;
  const what = stray.kind === "copy" ? "an installed copy of the project" : "the original";
  return `Python would import ${what} and not the checkout's code, because of ${stray.file}. ${setupAdvice("python", roots.target, cwd)}`;
}

// Tells from a check's output that it missed a file which the original has.

const SAYS_MISSING =
  /no such file|not found|no module named|no rule to make|cannot import name|(does not|doesn't) (exist|contain)|not an? (existing )?directory|(cannot|can't|could not|couldn't|failed to|unable to) (find|open|load|read|resolve|stat|cd)/i;
/** Quoted, or with a dot or a slash in it: a bare word is likely to be prose. */
const NAME = /['"`]([^'"`\n]{1,500})['"`]|((?<![\w@.+/-])[\w@+-]*[./][\w@.+/-]*\w)/g;
/** What an import leaves off. */
const IMPLIED = /(\/(index|__init__|mod))?\.([cm]?[jt]sx?|json|py|rs)$|\/CMakeLists\.txt$/;
const MAX_NAMES = 200;

/** The files and modules that the output says are missing. */
function missingNames(output: string): string[] {
  const lines = output.split("\n").map((line) => line.slice(0, 2000));
  const names = lines.flatMap((line, at) => {
    if (!SAYS_MISSING.test(line)) return [];
    // CMake gives the name in a paragraph of its own.
    const text = line.endsWith(":") ? lines.slice(at, at + 3).join("\n") : line;
    const found = [...text.matchAll(NAME)].map((match) => (match[1] ?? match[2] ?? "").replace(/^file:\/\//, ""));
    return /module named|import name/.test(line) ? found.map((name) => name.replace(/^[\w.]+$/, dotsToSlashes)) : found;
  });
  return [...new Set(names)].slice(0, MAX_NAMES);
}

const dotsToSlashes = (module: string) => module.replaceAll(".", "/");

/** The one of `paths`, which are from the root, that the checkout lacks and that one of `names` stands for. */
function findNamed(names: string[], paths: string[], { target }: Roots): string | undefined {
  const exact = new Set(names.filter((name) => isWithin(target, name)).map((name) => relative(target, name)));
  // The folder that these start from is not known.
  const endings = names.filter((name) => !isAbsolute(name)).map((name) => `/${name.replace(/^(\.\.?\/)+/, "")}`);
  const isNamed = (path: string) => exact.has(path) || endings.some((ending) => `/${path}`.endsWith(ending));
  return paths.find((path) => (isNamed(path) || isNamed(path.replace(IMPLIED, ""))) && !statOf(join(target, path)));
}

function findLeftOut(names: string[], leftOut: LeftOut[], roots: Roots, cwd: string): LeftOut | undefined {
  const { source, target } = roots;
  const lacking = names
    .flatMap((name) => [resolve(cwd, name), join(target, name.replace(/^(\.\.?\/)+/, ""))])
    .map((path) => relative(target, path))
    .filter((path) => statOf(join(source, path)) && !statOf(join(target, path)));
  return leftOut.find(({ path }) => lacking.some((name) => isWithin(path, name)));
}

/** A path from the root, beginning with `..`, that leads somewhere from the original and nowhere from the checkout. */
function findOutside(names: string[], { source, target }: Roots, { cwd, output }: FailedCheck): string | undefined {
  const importer = /Require stack:\n- (.+)/.exec(output)?.[1];
  return names
    .filter((name) => isAbsolute(name) || name.startsWith("../"))
    .map((name) => relative(target, resolve(importer ? dirname(importer) : cwd, name)))
    .filter((path) => path.startsWith("../") && !statOf(join(target, path)))
    .find((path) => ["", ".js"].some((ending) => statOf(join(source, path + ending))));
}
