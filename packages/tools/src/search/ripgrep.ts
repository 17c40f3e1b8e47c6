import { existsSync, realpathSync } from "node:fs";
import { stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { JsonObject } from "@pi2/ai";
import picomatch from "picomatch";
import type { ToolboxContext } from "../context.ts";
import { requireRegularFile, withFileErrors } from "../files/file-errors.ts";
import { judgedPath, withHeld } from "../files/held-path.ts";
import { realPath, shortPath } from "../paths.ts";
import { DenyRules } from "../policy/deny-rules.ts";
import { processesOf } from "../processes/processes.ts";
import { abbreviate } from "../text/clip.ts";
import { stripEscapes } from "../text/escape-filter.ts";
import type { Scope } from "./scope.ts";

const TIMEOUT_SECONDS = 60;
const MAX_GLOB_CHARS = 1000;
/** Matching backtracks, so each `*` in one name multiplies its cost. */
const MAX_STARS = 5;
const MAX_ERROR_CHARS = 1000;

export interface Search {
  /** What the paths in the output are relative to. */
  folder: string;
  /** Where the scope's root really is. */
  realRoot: string;
  /** Where a path in the output really is, unless a link has been put in its way. */
  realOf(path: string): string;
  /** Whether a path in the output matches the scope's glob, and no deny rule. */
  includes(path: string): boolean;
  /** Yields ripgrep's output, for the scope or else for `files`. Leaving the loop early stops it. */
  run(args: string[], signal: AbortSignal, files?: Targets): AsyncGenerator<Buffer>;
}

interface Targets {
  cwd: string;
  names: string[];
}

export async function prepareSearch(
  toolbox: ToolboxContext,
  { root, glob }: Scope,
  grant?: JsonObject,
): Promise<Search> {
  const name = shortPath(toolbox, root);
  const realRoot = judgedPath(root, grant);
  const stats = await withFileErrors(name, () => withHeld(realRoot, (path) => stat(path)));
  const isFolder = stats.isDirectory();
  if (!isFolder) requireRegularFile(name, stats);
  const [folder, target] = isFolder ? [root, "."] : [dirname(root), `./${basename(root)}`];
  const realFolder = isFolder ? realRoot : realPath(folder);

  // ripgrep's own --glob would override .gitignore. A file type does not, and saves opening most other files.
  const extension = glob?.match(/^(?!!)(?:.*\/)?(\*\.(?:\w+|\{\w+(?:,\w+)+\}))$/)?.[1];
  const common = [
    ...["--no-config", "--no-messages", "--hidden", "--glob=!.git", "--null"],
    ...(extension ? [`--type-add=wanted:${extension}`, "--type=wanted"] : []),
    // Inside a repository this flag would also apply the .gitignore files above it.
    ...(isInRepository(folder) ? [] : ["--no-require-git"]),
  ];

  async function* run(args: string[], signal: AbortSignal, files?: Targets): AsyncGenerator<Buffer> {
    signal.throwIfAborted();
    const argv = [await program(), ...common, ...args, "--", ...(files?.names ?? [target])];
    const child = await withHeld(realFolder, (cwd) => processesOf(toolbox).start(argv, { cwd: files?.cwd ?? cwd }));
    const [stdout, stderr] = child.output;
    let complaint = "";
    stderr?.on("data", (chunk) => {
      complaint = abbreviate(complaint + chunk, MAX_ERROR_CHARS);
    });
    const deadline = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    for (const source of [signal, deadline]) source.addEventListener("abort", child.kill);
    try {
      yield* stdout;
      const { exitCode } = await child.exited;
      await child.drained;
      signal.throwIfAborted();
      if (deadline.aborted) throw new Error(`The search took over ${TIMEOUT_SECONDS} s. Narrow its path.`);
      if (exitCode === null) throw new Error("The search was killed before it finished. Narrow its path.");
      // Unreadable files also give status 2, but in silence.
      if (exitCode === 2 && complaint) throw new Error(toolbox.redactor.redact(stripEscapes(complaint)).trim());
    } finally {
      for (const source of [signal, deadline]) source.removeEventListener("abort", child.kill);
      child.kill();
    }
  }

  const [matches, isDenied] = [globTest(glob), toolbox.denied.hides(folder, realFolder)];
  const isKeptBack = keptBack(toolbox, root, folder);
  return {
    folder,
    realRoot,
    realOf: (path) => (isFolder ? join(realRoot, path) : realRoot),
    includes: (path) => matches(path) && !isDenied(path) && !isKeptBack(path),
    run,
  };
}

/** A search must not show what a file tool may not read, or must ask about, unless its root has been approved. */
function keptBack({ further, workspace, cwd, home }: ToolboxContext, root: string, folder: string) {
  const rulesOf = (deny: string[] = []) => new DenyRules({ workspace, cwd, home, deny });
  const unanswered = further?.ask.filter((rule) => !rulesOf([rule]).path("read", root)) ?? [];
  return rulesOf([...unanswered, ...(further?.denyFileTools ?? [])]).hides(folder);
}

let found: Promise<{ rgPath: string }> | undefined;

/** By its real path, which Node fails to work out after a stat of a pipe. Under pnpm, the program is found only from there. */
async function program(): Promise<string> {
  found ??= import(pathToFileURL(realpathSync.native(createRequire(import.meta.url).resolve("@vscode/ripgrep"))).href);
  return (await found).rgPath;
}

function globTest(glob: string | undefined): (path: string) => boolean {
  if (glob === undefined) return () => true;
  if (glob.length > MAX_GLOB_CHARS) throw new Error(`The glob is over ${MAX_GLOB_CHARS} characters. Shorten it.`);
  if (glob.split(/[/,]/).some((name) => name.split(/\*+/).length - 1 > MAX_STARS)) {
    throw new Error(`The glob has over ${MAX_STARS} wildcards in one name. Simplify it.`);
  }
  // Past a wildcard, brackets may be a class or a name such as `[id]`, so either reading matches.
  const literal = glob.replace(/(?<!\\)[[\]()]/g, "\\$&");
  return picomatch([glob, literal], { dot: true });
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
