import { accessSync, constants, mkdirSync, rmSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import picomatch from "picomatch";
import { RUNNERS } from "../checks/runners.ts";
import { CHECK_WORD, type CheckTrace, traceCheck } from "../checks/trace.ts";
import { realPath, statOf, textOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { pacedFlatMap, pacer } from "../pacer.ts";
import * as conventions from "./conventions.ts";
import { keepCopy } from "./copies.ts";
import { inlineSyntaxOf } from "./inline/inline-tests.ts";
import { isInstalledPath } from "./installed/files.ts";
import { isIdle } from "./judge.ts";
import { mayAffectTests } from "./new-files.ts";
import type { VerifierOptions } from "./options.ts";
import { SECRET_NAME } from "./protection.ts";
import type { Usage } from "./settings/formats.ts";
import { formatOf } from "./settings/formats.ts";
import type { GuardedFile, GuardState } from "./state.ts";
import { followLinks } from "./test-files/links.ts";
import { selectedGlobs } from "./test-files/selected.ts";
import { newTestRules, selectedTests } from "./test-files/unconventional.ts";
import { walk } from "./walk.ts";

const MAX_FILES = 100_000;
const MAX_GB = 2;
const HOLDOUT_FOLDER = /(^|\/)[._]?(hidden|holdouts?|held[-_]?out)([-_](tests?|checks?))?\//i;

/** Decides what is protected, and copies it. */
export async function survey(options: VerifierOptions): Promise<GuardState> {
  const { root, cwd, folder } = options;
  const [open, held] = [options.until, options.holdout].map((list) => list.map((check) => traceCheck(check, cwd)));
  const traces = [...(open ?? []), ...(held ?? [])];
  const usage = usageOf(traces);
  const { files, ignored, rules } = await walk(root);
  const tracked = new Set(files);
  const namedBy = async (some: CheckTrace[] = [], ...kinds: (typeof scriptsOf)[]) =>
    new Set(
      await filesAt(
        some.flatMap((trace) => kinds.flatMap((kind) => kind(trace, root))),
        root,
      ),
    );
  const shown = await namedBy(open, scriptsOf, testOperandsOf);
  const secret = await namedBy(held, scriptsOf, testOperandsOf);
  const testGlobs = selectedGlobs(open ?? [], root);
  const selected = await selectedTests(testGlobs, files, root);
  for (const path of selected) shown.add(path);
  for (const path of await selectedTests(selectedGlobs(held ?? [], root), files, root)) secret.add(path);
  const scripts = await namedBy(open, scriptsOf);
  const chosen = new Set(await filesMatching(options.protect, root));
  const released = conventions.matching(options.unprotect);
  const configs = Object.entries(conventions.TOOL_CONFIG).filter(([tool]) => usage.tools.includes(tool));
  const isConfig = (path: string) =>
    conventions.isRunnerConfig(path) ||
    configs.some(([, matches]) => matches(path)) ||
    (/(^|\/)vite\.config\.\w+$/.test(path) && /\btest\s*:/.test(textOf(join(root, path))));

  const isWhole = (path: string) =>
    chosen.has(path) || shown.has(path) || secret.has(path) || conventions.belongsToTests(path) || isConfig(path);
  const { aliases, folders } = await followLinks(
    root,
    files.filter((path) => !released(path)),
    isWhole,
  );

  const pause = pacer();
  const guarded: GuardedFile[] = [];
  let bytes = 0;
  for (const path of [...new Set([...files, ...shown, ...secret, ...chosen])].sort()) {
    await pause();
    if (released(path) || !relative(folder, join(root, path)).startsWith("..")) continue;
    const format = chosen.has(path) || statOf(join(root, path))?.isSymbolicLink() ? undefined : formatOf(path, usage);
    // One that is malformed now is the model's to repair.
    const settings = format && orNothing(() => [...format.read(textOf(join(root, path))).keys()]);
    // What a link leads to is guarded as it would be in the link's place.
    const alias = aliases.get(path);
    const names = alias ? [path, alias] : [path];
    if (alias && released(alias)) continue;
    if (!(format ? settings : alias === path || names.some(isWhole)) || !isReadable(join(root, path))) continue;
    const isSecret = names.some((name) => secret.has(name)) && !names.some((name) => shown.has(name));
    const isLocked =
      settings || isSecret || names.some((name) => chosen.has(name) || scripts.has(name) || isConfig(name));
    guarded.push({
      path,
      settings,
      editable: !isLocked || undefined,
      secret: isSecret || undefined,
      ignored: !tracked.has(path) || undefined,
    });
    bytes += statOf(join(root, path))?.size ?? 0;
    if (guarded.length > MAX_FILES || bytes > MAX_GB * 2 ** 30) throw tooMuch(isSecret ? SECRET_NAME : path);
  }

  rmSync(join(folder, "originals"), { recursive: true, force: true });
  mkdirSync(join(folder, "originals"), { recursive: true, mode: 0o700 });
  for (const [index, file] of guarded.entries()) {
    await pause();
    file.digest = keepCopy(join(root, file.path), folder, index);
  }

  const paths = new Set(guarded.map(({ path }) => path));
  const tests = [
    ...files.filter((path) => [path, aliases.get(path) ?? path].some(conventions.belongsToTests)),
    ...selected,
  ].filter(conventions.isCode);
  const { mayBelong } = newTestRules({ testGlobs, linkedFolders: folders }, root);
  const rust = usage.tools.includes("cargo test") ? files.filter((path) => path.endsWith(".rs")) : [];
  const inSource = usage.tools.includes("vitest") && tests.length === 0 ? files.filter(conventions.isCode) : [];
  const configured = guarded.filter(({ editable }) => !editable).map(({ path }) => path);
  const found = { hadTests: tests.length > 0, hadSkips: false, doctests: options.until.join().includes("doctest") };
  for (const path of new Set([...tests, ...rust, ...inSource, ...configured])) {
    await pause();
    const text = textOf(join(root, path));
    found.hadTests ||= Boolean(inlineSyntaxOf(path)?.testsIn(text).length);
    found.hadSkips ||= !formatOf(path, usage) && text.search(conventions.SKIP_MARK) >= 0;
    found.doctests ||= !path.endsWith(".rs") && text.includes("doctest");
  }
  return {
    files: guarded,
    usage,
    ignoreRules: rules,
    known: [...files, ...ignored].filter(
      (path) => !paths.has(path) && (mayAffectTests(path, usage) || mayBelong(path)),
    ),
    hidden: await filesOutside(held ?? [], open ?? [], root),
    testGlobs,
    linkedFolders: folders,
    ...found,
    wasIdle: traces.map(isIdle),
  };
}

const tooMuch = (path: string) =>
  new GoalError(
    `The guard keeps copies of at most ${MAX_FILES} files and ${MAX_GB} GB, and passed that at ${path}. Leave some out with --unprotect GLOB.`,
  );

const isReadable = (path: string) =>
  statOf(path)?.isSymbolicLink() || orNothing(() => accessSync(path, constants.R_OK) ?? true);

function usageOf(traces: readonly CheckTrace[]): Usage {
  const programs = traces.flatMap((trace) => trace.programs);
  return {
    tools: [...new Set(programs.map(({ runner, words }) => runner ?? basename(words[0] ?? "")))],
    scripts: traces.flatMap(({ scripts }) => scripts),
    targets: traces.flatMap(({ targets }) => targets),
    recipes: traces.flatMap(({ recipes }) => recipes),
  };
}

const judges = (path: string, root: string) =>
  CHECK_WORD.test(basename(path)) ||
  HOLDOUT_FOLDER.test(relative(root, path)) ||
  conventions.belongsToTests(relative(root, path));

/** A file that is itself run, such as `node test.js`, and holds tests rather than starting them. */
const isTestProgram = ({ path, startsRunner }: CheckTrace["executed"][number], root: string) =>
  !startsRunner && !path.endsWith(".sh") && conventions.isTestFile(relative(root, path));

/** The scripts and the configuration that a check names, which say how it runs. A source file is neither. */
function scriptsOf({ executed, programs }: CheckTrace, root: string): string[] {
  const scripts = executed.filter(
    (file) => (file.startsRunner || judges(file.path, root)) && !isTestProgram(file, root),
  );
  const configs = programs.flatMap(({ words, runner, cwd }) =>
    words
      .filter(
        (word, at) =>
          runner && (/^(-c|--config(-file)?)$/.test(words[at - 1] ?? "") || /^--config(-file)?=/.test(word)),
      )
      .map((word) => operandPath(word, cwd)),
  );
  return [...scripts.map(({ path }) => path), ...configs];
}

/** The tests and the expected output that a check names. */
function testOperandsOf({ programs }: CheckTrace, root: string): string[] {
  return programs.flatMap(({ words, runner, cwd }) =>
    words.slice(1).flatMap((word) => {
      const path = operandPath(word, cwd);
      // Go's operands are packages, whose sources lie beside their tests.
      const isTest = runner && runner !== "go test" && RUNNERS[runner].read && judges(path, root);
      return isTest || conventions.EXPECTED_WORD.test(word) ? path : [];
    }),
  );
}

const operandPath = (word: string, cwd: string) => resolve(cwd, word.replace(/^--[\w-]+=|::.*/g, ""));

/** The project's text files at or below these absolute paths. */
function filesAt(paths: readonly string[], root: string): Promise<string[]> {
  return pacedFlatMap(paths, async (named) => {
    const path = relative(root, realPath(named));
    const stats = path && !path.startsWith("..") && !path.includes("node_modules/") && statOf(join(root, path));
    if (!stats) return [];
    if (stats.isDirectory()) return (await walk(root, { from: path })).files;
    // A compiled program is built from the work.
    return stats.isFile() && !textOf(join(root, path)).includes("\0") ? [path] : [];
  });
}

/** The tests and scripts outside the project that only `held` name. A runner's other operands may be anything. */
async function filesOutside(held: CheckTrace[], open: CheckTrace[], root: string): Promise<string[]> {
  const named = (traces: CheckTrace[]) =>
    traces
      .flatMap((trace) => [
        ...scriptsOf(trace, root),
        ...testOperandsOf(trace, root),
        ...trace.executed.map(({ path }) => path).filter(conventions.isCode),
      ])
      .map(realPath);
  const isApart = (path: string) => [relative(root, path), relative(path, root)].every((way) => way.startsWith(".."));
  const shared = new Set(named(open));
  const paths = named(held).filter((path) => isApart(path) && !shared.has(path) && !isInstalledPath(path));
  return pacedFlatMap(paths, async (path) => {
    if (statOf(path)?.isDirectory()) return (await walk(path)).files.map((file) => join(path, file));
    return statOf(path)?.isFile() && !textOf(path).includes("\0") ? [path] : [];
  });
}

/** The user's globs apply to ignored files too. */
function filesMatching(globs: readonly string[], root: string): Promise<string[]> {
  return pacedFlatMap(globs, async (glob) => {
    const base = relative(root, realPath(resolve(root, glob.includes("/") ? picomatch.scan(glob).base : "")));
    if (base.startsWith("..")) return [];
    if (statOf(join(root, base))?.isFile()) return [base];
    return (await walk(root, { from: base, rules: {} })).files.filter(conventions.matching([glob]));
  });
}
