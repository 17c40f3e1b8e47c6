// Tells from a check's output that it missed a file which the original has.
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { statOf } from "../disk.ts";
import type { LeftOut } from "./copy.ts";
import type { FailedCheck } from "./dependencies.ts";
import { isWithin, type Roots } from "./paths.ts";

const SAYS_MISSING =
  /no such file|not found|no module named|no rule to make|cannot import name|(does not|doesn't) (exist|contain)|not an? (existing )?directory|(cannot|can't|could not|couldn't|failed to|unable to) (find|open|load|read|resolve|stat|cd)/i;
/** Quoted, or with a dot or a slash in it: a bare word is likely to be prose. */
const NAME = /['"`]([^'"`\n]{1,500})['"`]|((?<![\w@.+/-])[\w@+-]*[./][\w@.+/-]*\w)/g;
/** What an import leaves off. */
const IMPLIED = /(\/(index|__init__|mod))?\.([cm]?[jt]sx?|json|py|rs)$|\/CMakeLists\.txt$/;
const MAX_NAMES = 200;

/** The files and modules that the output says are missing. */
export function missingNames(output: string): string[] {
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
export function findNamed(names: string[], paths: string[], { target }: Roots): string | undefined {
  const exact = new Set(names.filter((name) => isWithin(target, name)).map((name) => relative(target, name)));
  // The folder that these start from is not known.
  const endings = names.filter((name) => !isAbsolute(name)).map((name) => `/${name.replace(/^(\.\.?\/)+/, "")}`);
  const isNamed = (path: string) => exact.has(path) || endings.some((ending) => `/${path}`.endsWith(ending));
  return paths.find((path) => (isNamed(path) || isNamed(path.replace(IMPLIED, ""))) && !statOf(join(target, path)));
}

export function findLeftOut(names: string[], leftOut: LeftOut[], roots: Roots, cwd: string): LeftOut | undefined {
  const { source, target } = roots;
  const lacking = names
    .flatMap((name) => [resolve(cwd, name), join(target, name.replace(/^(\.\.?\/)+/, ""))])
    .map((path) => relative(target, path))
    .filter((path) => statOf(join(source, path)) && !statOf(join(target, path)));
  return leftOut.find(({ path }) => lacking.some((name) => isWithin(path, name)));
}

/** A path from the root, beginning with `..`, that leads somewhere from the original and nowhere from the checkout. */
export function findOutside(
  names: string[],
  { source, target }: Roots,
  { cwd, output }: FailedCheck,
): string | undefined {
  const importer = /Require stack:\n- (.+)/.exec(output)?.[1];
  return names
    .filter((name) => isAbsolute(name) || name.startsWith("../"))
    .map((name) => relative(target, resolve(importer ? dirname(importer) : cwd, name)))
    .filter((path) => path.startsWith("../") && !statOf(join(target, path)))
    .find((path) => ["", ".js"].some((ending) => statOf(join(source, path + ending))));
}
