import { basename, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import picomatch from "picomatch";
import { foldersOf, statOf, textOf } from "../disk.ts";
import { all } from "../matches.ts";
import { type Invocation, invocationsIn } from "./invocations.ts";
import { CMAKE_HEADER, rulesOf } from "./makefile.ts";
import { RUNNERS, type RunnerName, runnerOf } from "./runners.ts";
import { recipesOf, TABLE_TASK, TASK_RUNNERS, type TaskRunner } from "./task-runners.ts";

/** What a check runs, traced through package scripts, make targets, recipes and shell scripts. */
export interface CheckTrace {
  /** The programs that finally run, each with its folder. */
  programs: (Invocation & { cwd: string; runner?: RunnerName })[];
  scripts: string[];
  targets: string[];
  /** Those of other task runners, such as just. */
  recipes: string[];
  /** Files that it executes, absolute, and whether each goes on to start a runner. */
  executed: { path: string; startsRunner: boolean }[];
  /** The package scripts and shell scripts among them. */
  texts: { name: string; text: string }[];
  /** The runners that will heed their prelude. */
  askable: RunnerName[];
}

/** Marks a script, a make target or a folder as part of the checks rather than of the work. */
export const CHECK_WORD =
  /(?:^|[-_.:])(?:(?:run)?tests?|checks?|verify|lint|typecheck|ci|smoke|e2e|acceptance|grader?|hidden|holdout)\d*(?:$|[-_.:])/i;

/** The placeholder that `npm init` writes, which the model may replace. */
export const PLACEHOLDER_SCRIPT = /no test specified/;

/** As in `npm ci` and `./start-test-db.sh`. */
const PREPARES =
  /^ci$|(?:^|[-_.:])(?:set-?up|start|stop|clean(?:up)?|reset|prepare|seed|server?|teardown)(?:$|[-_.:])/i;

const SHELL = /^(ba|z|da)?sh$/;
const INTERPRETER = /^((ba|z|da)?sh|python[\d.]*|node|tsx|ruby|perl|php|source|\.)$/;
const MAX_DEPTH = 8;

export function traceCheck(command: string, start: string): CheckTrace {
  const trace: CheckTrace = {
    programs: [],
    scripts: [],
    targets: [],
    recipes: [],
    executed: [],
    texts: [],
    askable: [],
  };
  const seen = new Set<string>();
  let setsGoFlags = false;

  /** Returns whether it found a runner. */
  function follow(script: string, folder: string, outer: Invocation["output"], depth: number): boolean {
    const before = trace.programs.length;
    if (depth > MAX_DEPTH || seen.has(`${folder}\0${script}`)) return false;
    seen.add(`${folder}\0${script}`);
    setsGoFlags ||= script.includes("GOFLAGS");
    let cwd = folder;
    for (const invocation of invocationsIn(script)) {
      const output = outer === "shown" || invocation.output === "captured" ? invocation.output : outer;
      const [program = "", ...args] = invocation.words;
      const name = invocation.line.split(" ", 1)[0] ?? "";
      const into = (text: string, at = cwd) => follow(text, at, output, depth + 1);
      if (name === "cd") cwd = resolve(cwd, args[0] ?? ".");
      else if (SHELL.test(name) && /^-\w*c$/.test(args[0] ?? "")) into(args[1] ?? "");
      else if (name === "make" && followMake(args, cwd, into)) continue;
      else if (/^(npm|pnpm|yarn|bun|turbo)$/.test(name) && followScripts(name, args, cwd, into)) continue;
      else if (/^(npm-run-all2?|run-[sp])$/.test(name)) followRunAll(args, cwd, into);
      else {
        const runner = runnerOf(invocation.line);
        // CTest's operands are build output, which must not be taken for tests.
        const words = runner === "CTest" ? [program] : invocation.words;
        trace.programs.push({ ...invocation, words, output, cwd, runner });
        const tasks = TASK_RUNNERS.find(({ command }) => command.test(name));
        // A recipe may have conditions that we cannot see, so its runners owe no report that they have not given before.
        const intoRecipe = (text: string) => follow(text, cwd, output === "shown" ? "piped" : output, depth + 1);
        if (tasks) followRecipes(tasks, args, cwd, intoRecipe);
        // These run a script of theirs as they would a program.
        const isScript = !runner && /^(pdm|hatch)$/.test(basename(invocation.program));
        // Hatch takes `ENVIRONMENT:SCRIPT`.
        const task = basename(invocation.program) === "hatch" ? name.replace(/^.*:/, "") : name;
        trace.recipes.push(...(isScript ? [task] : all(invocation.line, TABLE_TASK)));
        const file = INTERPRETER.test(name)
          ? args.find((arg) => !arg.startsWith("-"))
          : program.includes("/") && program;
        if (!file || runner) continue;
        const text = textOf(resolve(cwd, file));
        const isShell = SHELL.test(name) || file.endsWith(".sh") || /^#!.*\b(ba|z|da)?sh\b/.test(text);
        if (isShell) trace.texts.push({ name: file, text });
        trace.executed.push({ path: resolve(cwd, file), startsRunner: isShell && into(text) });
      }
    }
    return trace.programs.slice(before).some(({ runner }) => runner);
  }

  type Into = (text: string, cwd: string) => boolean;

  function followScripts(manager: string, args: string[], cwd: string, into: Into): boolean {
    const { folder, operands } = split(args, /^(-C|--prefix|--dir|--cwd)$/, /^(--filter|-F|--workspace)$/);
    const [first = "", ...rest] = operands.filter((word, at) => at > 0 || !/^run(-script)?$/.test(word));
    const names = manager === "turbo" ? [first, ...rest] : [first === "t" ? "test" : first];
    trace.scripts.push(...names);
    // These run the scripts of other packages, which are known by their output alone.
    if (manager === "turbo" || args.some((arg) => /^(-r|--recursive|--filter|-F|--workspaces?|-ws?)\b/.test(arg)))
      return false;
    const at = resolve(cwd, folder);
    const scripts = scriptsIn(at);
    const [name] = names;
    const script = scripts[`${name}`];
    if (typeof script !== "string" || PLACEHOLDER_SCRIPT.test(script)) {
      // The other managers also run the programs of installed packages.
      const program = args.slice(args.indexOf(first)).join(" ");
      return manager !== "npm" && invocationsIn(program).some(({ line }) => runnerOf(line)) && into(program, at);
    }
    trace.texts.push({ name: `${name}`, text: script });
    const extra = args.slice(args.indexOf(first) + 1).filter((arg) => arg !== "--");
    for (const text of [scripts[`pre${name}`], [script, ...extra].join(" "), scripts[`post${name}`]]) {
      if (typeof text === "string") into(text, at);
    }
    return true;
  }

  /** Each operand is a pattern for the names of scripts, in which a colon parts words as a slash does in a path. */
  function followRunAll(args: string[], cwd: string, into: Into): void {
    const asPath = (name: string) => name.replaceAll(":", "/");
    for (const task of args.filter((arg) => /^[^-\s]/.test(arg))) {
      const [pattern = task] = task.split(" ", 1);
      const matches = picomatch(asPath(pattern));
      for (const name of Object.keys(scriptsIn(cwd)).filter((each) => matches(asPath(each)))) {
        followScripts("npm", ["run", name], cwd, into);
      }
    }
  }

  function followMake(args: string[], cwd: string, into: Into): boolean {
    const { folder, operands } = split(args, /^-C$/, /^-f$/);
    const at = resolve(cwd, folder);
    const text = ["GNUmakefile", "makefile", "Makefile"].map((name) => textOf(join(at, name))).find(Boolean) ?? "";
    // What CMake writes is no part of the project, so its targets are not noted.
    if (text.startsWith(CMAKE_HEADER)) {
      into(operands.includes("test") ? "ctest" : "cmake --build .", at);
      return true;
    }
    setsGoFlags ||= text.includes("GOFLAGS");
    const rules = rulesOf(text);
    const asked = operands.filter((word) => !/=|^\d+$/.test(word));
    const first = rules.flatMap(({ targets }) => targets).find((target) => !target.startsWith("."));
    const queue = new Set(asked.length > 0 || !first ? asked : [first]);
    trace.targets.push(...asked);
    for (const target of queue) {
      for (const { prerequisites, recipe } of rules.filter(({ targets }) => targets.includes(target))) {
        for (const next of prerequisites) queue.add(next);
        // A prerequisite that builds something is ordinary work.
        const isPhony = rules.some((rule) => rule.targets[0] === ".PHONY" && rule.prerequisites.includes(target));
        const started = recipe.split("\n").map((line) => into(line, at));
        if (started.includes(true) || (isPhony && CHECK_WORD.test(target))) trace.targets.push(target);
      }
    }
    // Pattern rules are not followed, so with one there is more to `make` than we have seen.
    const defined = rules.flatMap(({ targets }) => targets);
    return defined.some((target) => queue.has(target)) && !defined.some((target) => target.includes("%"));
  }

  function followRecipes(runner: TaskRunner, args: string[], cwd: string, into: (text: string) => boolean): void {
    const file = foldersOf(`${cwd}/`)
      .reverse()
      .flatMap((folder) => runner.files.map((name) => join(folder || "/", name)))
      .find((path) => statOf(path));
    const text = file ? textOf(file) : "";
    const recipes = recipesOf(runner, text);
    const operands = args.filter((arg, at) => !/^-|=/.test(arg) && !runner.valued?.test(args[at - 1] ?? ""));
    const usual = runner.defaultIn?.(text) ?? "default";
    const queue = new Set(
      (operands.length > 0 ? operands : [usual]).map((word) => runner.nameOf?.(word, text) ?? word),
    );
    trace.recipes.push(...queue);
    for (const wanted of queue) {
      for (const { name, commands, needs } of recipes.filter(({ name }) => name === wanted)) {
        for (const next of needs) queue.add(next);
        // As with make, one that builds something is ordinary work.
        if (commands.map(into).includes(true) || CHECK_WORD.test(name) || name === "spec") trace.recipes.push(name);
      }
    }
  }

  follow(command, start, "shown", 0);
  trace.askable = trace.programs.flatMap(({ runner, line, output }) => {
    if (!runner || RUNNERS[runner].unreadable?.test(line)) return [];
    // A filter or a file may depend on the output as it is, and other flags replace ours.
    return runner === "go test" && (setsGoFlags || output !== "shown") ? [] : runner;
  });
  return trace;
}

/** Whether it runs tests or a linter, as far as programs and names tell. */
export function runsTests(command: string, cwd?: string): boolean {
  if (cwd === undefined)
    return invocationsIn(command).some(
      ({ line }) => runnerOf(line) || /^(npm|pnpm|yarn|make) (run )?test\b/.test(line),
    );
  const { programs, scripts, targets, recipes, executed } = traceCheck(command, cwd);
  const names = [...scripts, ...targets, ...recipes, ...executed.map(({ path }) => basename(path))];
  return programs.some(({ runner }) => runner) || names.some((name) => CHECK_WORD.test(name) && !PREPARES.test(name));
}

const scriptsIn = (folder: string): Record<string, unknown> =>
  orNothing(() => JSON.parse(textOf(join(folder, "package.json")).trim()).scripts) ?? {};

/** Splits a command's operands from its options, of which one kind names a folder and another takes a value. */
function split(args: readonly string[], folderOption: RegExp, valueOption: RegExp) {
  const follows = (option: RegExp, at: number) => option.test(args[at - 1] ?? "");
  return {
    folder: args.find((_, at) => follows(folderOption, at)) ?? ".",
    operands: args.filter((arg, at) => !arg.startsWith("-") && !follows(folderOption, at) && !follows(valueOption, at)),
  };
}
